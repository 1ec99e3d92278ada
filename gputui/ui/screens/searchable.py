"""Screens with a line to type in: the search of a log, and the filter and order of a table."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from gputui.ui.commands import Command
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.table import LiveTable

if TYPE_CHECKING:
    from textual.widgets import Input


class SearchableScreen(LiveScreen):
    PLACEHOLDER = ""
    _field: Input | None = None

    @property
    def searched(self) -> Widget:
        raise NotImplementedError

    def search(self, wanted: str) -> None:
        raise NotImplementedError

    @property
    def is_searching(self) -> bool:
        return bool(self._field and self._field.display)

    async def action_search(self) -> None:
        """Its binding needs priority, or keys that are typed ahead would be taken for commands."""
        from gputui.ui.widgets.field import Field

        if self._field is None:
            self._field = Field("search", f"/ {self.PLACEHOLDER}")
            await self.mount(self._field, before=self._key_bar)
        self._field.display = True
        self.set_focus(self._field)

    def on_input_changed(self, event: Input.Changed) -> None:
        self.search(event.value)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        event.input.display = bool(event.value)
        self.set_focus(self.searched)

    def end_search(self) -> None:
        if self._field:
            self._field.value, self._field.display = "", False
            self.search("")
            self.set_focus(self.searched)

    def action_back(self) -> None:
        if self.is_searching:
            self.end_search()
        else:
            super().action_back()


class TableScreen(SearchableScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(
            "slash",
            "search",
            "filter",
            key_display="/",
            priority=True,
            tooltip="Keep rows with all the words typed; !word leaves out",
        ),
        Binding("S", "sort", "sort", show=False, tooltip="Sort by the next column"),
        Binding("I", "invert", "invert", show=False, tooltip="Turn the order round"),
    ]
    PLACEHOLDER = "words to look for"
    table: LiveTable[Any]

    @property
    def searched(self) -> Widget:
        return self.table

    def search(self, wanted: str) -> None:
        self.table.filter(wanted)

    def commands(self) -> Iterable[Command]:
        for heading in self.table.ORDERS:
            yield Command(f"sort by {heading.lower()}", "", partial(self.table.sort, heading))

    def on_live_table_highlighted(self) -> None:
        self.refresh_bindings()

    def action_sort(self) -> None:
        headings = ["", *self.table.ORDERS]
        self.table.sort(headings[(headings.index(self.table.order[0]) + 1) % len(headings)])

    def action_invert(self) -> None:
        heading, backwards = self.table.order
        self.table.sort(heading, not backwards)
