"""One node: its stack, its GPUs and its pods."""

from collections.abc import Iterable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalScroll

from gputui.diagnosis.verdict import Verdict
from gputui.repair.assessment import Assessment
from gputui.reports import gpus as words
from gputui.stack.usage import Usage
from gputui.ui import diagnosis_clips
from gputui.ui.clipboard import Clip
from gputui.ui.marks import mark, text
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets import gpu_tables, node_panels
from gputui.ui.widgets.choices import FindingList
from gputui.ui.widgets.lines import Line, Panel


class NodeScreen(MeteredScreen, TableScreen):
    ABOUT = (
        "The stack is a chain from the hardware to the workloads, and ◀ marks its first broken link: what fails "
        "after that one usually follows from it. Below are the live GPUs, and the pods; enter opens a pod's log."
    )
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix", tooltip="Preview the recommended fix"),
        Binding("r", "remedies", "remedies", show=False, tooltip="Choose any remedy; its guards still decide"),
        Binding("l", "logs", "logs", tooltip="The selected pod's log, or else the most telling one"),
        Binding("v", "gpus", "GPUs", tooltip="Each GPU in detail"),
        Binding("d", "differences", "diff", tooltip="How the node differs from a peer"),
        Binding("t", "timeline", "timeline", tooltip="What changed on the node, and when"),
        Binding("s", "setup", "setup", show=False, tooltip="The node's setup checklist"),
    ]

    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self.table: node_panels.NodePodTable = node_panels.NodePodTable()
        self._headline = Line()
        self._findings = FindingList("Findings")
        self._stack, self._resources, self._validator, self._gpus = (
            Panel(title, id=title.lower(), classes="panel") for title in ("Stack", "Resources", "Validator", "GPUs")
        )
        overview = Container(self._stack, self._resources, self._validator, id="overview")
        self._all = VerticalScroll(self._findings, overview, self._gpus, self.table, can_focus=False)
        self._verdict: Verdict | None = None

    def content(self) -> ComposeResult:
        yield self._headline
        yield self._all

    def show(self, assessment: Assessment) -> None:
        verdict = assessment.verdicts.get(self.node)
        self._all.display = verdict is not None
        if verdict is None:
            self._headline.show(mark("unknown", f"{self.node} is no longer among the GPU nodes. Press esc."))
            return
        view, reading = verdict.view, self.link.reading
        early = reading and reading.scanning and not view.pods_seen and verdict.state != "broken"
        state = mark("waiting", "scanning") if early else mark(verdict.state, verdict.state)
        cordoned = text("  cordoned" * view.node.spec.unschedulable, "yellow")
        self._headline.show(text(f"{self.node}  ", "bold"), state, cordoned)
        self._findings.sync(assessment.on(self.node))
        if verdict is not self._verdict:
            self._verdict = verdict
            self._stack.show(node_panels.stack(verdict))
            self._resources.show(node_panels.resources(view))
            self._validator.show(node_panels.validator(view))
            self.table.show(view)
        if not (self.focused and self.focused.display):
            self.set_focus(self._findings if self._findings.items else self.table, scroll_visible=False)

    def show_usage(self, usages: list[Usage]) -> None:
        for usage in usages:
            if usage.unread:
                self._gpus.retitle("GPUs")
                self._gpus.show(gpu_tables.unread(usage.unread))
            else:
                self._gpus.retitle(f"GPUs: {gpu_tables.origin(usage).plain}")
                remarks = (mark("warning", each) for each in words.remarks(usage))
                self._gpus.show(gpu_tables.device_grid(usage, self.app.size.width), *remarks)

    def clips(self) -> Iterable[Clip]:
        yield from diagnosis_clips.fix_command(self.link, self._findings.selected, [self.node])
        if self._findings.items:
            yield from diagnosis_clips.reports(self.link, "the findings", self._findings.items)
        yield Clip("the node's name", lambda: self.node, self.node)

    @on(FindingList.OptionSelected)
    def open_finding(self) -> None:
        if finding := self._findings.selected:
            self.go.finding(finding, [self.node])

    @on(node_panels.NodePodTable.Selected)
    def open_log(self) -> None:
        self.go.logs(self.node, self.table.selected)

    def action_logs(self) -> None:
        self.go.logs(self.node, self.table.selected if self.table.has_focus else None)

    def action_fix(self) -> None:
        self.go.fix([self.node], self._findings.selected)

    def action_remedies(self) -> None:
        self.go.remedies([self.node])

    def action_gpus(self) -> None:
        self.go.gpus(self.node)

    def action_differences(self) -> None:
        self.go.differences(self.node)

    def action_timeline(self) -> None:
        self.go.timeline(self.node)

    def action_setup(self) -> None:
        self.go.setup(self.node)
