"""How one node is drawn."""

from typing import ClassVar

from rich.text import Text

from gputui.diagnosis.verdict import Verdict
from gputui.evidence.objects import Pod
from gputui.stack.chain import LINKS, State, validator_stages
from gputui.stack.node import NodeView
from gputui.stack.pods import gpu_requests, short_status
from gputui.ui.grids import Grid, Row
from gputui.ui.marks import mark, text
from gputui.ui.widgets.table import LiveTable, Orders


def stack(verdict: Verdict) -> Grid:
    first = next((name for name in LINKS if verdict.chain[name].state is State.BROKEN), None)
    rows = (
        (
            mark(link.state.value),
            text(f"{name} "),
            text(f"◀ {link.detail}", "bold red") if name == first else text(link.detail, "dim"),
        )
        for name, link in verdict.chain.items()
    )
    return Grid(tuple(rows))


def resources(view: NodeView) -> Grid | Text:
    if not view.capacity:
        why = "The node advertises no GPUs." if view.in_cluster else "Not seen: there is no Node object."
        return text(why, "yellow")
    rows = (
        (
            text(name.removeprefix("nvidia.com/")),
            text(str(total)),
            text(str(view.allocatable.get(name, 0)), "bold red" if name in view.withheld else ""),
            text(str(view.used[name]) if view.pods_seen else "?"),
        )
        for name, total in view.capacity.items()
    )
    return Grid((tuple(text(each, "bold dim") for each in ("", "CAPACITY", "ALLOC", "USED")), *rows), gap=2)


def validator(view: NodeView) -> Grid | Text:
    stages = validator_stages(view)
    if not stages:
        return text("No validator pod runs here." if view.pods_seen else "Pods were not seen.", "dim")
    rows = (
        (mark(link.state.value), text(f"{name.removesuffix('-validation')} "), text(link.detail, "dim"))
        for name, link in stages.items()
    )
    return Grid(tuple(rows))


def _restarts(pod: Pod) -> int:
    return sum(status.restart_count for status in pod.statuses)


class NodePodTable(LiveTable[tuple[Pod, str, str]]):
    """Each pod comes with its role and its state."""

    ORDERS: ClassVar[Orders] = {"POD": lambda item: item[0].name, "RESTARTS": lambda item: _restarts(item[0])}
    EMPTY = "No pod of the stack, and none that holds a GPU, was seen."

    def __init__(self) -> None:
        super().__init__("Pods", id="pods")

    def show(self, view: NodeView) -> None:
        def state(pod: Pod) -> str:
            return "broken" if view.failures(pod) else "ok" if pod.ready or pod.finished else "waiting"

        roles = [(pod, role.value) for role, pods in view.stack_pods.items() for pod in pods]
        roles += [(pod, f"{sum(gpu_requests(pod).values())} GPU") for pod in view.gpu_pods if not view.is_history(pod)]
        self.sync({pod.full_name: (pod, role, state(pod)) for pod, role in roles})

    def headings(self, width: int) -> tuple[str, ...]:
        return ("POD", "ROLE", "STATUS", "RESTARTS")

    def cells(self, item: tuple[Pod, str, str], headings: tuple[str, ...]) -> Row:
        pod, role, state = item
        name = pod.full_name if role.endswith("GPU") else pod.name
        return text(name), text(role), mark(state, short_status(pod)), text(str(_restarts(pod)))
