"""Finds signatures in text. RE2 takes time linear in the text, whatever a playbook's pattern."""

import re
from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

import re2

from gputui.evidence.snapshot import Clue

# Between two words there may be a line break, escaped or not, and the kernel's prefix for the next line.
_GAP = r"(?:(?:\s|\\n|\\x0a|NVRM:)+)"
_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]| ")
_CONTEXT = 300
_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True
_OPTIONS.max_mem = 64 << 20
# Signatures are ASCII, and this way no input is invalid.
_OPTIONS.encoding = re2.Options.Encoding.LATIN1


def _tolerant(pattern: str) -> bytes:
    return ("(?m)" + _TOKEN.sub(lambda token: _GAP if token[0] == " " else token[0], pattern)).encode()


@cache
def _compiled(pattern: str) -> Any:
    return re2.compile(_tolerant(pattern), _OPTIONS)


def mistake_in(pattern: str) -> str | None:
    try:
        return "it matches any text" if _compiled(pattern).search(b"") else None
    except re2.error as error:
        return error.args[0].decode(errors="replace") if isinstance(error.args[0], bytes) else str(error)


class PatternSet:
    """Tells in one pass which of many patterns occur."""

    def __init__(self, patterns: Iterable[str]) -> None:
        self._patterns = list(dict.fromkeys(patterns))

    @cached_property
    def _set(self) -> Any:
        combined = re2.Set.SearchSet(_OPTIONS)
        for pattern in self._patterns:
            combined.Add(_tolerant(pattern))
        combined.Compile()
        return combined

    def occurring(self, text: bytes) -> set[str]:
        return {self._patterns[index] for index in self._set.Match(text) or ()}


def quote(pattern: str, source: str, text: bytes) -> list[Clue]:
    """The first lines that match, or as much of an endless line as surrounds the match."""
    clues: list[Clue] = []
    position = 0
    while len(clues) < 2 and (match := _compiled(pattern).search(text, position)):
        start, end = match.start(), min(match.end(), match.start() + 4 * _CONTEXT)
        start = max(text.rfind(b"\n", 0, start) + 1, start - 2 * _CONTEXT)
        line_end = text.find(b"\n", end, end + _CONTEXT)
        position = max(end + _CONTEXT if line_end < 0 else line_end, match.end())
        clues.append(Clue(source, text[start:position].decode(errors="replace").strip()))
    return clues
