"""Why a pod that asks for GPUs has not been scheduled."""

from dataclasses import dataclass
from typing import Literal, cast

from gputui.evidence.objects import Pod, condition
from gputui.evidence.text import some
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView
from gputui.stack.placement import unmet_selectors, untolerated
from gputui.stack.pods import gpu_requests

Kind = Literal["not selected", "tainted", "cordoned", "unwell", "too small", "full", "fits"]


@dataclass(frozen=True)
class Obstacle:
    kind: Kind
    detail: str


def holders(view: NodeView) -> list[str]:
    asked = ((pod, sum(gpu_requests(pod).values())) for pod in view.gpu_pods if not pod.finished)
    return [f"{pod.full_name} ({amount})" for pod, amount in asked if amount]


def obstacle(pod: Pod, view: NodeView, unwell: bool) -> Obstacle:
    wanted = gpu_requests(pod)
    if unwell:
        # Repaired, it may offer anything, but no more of a kind than it has.
        most = max(view.capacity.get("nvidia.com/gpu", 0), len(view.driver.pci_gpus or ()))
        if not 0 < most < wanted["nvidia.com/gpu"]:
            return Obstacle("unwell", "does not offer its GPUs as it should")
        return Obstacle("too small", f"has only {most} nvidia.com/gpu")
    if unmet := unmet_selectors(pod.spec, view.node):
        return Obstacle("not selected", f"lacks {some(unmet)}, which the pod selects")
    if any(view.allocatable.get(name, 0) < amount for name, amount in wanted.items()):
        offered = some([f"{amount} {name}" for name, amount in view.allocatable.items() if amount])
        return Obstacle("too small", f"offers only {offered}" if offered else "offers no GPUs")
    if view.node.spec.unschedulable:
        return Obstacle("cordoned", "is cordoned")
    if taints := untolerated(pod.spec, view.node):
        return Obstacle("tainted", f"has the taint {taints[0]}, which the pod does not tolerate")
    for name, amount in wanted.items():
        if (free := view.allocatable[name] - view.used[name]) < amount:
            return Obstacle("full", f"has {max(free, 0)} {name} free")
    return Obstacle("fits", "has the GPUs free")


@dataclass(frozen=True)
class Situation:
    """A fleet whose nodes have been judged."""

    fleet: Fleet
    unwell: frozenset[str]

    def obstacles(self, pod: Pod) -> dict[str, Obstacle]:
        """Pods of one workload are alike, so they are judged once."""
        key = repr((gpu_requests(pod), pod.spec.node_selector, pod.spec.affinity, pod.spec.tolerations))

        def on(view: NodeView) -> Obstacle:
            question = (key, view.name in self.unwell)
            if question not in view.known:
                view.known[question] = obstacle(pod, view, question[1])
            return cast(Obstacle, view.known[question])

        views = self.fleet.gpu_nodes.values()
        return self.fleet.once(key, lambda: {view.name: on(view) for view in views if not view.is_bystander})

    def kinds(self, pod: Pod) -> set[Kind]:
        found = self.obstacles(pod)
        return self.fleet.once(id(found), lambda: {each.kind for each in found.values()})


def scheduler_says(pod: Pod) -> str | None:
    scheduled = condition(pod.status.conditions, "PodScheduled")
    return scheduled.message or scheduled.reason if scheduled and scheduled.reason == "Unschedulable" else None
