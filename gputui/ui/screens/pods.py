"""GPU pods that are Pending or failing, and why."""

from rich.console import Group
from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.widgets import Static

from gputui.diagnosis.findings import Finding
from gputui.diagnosis.pod import account, nodes_that_matter
from gputui.evidence.objects import Pod
from gputui.repair.assessment import Assessment
from gputui.reports.diagnosis import pod_lines
from gputui.stack.pods import gpu_requests, short_status
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.choices import hanging
from gputui.ui.widgets.table import LiveTable, Row

_HEADINGS = ("POD", "GPUS", "STATUS", "NODE")


def _row(pod: Pod) -> Row:
    status = mark("broken" if pod.spec.node_name else "waiting", short_status(pod))
    return text(pod.full_name), text(str(sum(gpu_requests(pod).values()))), status, text(pod.spec.node_name or "-")


class PodsScreen(LiveScreen):
    def __init__(self) -> None:
        super().__init__()
        self._table = LiveTable("GPU pods that wait or fail", id="troubled")
        self._why = Static()
        self._pods: dict[str, Pod] = {}
        self._findings: list[Finding] = []

    def content(self) -> ComposeResult:
        yield self._table
        yield VerticalScroll(self._why, classes="panel document")

    def show(self, assessment: Assessment) -> None:
        views = assessment.fleet.gpu_nodes.values()
        failing = (pod for view in views for pod in view.gpu_pods if not (pod.ready or view.is_history(pod)))
        self._pods = {pod.full_name: pod for pod in (*assessment.fleet.waiting_pods, *failing)}
        self._table.sync(_HEADINGS, {name: _row(pod) for name, pod in self._pods.items()})
        self.explain()

    @on(LiveTable.RowHighlighted)
    def explain(self) -> None:
        pod, assessment = self._pods.get(self._table.selected or ""), self.gputui.assessment
        if pod is None or assessment is None:
            seen = assessment and "Pod" in assessment.fleet.evidence.listed
            self._findings = []
            self._why.update(Group(mark("ok", "None.") if seen else mark("unknown", "Pods were not seen.")))
            return
        nodes = set(nodes_that_matter(pod, assessment.situation))
        self._findings = [finding for finding in assessment.diagnosis.problems if nodes & set(finding.nodes)]
        causes = [(mark(each.severity), text(f"{each.nodes[0]}: {each.summary}", "bold")) for each in self._findings]
        reasons = [(text("-"), text(line)) for line in pod_lines(account(pod, assessment.situation))]
        self._why.update(hanging(*causes, *reasons) if causes or reasons else text("It reports no error."))

    @on(LiveTable.RowSelected)
    def open(self) -> None:
        pod = self._pods.get(self._table.selected or "")
        if self._findings:
            self.gputui.open_finding(self._findings[0])
        elif pod and pod.spec.node_name:
            self.gputui.open_logs(pod.spec.node_name, pod.full_name)
