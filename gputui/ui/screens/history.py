"""The journal's runs, to roll back or resume."""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from gputui.repair.fleet.journal import AnyLog
from gputui.reports import runs
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.table import LiveTable, Row


class HistoryScreen(LiveScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("u", "roll_back", "roll back"), Binding("c", "resume", "resume")]

    def __init__(self) -> None:
        super().__init__()
        self.logs: dict[str, AnyLog] = {}
        self._table = LiveTable("History", id="runs")
        self._story = Static(mark("waiting", "Reading the journal…"))

    def content(self) -> ComposeResult:
        yield self._table
        yield VerticalScroll(self._story, classes="panel document")

    def on_screen_resume(self) -> None:
        journal = self.gputui.live.journal
        self.in_background(journal.runs, self._list, lambda error: self._story.update(mark("failed", str(error))))

    def _list(self, logs: list[AnyLog]) -> None:
        self.logs = {log.id: log for log in logs}
        rows: dict[str, Row] = {}
        for log in logs:
            run, remedy, node, state, *_ = runs.row(log)
            rows[log.id] = (text(run), text(remedy), text(node), mark(log.state, state))
        self._table.sync(runs.COLUMNS[:4], rows)
        self.tell()

    @property
    def _selected(self) -> AnyLog | None:
        return self.logs.get(self._table.selected or "")

    @on(LiveTable.RowHighlighted)
    def tell(self) -> None:
        log = self._selected
        self._story.update(text("\n".join(runs.story(log)) if log else "No repair has been run from here."))
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        log = self._selected
        if action == "roll_back":
            return log is not None and log.state not in ("rolled back", "running", "unreadable")
        return action != "resume" or (log is not None and log.needs_attention)

    @on(LiveTable.RowSelected)
    def open_run(self) -> None:
        if self.check_action("resume", ()):
            self.action_resume()
        elif self.check_action("roll_back", ()):
            self.action_roll_back()

    def action_roll_back(self) -> None:
        if log := self._selected:
            self.gputui.open_rollback(log.id)

    def action_resume(self) -> None:
        if log := self._selected:
            self.gputui.open_rollback(log.id, resume=True)
