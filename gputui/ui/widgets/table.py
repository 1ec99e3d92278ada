"""A table that redraws only what has changed."""

from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.coordinate import Coordinate
from textual.widgets import DataTable

Row = tuple[Text, ...]


def _width(headings: tuple[str, ...], rows: dict[str, Row], column: int) -> int:
    """Textual measures a column some time after it may have drawn it, and then leaves the cells cut off."""
    return max([len(headings[column]), *(row[column].cell_len for row in rows.values())])


class LiveTable(DataTable[Text]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select_cursor", "open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "scroll_top", show=False),
        Binding("G", "scroll_bottom", show=False),
    ]

    def __init__(self, title: str, id: str) -> None:
        super().__init__(cursor_type="row", cursor_foreground_priority="renderable", id=id, classes="panel")
        self.border_title = title
        self._headings: tuple[str, ...] = ()
        self._shown: dict[str, Row] = {}

    @property
    def selected(self) -> str | None:
        keys = list(self._shown)
        return keys[min(self.cursor_row, len(keys) - 1)] if keys else None

    def _changed_cells(self, rows: dict[str, Row]) -> list[tuple[Coordinate, Text]]:
        return [
            (Coordinate(index, column), cell)
            for index, (old, new) in enumerate(zip(self._shown.values(), rows.values(), strict=True))
            if old is not new
            for column, cell in enumerate(new)
            if (old[column], old[column].style) != (cell, cell.style)
        ]

    def _keeps_widths(self, changed: list[tuple[Coordinate, Text]], rows: dict[str, Row]) -> bool:
        columns = {coordinate.column for coordinate, _ in changed}
        return all(_width(self._headings, rows, each) == self.ordered_columns[each].width for each in columns)

    def sync(self, headings: tuple[str, ...], rows: dict[str, Row]) -> None:
        same_shape = headings == self._headings and list(rows) == list(self._shown)
        if same_shape and self._keeps_widths(changed := self._changed_cells(rows), rows):
            for coordinate, cell in changed:
                self.update_cell_at(coordinate, cell)
        else:
            selected = self.selected
            self.clear(columns=True)
            for column, heading in enumerate(headings):
                self.add_column(heading, width=_width(headings, rows, column))
            for key, row in rows.items():
                self.add_row(*row, key=key)
            if selected in rows:
                self.move_cursor(row=list(rows).index(selected))
        self._headings, self._shown = headings, rows
