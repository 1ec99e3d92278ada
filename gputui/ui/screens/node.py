"""One node: its stack, its GPUs and its pods."""

from typing import ClassVar

from rich.console import Group
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from gputui.repair.assessment import Assessment
from gputui.stack.usage import Usage
from gputui.ui.marks import mark, text
from gputui.ui.screens.compare import CompareScreen
from gputui.ui.screens.gpus import GpusScreen
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.screens.timeline import TimelineScreen
from gputui.ui.widgets import gpu_rows, panels
from gputui.ui.widgets.choices import FindingList
from gputui.ui.widgets.table import LiveTable
from gputui.ui.widgets.title import Title


def _panel(title: str) -> Static:
    panel = Static(id=title.lower(), classes="panel")
    panel.border_title = title
    return panel


class NodeScreen(MeteredScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix"),
        Binding("r", "remedies", show=False),
        Binding("l", "logs", "logs"),
        Binding("v", "gpus", "GPUs"),
        Binding("d", "differences", "diff"),
        Binding("t", "timeline", "timeline"),
    ]

    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self._findings = FindingList("Findings")
        self._pods = LiveTable("Pods", id="pods")

    def content(self) -> ComposeResult:
        yield Title()
        with VerticalScroll(can_focus=False):
            yield self._findings
            with Horizontal(id="overview"):
                yield _panel("Stack")
                with Vertical():
                    yield _panel("Resources")
                    yield _panel("Validator")
            yield _panel("GPUs")
            yield self._pods

    def show(self, assessment: Assessment) -> None:
        title, verdict = self.query_one(Title), assessment.verdicts.get(self.node)
        self.query_one(VerticalScroll).display = verdict is not None
        if verdict is None:
            title.show(mark("unknown", f"{self.node} is no longer among the GPU nodes."))
            return
        view = verdict.view
        title.show(text(f"{self.node}  ", "bold"), mark(verdict.state, verdict.state))
        self._findings.sync(assessment.on(self.node))
        self.query_one("#stack", Static).update(panels.stack(verdict))
        self.query_one("#resources", Static).update(Group(panels.resources(view)))
        self.query_one("#validator", Static).update(panels.validator(view))
        self._pods.sync(panels.POD_HEADINGS, panels.pod_rows(view))
        if not (self.focused and self.focused.display):
            (self._findings if self._findings.items else self._pods).focus(scroll_visible=False)

    def show_usage(self, usages: list[Usage]) -> None:
        panel = self.query_one("#gpus", Static)
        for usage in usages:
            panel.update(Group(panels.gpus(usage, self.size.width)))
            panel.border_title = "GPUs" if usage.unread else text("GPUs: ") + gpu_rows.origin(usage)

    @on(FindingList.OptionSelected)
    def open_finding(self) -> None:
        if finding := self._findings.selected:
            self.gputui.open_finding(finding, [self.node])

    @on(LiveTable.RowSelected)
    def action_logs(self) -> None:
        self.gputui.open_logs(self.node, self._pods.selected if self._pods.has_focus else None)

    def action_fix(self) -> None:
        self.gputui.fix([self.node], self._findings.selected)

    def action_remedies(self) -> None:
        self.gputui.choose_remedy([self.node])

    def action_gpus(self) -> None:
        self.app.push_screen(GpusScreen(self.node))

    def action_differences(self) -> None:
        self.app.push_screen(CompareScreen(self.node))

    def action_timeline(self) -> None:
        self.app.push_screen(TimelineScreen(self.node))
