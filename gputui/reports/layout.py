"""Plain text layout."""

import textwrap
from collections.abc import Sequence

import msgspec

from gputui.evidence.text import plain


def wrapped(text: str, first: str = "", rest: str | None = None) -> str:
    """Lines after the first are kept as they are, because they may be YAML."""
    rest = " " * len(first) if rest is None else rest
    head, _, tail = text.partition("\n")
    filled = textwrap.fill(
        head, 79, initial_indent=first, subsequent_indent=rest, break_long_words=False, break_on_hyphens=False
    )
    return f"{filled}\n{textwrap.indent(tail, rest + '  ')}" if tail else filled


def table(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return plain("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows))


def json_text(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=2).decode()
