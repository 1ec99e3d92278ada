"""Every remedy for one node, finding or not, with what its guards say."""

from textual import on
from textual.app import ComposeResult

from gputui.repair.assessment import Assessment
from gputui.ui.marks import text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.choices import RemedyList
from gputui.ui.widgets.title import Title


class RemediesScreen(LiveScreen):
    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self._remedies = RemedyList("Remedies")

    def content(self) -> ComposeResult:
        yield Title()
        yield self._remedies

    def show(self, assessment: Assessment) -> None:
        self.query_one(Title).show(text(f"Choose a remedy to preview for {self.node}", "bold"))
        self._remedies.sync(assessment.all_remedies(self.node))

    @on(RemedyList.OptionSelected)
    def preview(self) -> None:
        if advice := self._remedies.selected:
            self.gputui.open_plan(self.node, advice.id)
