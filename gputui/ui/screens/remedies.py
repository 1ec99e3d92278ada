"""Every remedy for the chosen nodes, finding or not, with what its guards say."""

from textual import on
from textual.app import ComposeResult

from gputui.evidence.text import some
from gputui.repair.assessment import Assessment
from gputui.ui.marks import text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.choices import RemedyList
from gputui.ui.widgets.lines import Line


class RemediesScreen(LiveScreen):
    ABOUT = (
        "Every remedy, whether or not a finding calls for it, with what its guards say. Enter opens the preview, "
        "also of a blocked one, which explains what stands in the way."
    )

    def __init__(self, nodes: list[str]) -> None:
        super().__init__()
        self.node: str = nodes[0]
        self._subjects = nodes
        self._headline = Line()
        self._remedies = RemedyList("Remedies")

    def content(self) -> ComposeResult:
        yield self._headline
        yield self._remedies

    def subjects(self) -> list[str]:
        return self._subjects

    def show(self, assessment: Assessment) -> None:
        whose = text(f"  The guards here are {self.node}'s." * (len(self._subjects) > 1), "dim")
        self._headline.show(text(f"Choose a remedy to preview for {some(self._subjects, 2)}", "bold"), whose)
        self._remedies.sync(assessment.all_remedies(self.node))

    @on(RemedyList.OptionSelected)
    def preview(self) -> None:
        if advice := self._remedies.selected:
            self.go.plan(self._subjects, advice.id)
