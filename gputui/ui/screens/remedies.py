"""Every remedy for one node, finding or not, with what its guards say."""

from textual import on
from textual.app import ComposeResult
from textual.widgets import Static

from gputui.repair.assessment import Assessment
from gputui.ui.marks import text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.choices import RemedyList


class RemediesScreen(LiveScreen):
    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self._remedies = RemedyList("Remedies")

    def content(self) -> ComposeResult:
        yield Static(text(f"Choose a remedy to preview for {self.node}", "bold"), classes="title")
        yield self._remedies

    def show(self, assessment: Assessment) -> None:
        self._remedies.sync(assessment.all_remedies(self.node))

    @on(RemedyList.OptionSelected)
    def preview(self) -> None:
        if advice := self._remedies.selected:
            self.gputui.open_plan(self.node, advice.id)
