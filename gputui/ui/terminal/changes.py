"""Sends the terminal only what it does not show yet. Textual sends whole lines, which is slow over SSH."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.console import Console
from rich.control import Control
from rich.segment import Segment
from rich.style import Style
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual.strip import Strip


class Changes(CompositorUpdate):
    def __init__(self, pieces: list[tuple[int, int, Segment]]) -> None:
        self.pieces = pieces

    def render_segments(self, console: Console) -> str:
        """Style by style, as a style takes several times the bytes of a move."""
        written: dict[Style | None, str] = defaultdict(str)
        for x, y, (content, style, _) in self.pieces:
            written[style] += Control.move_to(x, y).segment.text + content
        return Strip([Segment(content, style) for style, content in written.items()]).render(console)


def _difference(x: int, y: int, new: Segment, old: Segment | None) -> tuple[int, int, Segment]:
    if old and old.style == new.style and len(old.text) == len(new.text) == old.cell_length == new.cell_length:
        differing = [at for at, (was, now) in enumerate(zip(old.text, new.text, strict=True)) if was != now]
        # Wide and combining characters could add up to the same width.
        if differing and all(cell_len(each) == 1 for each in {*old.text, *new.text}):
            return x + differing[0], y, Segment(new.text[differing[0] : differing[-1] + 1], new.style)
    return x, y, new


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
        return [_difference(x, y, segment, old.get(x)) for x, segment in new.items() if old.get(x) != segment]
