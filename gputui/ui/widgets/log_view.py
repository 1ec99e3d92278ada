"""A log that can be searched. Only the lines in view are drawn, however long it is."""

import re
from typing import ClassVar, NamedTuple

from rich.cells import chop_cells
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from gputui.ui.widgets.lines import Framed

_MARGIN = 2


class LogLine(NamedTuple):
    """Its content is plain already."""

    content: str
    sign: str = " "
    style: str = ""


class LogView(ScrollView, Framed, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("ctrl+f,space", "page_down", show=False),
        Binding("ctrl+b", "page_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
    ]

    def __init__(self) -> None:
        super().__init__(id="log", classes="panel")
        self.lines: list[LogLine] = []
        self.matches: list[int] = []
        # An index into `matches`.
        self.match = 0
        self._wanted: re.Pattern[str] | None = None
        # For each row: its line, and where in that line it begins and ends.
        self._rows: list[tuple[int, int, int]] = []
        self._first_rows: list[int] = []

    def show(self, lines: list[LogLine]) -> None:
        self.lines = lines
        self._find()
        self._wrap()
        self._go_to_row(len(self._rows))

    def _wrap(self) -> None:
        # The scrollbar's column is left free, so that its coming does not change the rows.
        room = max(self.size.width - _MARGIN - 1, 10)
        self._rows, self._first_rows = [], []
        for number, (content, _, _) in enumerate(self.lines):
            self._first_rows.append(len(self._rows))
            if content.isascii():
                self._rows += [(number, at, at + room) for at in range(0, len(content) or 1, room)]
            else:
                at = 0
                for piece in chop_cells(content, room):
                    self._rows.append((number, at, at := at + len(piece)))
        self.virtual_size = Size(0, len(self._rows))
        self.refresh()

    def _go_to_row(self, row: int) -> None:
        self.scroll_to(y=row, animate=False, force=True)

    def on_resize(self) -> None:
        top = self.scroll_offset.y
        line = self._rows[top][0] if top < len(self._rows) and not self.is_vertical_scroll_end else None
        self._wrap()
        self._go_to_row(len(self._rows) if line is None else self._first_rows[line])

    def _find(self) -> None:
        wanted = self._wanted
        self.matches = [number for number, line in enumerate(self.lines) if wanted and wanted.search(line.content)]
        self.match = max(len(self.matches) - 1, 0)

    def search(self, wanted: str) -> None:
        """Goes to the latest line that holds the text, in any case."""
        self._wanted = re.compile(re.escape(wanted), re.IGNORECASE) if wanted else None
        self._find()
        self.step(0)

    def step(self, by: int) -> None:
        if self.matches:
            self.match = (self.match + by) % len(self.matches)
            self._go_to_row(self._first_rows[self.matches[self.match]] - self.size.height // 2)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        if (index := self.scroll_offset.y + y) >= len(self._rows):
            return Strip.blank(self.size.width, self.rich_style)
        number, start, end = self._rows[index]
        line = self.lines[number]
        row = Text.assemble((f"{' ' if start else line.sign} {line.content[start:end]}", line.style))
        for found in self._wanted.finditer(line.content) if self._wanted else ():
            if found.start() < end and found.end() > start:
                style = "bold reverse underline yellow" if number == self.matches[self.match] else "reverse"
                row.stylize(style, _MARGIN + max(found.start() - start, 0), _MARGIN + found.end() - start)
        return Strip(row.render(self.app.console)).adjust_cell_length(self.size.width).apply_style(self.rich_style)
