"""Why a pod that asks for GPUs has not been scheduled."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import msgspec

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
    unmet = unmet_selectors(pod.spec, view.node)
    if unwell:
        # A repair may bring back the stack's own labels, but no others.
        unmet = [each for each in unmet if "nvidia.com/" not in each and "feature.node." not in each]
    if unwell and not unmet:
        # Repaired, it may offer anything, but no more of a kind than it has.
        most = max(view.capacity.get("nvidia.com/gpu", 0), len(view.driver.pci_gpus or ()))
        if not 0 < most < wanted["nvidia.com/gpu"]:
            return Obstacle("unwell", "does not offer its GPUs as it should")
        return Obstacle("too small", f"has only {most} nvidia.com/gpu")
    if unmet:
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


def _likeness(pod: Pod) -> bytes:
    """Pods of one workload are alike, so they are judged once."""
    spec = pod.spec
    asked = [[(c.resources, c.restart_policy) for c in group] for group in (spec.init_containers, spec.containers)]
    return msgspec.msgpack.encode((asked, spec.node_selector, spec.affinity, spec.tolerations))


@dataclass(frozen=True)
class Situation:
    """A fleet whose nodes have been judged."""

    fleet: Fleet
    unwell: frozenset[str]

    def _each(self, pod: Pod, likeness: bytes) -> Iterator[tuple[str, Obstacle]]:
        questions = (likeness, likeness + b"unwell")
        for name, view in self.fleet.gpu_nodes.items():
            if not view.is_bystander:
                question = questions[unwell := name in self.unwell]
                if question not in view.known:
                    view.known[question] = obstacle(pod, view, unwell)
                yield name, view.known[question]

    def obstacles(self, pod: Pod) -> dict[str, Obstacle]:
        return self.fleet.once(likeness := _likeness(pod), lambda: dict(self._each(pod, likeness)))

    def lasting_obstacles(self, pod: Pod) -> set[Kind]:
        """Empty if a node fits, which shows that GPUs are not the reason, or is unwell, which is reason enough."""

        def kinds() -> set[Kind]:
            found: set[Kind] = set()
            for _, each in self._each(pod, likeness):
                if each.kind in ("unwell", "fits"):
                    return set()
                found.add(each.kind)
            return found

        return self.fleet.once(("kinds", likeness := _likeness(pod)), kinds)


def scheduler_says(pod: Pod) -> str | None:
    scheduled = condition(pod.status.conditions, "PodScheduled")
    return scheduled.message or scheduled.reason if scheduled and scheduled.reason == "Unschedulable" else None
