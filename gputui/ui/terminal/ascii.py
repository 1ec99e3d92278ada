"""For a locale without UTF-8: a stand-in of the same width for every other character."""

import re
import sys
import unicodedata
from collections.abc import Mapping
from functools import lru_cache

from rich.cells import cell_len
from rich.segment import Segment
from textual.color import Color
from textual.filter import LineFilter

_STAND_INS = {
    character: stand_in
    for stand_in, characters in {
        "+": "✔╭╮╰╯┌┐└┘",
        "x": "✖×",
        "!": "▲",
        "~": "…",
        "*": "●",
        "o": "○",
        ">": "→▶▌",
        "<": "◀←",
        "^": "↑",
        "v": "↓",
        "-": "─━·–—",
        "|": "│┃",
        "#": "■█≠",
        "_": "▁",
        ".": "▂",
        ":": "▃▄",
        "=": "▅▆▇",
        " ": "°",
    }.items()
    for character in characters
}
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")


def is_ascii_only(environment: Mapping[str, str]) -> bool:
    """By the locale's name: ssh passes on names that the server lacks, and those still describe the terminal."""
    # Python itself sets LC_CTYPE to this when it finds the C locale.
    coerced = sys.flags.utf8_mode and environment.get("LC_CTYPE") == "C.UTF-8"
    names = (environment.get(name) for name in ("LC_ALL", *(() if coerced else ("LC_CTYPE",)), "LANG"))
    return "utf" not in next(filter(None, names), "utf-8").lower()


@lru_cache(1024)
def _stand_in(run: str) -> str:
    letters = (_STAND_INS.get(each) or unicodedata.normalize("NFD", each)[0] for each in run if cell_len(each))
    width = cell_len(run)
    return "".join(each if each.isascii() else "?" * cell_len(each) for each in letters)[:width].ljust(width, "?")


def to_ascii(content: str) -> str:
    return content if content.isascii() else _BEYOND_ASCII.sub(lambda run: _stand_in(run[0]), content)


class AsciiFilter(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(content), style, control) for content, style, control in segments]
