"""The journal's runs, to roll back or resume."""

from collections.abc import Iterable
from typing import ClassVar, NamedTuple

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.errors import GputuiError
from gputui.repair.fleet.journal import AnyLog
from gputui.reports import runs
from gputui.ui.clipboard import Clip
from gputui.ui.grids import WIDE, Row
from gputui.ui.marks import mark, text
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets.lines import Page
from gputui.ui.widgets.table import LiveTable, Orders


class Run(NamedTuple):
    log: AnyLog
    cells: dict[str, str]


class RunTable(LiveTable[Run]):
    ORDERS: ClassVar[Orders] = {
        "REMEDY": lambda run: run.cells["REMEDY"],
        "NODE": lambda run: run.cells["NODE"],
        "STATE": lambda run: run.cells["STATE"],
    }

    def headings(self, width: int) -> tuple[str, ...]:
        return runs.COLUMNS if width >= WIDE else runs.COLUMNS[:-1]

    def cells(self, item: Run, headings: tuple[str, ...]) -> Row:
        cells = item.cells
        return tuple(mark(item.log.state, cells[name]) if name == "STATE" else text(cells[name]) for name in headings)

    def words(self, item: Run) -> str:
        return " ".join(item.cells.values())


class HistoryScreen(TableScreen):
    ABOUT = (
        "The repairs that were run from this machine, newest first, with each step of the selected one below. "
        "A rollback or a resume is previewed first, like any change."
    )
    WITHOUT = ("history",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("u", "roll_back", "roll back", tooltip="Preview the rollback of this run"),
        Binding("c", "resume", "resume", tooltip="Preview what is left of this run"),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table: RunTable = RunTable("History", id="runs")
        self._story = Page()

    def content(self) -> ComposeResult:
        self._story.show(mark("waiting", "Reading the journal…"))
        yield from (self.table, self._story)

    def on_screen_resume(self) -> None:
        journal = self.live.journal

        def read() -> dict[str, Run]:
            return {log.id: Run(log, dict(zip(runs.COLUMNS, runs.row(log), strict=True))) for log in journal.runs()}

        self.in_background(read, self._list, self._failed)

    def _failed(self, error: GputuiError) -> None:
        self._story.show(mark("failed", str(error)), text("Correct that, then press esc and h to read it again."))

    def _list(self, found: dict[str, Run]) -> None:
        self.table.sync(found)
        self.tell()

    @property
    def _selected(self) -> AnyLog | None:
        return run.log if (run := self.table.selected_item) else None

    @on(RunTable.Highlighted)
    def tell(self) -> None:
        log, none = self._selected, "" if self.table.items else "No repair has been run from here."
        self._story.show(text("\n".join(runs.story(log)) if log else none))
        self.refresh_bindings()

    def clips(self) -> Iterable[Clip]:
        if log := self._selected:
            yield Clip("the run's story", lambda: "\n".join([f"Run {log.id}", *runs.story(log)]))
            yield Clip("the run's id", lambda: log.id, log.id)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        log = self._selected
        if action == "roll_back":
            return log is not None and log.state not in ("rolled back", "running", "unreadable")
        return action != "resume" or (log is not None and log.needs_attention)

    @on(RunTable.Selected)
    def open_run(self) -> None:
        if self.check_action("resume", ()):
            self.action_resume()
        elif self.check_action("roll_back", ()):
            self.action_roll_back()

    def action_roll_back(self) -> None:
        if log := self._selected:
            self.go.rollback(log.id)

    def action_resume(self) -> None:
        if log := self._selected:
            self.go.rollback(log.id, resume=True)
