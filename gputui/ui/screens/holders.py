"""Who holds the fleet's GPUs, idle ones first."""

from typing import ClassVar

from rich.console import Group
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Input, Static

from gputui.evidence.text import some
from gputui.reports import gpus as words
from gputui.stack.usage import Usage
from gputui.ui.marks import mark, text
from gputui.ui.screens.gpus import GpusScreen
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.widgets import gpu_rows
from gputui.ui.widgets.choices import hanging
from gputui.ui.widgets.table import LiveTable
from gputui.ui.widgets.title import Title

# All their figures change all the time, and more rows would slow the keys down.
_MOST_ROWS = 200


class HoldersScreen(MeteredScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("slash", "filter", "filter", key_display="/")]

    def __init__(self) -> None:
        super().__init__()
        self._table = LiveTable("Who holds the GPUs", id="holders")
        self._filter = Input(placeholder="pod, node or state", compact=True, id="filter")
        self._usages: list[Usage] = []
        self._node_of: dict[str, str] = {}

    def content(self) -> ComposeResult:
        self._filter.display = False
        yield Title()
        yield self._table
        with VerticalScroll(id="not-seen", classes="panel") as scroll:
            scroll.border_title, scroll.display = "Not seen", False
            yield Static()
        yield self._filter

    def show_usage(self, usages: list[Usage]) -> None:
        self._usages, wanted, headings = usages, self._filter.value.lower(), gpu_rows.holder_headings(self.size.width)
        holders = words.ranked(usages)
        matching = [
            (holder, usage)
            for holder, usage in holders
            if wanted in f"{holder.pod} {usage.node} {'idle' if holder.idle_gpus else holder.activity}".lower()
        ][:_MOST_ROWS]
        self._node_of = {holder.pod: usage.node for holder, usage in matching}
        # Someone who has not moved is looking at the top, not at a pod.
        at_top = self._table.cursor_row == 0
        self._table.sync(
            headings, {holder.pod: gpu_rows.holder_row(holder, usage, headings) for holder, usage in matching}
        )
        if at_top:
            self._table.move_cursor(row=0)
        self._table.border_subtitle = f"{len(matching)} of {len(holders)}" if len(matching) < len(holders) else ""
        troubled = [usage.node for usage in usages if words.troubles(usage)]
        trouble = mark("broken", f"faulty or throttled: {some(troubled, 3)}") if troubled else text("")
        self.query_one(Title).show(text(f"{words.summary(usages)}  ", "bold"), trouble)

        assert self.gputui.assessment
        gaps = [
            (mark("unknown"), text(f"{g.what}: {g.why}. {g.how}"))
            for g in words.gaps(usages, self.gputui.assessment.fleet.evidence)
        ]
        not_seen = self.query_one("#not-seen")
        not_seen.display = bool(gaps)
        not_seen.query_one(Static).update(hanging(*gaps) if gaps else Group())

    def subjects(self) -> list[str]:
        return [self._node_of[pod]] if (pod := self._table.selected) else []

    @on(LiveTable.RowHighlighted)
    def follow_cursor(self) -> None:
        self.offer_hosts()

    @on(LiveTable.RowSelected)
    def open(self) -> None:
        if pod := self._table.selected:
            self.app.push_screen(GpusScreen(self._node_of[pod], pod))

    @on(Input.Changed)
    def apply_filter(self) -> None:
        if self._usages:
            self.show_usage(self._usages)

    @on(Input.Submitted)
    def leave_filter(self) -> None:
        self._table.focus()

    def action_filter(self) -> None:
        self._filter.display = True
        self._filter.focus()

    def action_back(self) -> None:
        if self._filter.display:
            self._filter.value, self._filter.display = "", False
            self._table.focus()
        else:
            super().action_back()
