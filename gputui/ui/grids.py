"""Aligned rows of text. Unlike Rich's tables, they can be compared, and take little time to draw."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rich.console import Console, ConsoleOptions, RenderResult
from rich.segment import Segment
from rich.text import Text

from gputui.ui.marks import mark, text

if TYPE_CHECKING:
    from gputui.evidence.snapshot import Gap

# From this many columns, screens show their long forms.
WIDE = 120
_NARROWEST_TEXT = 10

Row = tuple[Text, ...]


@dataclass(frozen=True)
class Grid:
    rows: tuple[Row, ...]
    gap: int = 1
    # Whether the last column wraps under itself, or is cut off.
    wraps: bool = False

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        widths = [max(cell.cell_len for cell in column) + self.gap for column in zip(*self.rows, strict=True)][:-1]
        indent = sum(widths)
        room = max(options.max_width - indent, _NARROWEST_TEXT)
        for *leading, last in self.rows:
            for cell, width in zip(leading, widths, strict=True):
                yield from cell.render(console)
                yield Segment(" " * (width - cell.cell_len))
            for number, line in enumerate(self._fitted(last, room, console)):
                if number:
                    yield Segment(" " * indent)
                yield from line.render(console)
                yield Segment.line()

    def _fitted(self, cell: Text, room: int, console: Console) -> Iterable[Text]:
        if cell.cell_len <= room and "\n" not in cell.plain:
            return [cell]
        return cell.wrap(console, room, overflow="fold" if self.wraps else "ellipsis", no_wrap=not self.wraps)


def hanging(*rows: Sequence[Text | str]) -> Grid:
    return Grid(tuple(tuple(text(cell) if isinstance(cell, str) else cell for cell in row) for row in rows), wraps=True)


def gap_list(gaps: Iterable[Gap]) -> Grid:
    return hanging(*((mark("unknown"), f"{gap.what}: {gap.why}. {gap.how}") for gap in gaps))
