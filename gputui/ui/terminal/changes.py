"""Sends the terminal only what it does not show yet. Textual sends whole lines, which is slow over SSH."""

from collections.abc import Iterable, Iterator

from rich.console import Console
from rich.control import Control
from rich.segment import Segment
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual.strip import Strip


class Changes(CompositorUpdate):
    def __init__(self, pieces: list[tuple[int, int, Segment]]) -> None:
        self.pieces = pieces

    def render_segments(self, console: Console) -> str:
        written, cursor = [], None
        for x, y, segment in self.pieces:
            if cursor != (x, y):
                written.append(Control.move_to(x, y).segment.text)
            written.append(Strip([segment]).render(console))
            cursor = (x + segment.cell_length, y)
        return "".join(written)


def _placed(x: int, segments: Iterable[Segment]) -> Iterator[tuple[int, Segment]]:
    for segment in segments:
        if segment.text:
            yield x, segment
            x += segment.cell_length


class Shown:
    """The segments that are known to be on the terminal, whole, by line and column."""

    def __init__(self) -> None:
        self._lines: dict[int, dict[int, Segment]] = {}

    def narrowed(self, update: CompositorUpdate) -> CompositorUpdate | None:
        if not isinstance(update, ChopsUpdate):
            # A full update always goes out: it follows a resize, or something else that wrote to the terminal.
            lines = enumerate(update.strips, update.region.y) if isinstance(update, LayoutUpdate) else ()
            self._lines = {y: dict(_placed(0, (each for strip in line for each in strip))) for y, line in lines}
            return update
        pieces = [
            piece
            for y in sorted({y for y, _, _ in update.spans})
            for x, strip in update.chops[y].items()
            if strip is not None
            for piece in self._write(x, y, strip)
        ]
        return Changes(pieces) if pieces else None

    def _write(self, start: int, y: int, strip: Strip) -> list[tuple[int, int, Segment]]:
        old, new, end = self._lines.get(y, {}), dict(_placed(start, strip)), start + strip.cell_length
        self._lines[y] = {x: each for x, each in old.items() if x >= end or x + each.cell_length <= start} | new
        return [(x, y, segment) for x, segment in new.items() if old.get(x) != segment]
