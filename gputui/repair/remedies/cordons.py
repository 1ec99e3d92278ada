"""Remedies that take a node out of service."""

from collections.abc import Iterator

from gputui.evidence.objects import Pod
from gputui.evidence.text import plain
from gputui.repair import guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, cordon, drain, recreate
from gputui.repair.steps.objects import CORDON_REASON
from gputui.repair.steps.pods import RecreatePod
from gputui.stack import operator
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.node import NodeView
from gputui.stack.pods import is_evictable
from gputui.stack.roles import Role

_QUARANTINED = "gputui quarantine-node"


def _stuck_driver_pod(view: NodeView) -> Pod | None:
    pod = view.pod(Role.DRIVER)
    return pod if pod and not pod.ready and view.daemonset_of(pod) else None


def _to_evict(site: Site) -> list[Pod]:
    only_holders = _stuck_driver_pod(site.view) and not site.request.all_pods
    return list(filter(is_evictable, site.view.gpu_pods if only_holders else site.view.pods))


class DrainNode(Remedy):
    id = "drain-node"
    title = "Cordon the node and evict its pods"
    proof = "the pods are gone; after driver work, also that the driver is up and the GPUs are allocatable"
    timeout = 1200.0
    options = ("all_pods",)

    def guards(self, site: Site) -> Iterator[Check]:
        view, name = site.view, "Draining frees the driver"
        yield guards.node_is_up(view)
        yield guards.budgets_allow(site.fleet.evidence, _to_evict(site))
        if _stuck_driver_pod(view):
            yield guards.no_gpu_fault([view])
            if operator.host_driver(view):
                yield Check(name, "blocked", "the host has its own driver; see disable-driver-container")
            elif "nvidia_drm" in (view.driver.modules or ()):
                yield Check(name, "blocked", "nvidia_drm is loaded, and the driver manager never unloads it")
            elif not _to_evict(site):
                yield Check(name, "blocked", "no pod that can be evicted holds a GPU; --all-pods evicts the others")
            elif view.host_seen:
                yield Check(name, "passed", "no host driver holds it")
            else:
                yield Check(name, "not seen", "a driver on the host would make the drain useless")
        yield guards.nobody_else_at_work([view])

    def draft(self, site: Site) -> Draft:
        view, driver = site.view, _stuck_driver_pod(site.view)
        steps = drain(view, _to_evict(site), "gputui drain-node", temporary=driver is not None)
        notes = []
        if view.node.spec.unschedulable:
            notes.append("The node was cordoned by someone else, so gputui will not uncordon it.")
        elif driver is None:
            notes.append("The node stays cordoned until this run is rolled back.")
        if len(site.fleet.nodes) == 1:
            notes.append("This is the only node, so the evicted pods have nowhere else to run.")
        return Draft(steps + recreate(view, driver), notes)

    def repairs(self, plan: Plan) -> bool:
        return any(isinstance(step, RecreatePod) for step in plan.steps)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if not self.repairs(plan):
            return None if view.node.spec.unschedulable else "the node is not cordoned"
        if view.pod(Role.DRIVER) is None:
            return "the new driver pod is not there yet"
        return next((f"paused: {c.text}" for c in operator.paused_labels(view)), proofs.gpus_back(view, plan))


class QuarantineNode(Remedy):
    id = "quarantine-node"
    title = "Cordon the node and record why"
    proof = "the node is cordoned; nothing is repaired"
    keep_on_failure = True
    options = ()

    def guards(self, site: Site) -> Iterator[Check]:
        node = site.view.node
        yield guards.require("Node is known", site.view.in_cluster, f"{node.name} was not seen in a cluster")
        ours = node.metadata.annotations.get(CORDON_REASON[-1], "").startswith(_QUARANTINED)
        yield guards.require("Not quarantined yet", not (ours and node.spec.unschedulable), "it is already")

    def draft(self, site: Site) -> Draft:
        why = next((plain(clue.text)[:300] for clue in gpu_faults(site.view)), "no GPU fault was seen")
        note = "Pods that are running stay. Only a rollback lifts the quarantine."
        return Draft([cordon(site.view, f"{_QUARANTINED}: {why}", temporary=False)], [note])

    def repairs(self, plan: Plan) -> bool:
        return False

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        return None if view.node.spec.unschedulable else "the node is not cordoned"
