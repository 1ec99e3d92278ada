"""A fleet's run as it happens: a line for each node."""

from collections import Counter
from collections.abc import Callable
from typing import ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.repair.assessment import Assessment
from gputui.repair.execution import Progress
from gputui.repair.fleet.plan import AnyPreview, FleetPreview
from gputui.ui.grids import Row
from gputui.ui.marks import MARKS, mark, text
from gputui.ui.screens.progress import ProgressScreen
from gputui.ui.widgets.table import LiveTable

_BAR = 30
_QUEUED = "queued"


class TurnTable(LiveTable[tuple[str, str, str]]):
    """Each node comes with its state and with what is being done to it."""

    def headings(self, width: int) -> tuple[str, ...]:
        return ("NODE", "STATE", "")

    def cells(self, item: tuple[str, str, str], headings: tuple[str, ...]) -> Row:
        node, state, doing = item
        return text(node), mark(state, state) if state in MARKS else text(state, "dim"), text(doing, "dim")


class FleetProgressScreen(ProgressScreen):
    ABOUT = "A repair of several nodes, with how each one's turn ended. Enter opens a node."
    AUTO_FOCUS = "LiveTable"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "pause", "pause after this batch")]

    def __init__(self, preview: FleetPreview, approved: set[str], on_change: Callable[[AnyPreview], None]) -> None:
        super().__init__(preview, approved, on_change)
        self.node = None
        self._table = TurnTable("Nodes", id="turns")
        self._states = dict.fromkeys(preview.nodes, _QUEUED)
        self._doing = dict.fromkeys(preview.nodes, "")
        self._batch = ""

    def below(self) -> ComposeResult:
        yield self._table

    def _note(self, progress: Progress) -> None:
        node = progress.node
        if not node:
            self._batch = progress.text
        elif progress.kind == "ended":
            self._states[node] = progress.text
        elif not self._doing[node].startswith("Failed: "):
            self._states[node] = "running"
            self._doing[node] = (
                "" if progress.kind == "done" else "Failed: " * (progress.kind == "failed") + progress.text
            )
        self._draw()

    def show(self, assessment: Assessment) -> None:
        self._draw()

    def _summary(self) -> Text:
        states = Counter(self._states.values())
        filled = _BAR * (len(self._states) - states[_QUEUED] - states["running"]) // max(len(self._states), 1)
        counts = " · ".join(f"{number} {state}" for state, number in states.items())
        return Text.assemble(("■" * filled, "cyan"), ("·" * (_BAR - filled), "dim"), f" {counts}")

    def _draw(self) -> None:
        self.headline.show(mark(self._state, self._preview.title))
        now = text(self._batch, "dim")
        if self.stop.requested:
            now = mark("warning", "Stopping at the next safe point…")
        elif self.stop.pausing:
            now = mark("warning", "Pausing once the nodes under way are done…")
        self.body.show(self._summary(), *(self._ending[1:] or [now]))
        self._table.sync({node: (node, state, self._doing[node]) for node, state in self._states.items()})

    def _happened(self) -> list[str]:
        return [f"{node}: {state} {self._doing[node]}".rstrip() for node, state in self._states.items()]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.running if action == "pause" else super().check_action(action, parameters)

    @on(TurnTable.Selected)
    def open_node(self) -> None:
        if not self.running:
            self.go.node(self._table.selected)

    def action_pause(self) -> None:
        self.stop.pausing = not self.stop.pausing
        self._draw()
