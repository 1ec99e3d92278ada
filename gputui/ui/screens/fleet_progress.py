"""A fleet's run as it happens: a line for each node."""

from collections import Counter
from collections.abc import Callable
from typing import ClassVar

from rich.console import Group
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.repair.assessment import Assessment
from gputui.repair.execution import Progress
from gputui.repair.fleet.plan import AnyPreview, FleetPreview
from gputui.ui.marks import MARKS, mark, text
from gputui.ui.screens.progress import ProgressScreen
from gputui.ui.widgets.table import LiveTable, Row

_BAR = 30
_QUEUED = "queued"


class FleetProgressScreen(ProgressScreen):
    AUTO_FOCUS = "LiveTable"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("p", "pause", "pause after this batch")]

    def __init__(self, preview: FleetPreview, approved: set[str], on_change: Callable[[AnyPreview], None]) -> None:
        super().__init__(preview, approved, on_change)
        self.node = None
        self._table = LiveTable("Nodes", id="turns")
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
        self.set_title(mark(self._state, self._preview.title))
        now = text(self._batch, "dim")
        if self.stop.requested:
            now = mark("warning", "Stopping at the next safe point…")
        elif self.stop.pausing:
            now = mark("warning", "Pausing once the nodes under way are done…")
        self.set_body(Group(self._summary(), *(self._ending[1:] or [now])))
        rows: dict[str, Row] = {
            node: (
                text(node),
                mark(state, state) if state in MARKS else text(state, "dim"),
                text(self._doing[node], "dim"),
            )
            for node, state in self._states.items()
        }
        self._table.sync(("NODE", "STATE", ""), rows)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return self.running if action == "pause" else super().check_action(action, parameters)

    @on(LiveTable.RowSelected)
    def open_node(self) -> None:
        if not self.running:
            self.gputui.open_node(self._table.selected)

    def action_pause(self) -> None:
        self.stop.pausing = not self.stop.pausing
        self._draw()
