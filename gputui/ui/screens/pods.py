"""GPU pods that are Pending or failing, and why."""

from collections.abc import Iterable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult

from gputui.diagnosis.findings import Finding
from gputui.diagnosis.pod import account, nodes_that_matter
from gputui.evidence.objects import Pod
from gputui.repair.assessment import Assessment
from gputui.reports.diagnosis import pod_lines
from gputui.stack.node import NodeView
from gputui.stack.pods import gpu_requests, short_status
from gputui.ui.clipboard import Clip
from gputui.ui.grids import Row, hanging
from gputui.ui.marks import mark, text
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets.lines import Page
from gputui.ui.widgets.table import LiveTable, Orders

# There is one for each node that the pod could use.
_MOST_REASONS = 30


def _gpus(pod: Pod) -> int:
    return sum(gpu_requests(pod).values())


class TroubledPodTable(LiveTable[Pod]):
    ORDERS: ClassVar[Orders] = {
        "POD": lambda pod: pod.full_name,
        "GPUS": _gpus,
        "STATUS": short_status,
        "NODE": lambda pod: pod.spec.node_name,
    }

    def headings(self, width: int) -> tuple[str, ...]:
        return tuple(self.ORDERS)

    def cells(self, item: Pod, headings: tuple[str, ...]) -> Row:
        status = mark("broken" if item.spec.node_name else "waiting", short_status(item))
        return text(item.full_name), text(str(_gpus(item))), status, text(item.spec.node_name or "-")

    def words(self, item: Pod) -> str:
        return f"{item.full_name} {short_status(item)} {item.spec.node_name}"


class PodsScreen(TableScreen):
    ABOUT = (
        "Pods that ask for GPUs and are Pending or failing. Below is why the selected one does not run; enter "
        "opens the finding behind it, or else its log."
    )
    PLACEHOLDER = "pod, status or node; !word leaves out"

    def __init__(self) -> None:
        super().__init__()
        self.table: TroubledPodTable = TroubledPodTable("GPU pods that wait or fail", id="troubled")
        self._why = Page("Why")
        self._failing: dict[str, tuple[NodeView, list[Pod]]] = {}
        self._findings: list[Finding] = []
        self._reasons: list[str] = []

    def content(self) -> ComposeResult:
        yield from (self.table, self._why)

    def _failing_on(self, name: str, view: NodeView) -> tuple[NodeView, list[Pod]]:
        if (known := self._failing.get(name)) and known[0] is view:
            return known
        return view, [pod for pod in view.gpu_pods if not (pod.ready or view.is_history(pod))]

    def show(self, assessment: Assessment) -> None:
        self._failing = {name: self._failing_on(name, view) for name, view in assessment.fleet.gpu_nodes.items()}
        failing = (pod for _, pods in self._failing.values() for pod in pods)
        self.table.sync({pod.full_name: pod for pod in (*assessment.fleet.waiting_pods, *failing)})
        self.explain()

    def _explain_none(self) -> None:
        reading = self.link.reading
        if self.table.items:
            self._why.show()
        elif reading is None or (reading.scanning and "Pod" not in reading.fleet.evidence.listed):
            self._why.show(mark("waiting", "Still reading the pods…"))
        elif reading.stale_since or "Pod" not in reading.fleet.evidence.listed:
            self._why.show(mark("unknown", "Pods were not seen. Press esc: the first screen says why."))
        else:
            self._why.show(mark("ok", "None."))

    @on(TroubledPodTable.Highlighted)
    def explain(self) -> None:
        pod, assessment = self.table.selected_item, self.link.assessment
        self._findings, self._reasons = [], []
        if pod is None or assessment is None:
            self._explain_none()
            return
        nodes = set(nodes_that_matter(pod, assessment.situation))
        self._findings = [finding for finding in assessment.diagnosis.problems if not nodes.isdisjoint(finding.nodes)]
        self._reasons = pod_lines(account(pod, assessment.situation))
        rows = [(mark(each.severity), text(f"{each.nodes[0]}: {each.summary}", "bold")) for each in self._findings]
        rows += [(text("-"), text(line)) for line in self._reasons[:_MOST_REASONS]]
        if more := len(self._reasons[_MOST_REASONS:]):
            rows.append((text("-"), text(f"and {more} more. Press y to copy them all.")))
        self._why.show(hanging(*rows) if rows else text("It reports no error."))

    def clips(self) -> Iterable[Clip]:
        if pod := self.table.selected_item:
            causes = (f"{each.nodes[0]}: {each.summary}" for each in self._findings)
            lines = [f"{pod.full_name} is {short_status(pod)}.", *causes, *self._reasons]
            yield Clip("why it does not run", lambda: "\n".join(lines))
            yield Clip("the pod's name", lambda: pod.full_name, pod.full_name)

    @on(TroubledPodTable.Selected)
    def open(self) -> None:
        pod = self.table.selected_item
        if self._findings:
            self.go.finding(self._findings[0])
        elif pod and pod.spec.node_name:
            self.go.logs(pod.spec.node_name, pod.full_name)
        else:
            self.notify("No node is at fault, and it has no log yet. What it waits for is shown below.")
