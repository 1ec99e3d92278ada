"""Remedies for a stack that is installed, but kept off a node."""

from collections.abc import Iterator

import msgspec

from gputui.evidence.objects import DaemonSet, Object, Ref, Toleration
from gputui.evidence.text import some
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit, fragment
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site
from gputui.repair.remedies.owners import lasting_change, patch, reach
from gputui.repair.remedies.plugin_change import POD_SPEC
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.objects import CreateObject
from gputui.stack import operator, placement
from gputui.stack.node import NodeView
from gputui.stack.roles import Role

_STACK_ARRIVES = f"the stack's pods arrive, {proofs.GPUS_BACK}"


def relabel(view: NodeView, labels: dict[str, str]) -> Step:
    title = f"Label {view.name} {some([f'{name}={value}' for name, value in labels.items()], 2)}"
    return patch(view.node, title, [Edit(("metadata", "labels", name), value) for name, value in labels.items()])


def _stack_changes(site: Site) -> list[NodeView]:
    return [view for view in site.fleet.gpu_nodes.values() if view.stack_pods] + [site.view]


class LabelNode(Remedy):
    id = "label-node"
    title = "Add the label that the plugin or the operator selects on"
    proof = _STACK_ARRIVES
    timeout = 900.0

    def guards(self, site: Site) -> Iterator[Check]:
        view, missing = site.view, placement.missing_labels(site.view)
        yield guards.node_is_up(view)
        yield guards.require("A label is missing", missing is not None, "labels are not what keeps the stack away")
        yield guards.require(
            "Adding one will do", missing, "a label that the node has says otherwise; someone chose it"
        )
        yield guards.require("Node has a GPU", view.has_gpus, "nothing shows one; pass --via to read its PCI bus")
        yield guards.no_gpu_fault([view])

    def draft(self, site: Site) -> Draft:
        notes = ["The label is lost if the node registers anew. Node Feature Discovery would set it by itself."]
        if (policy := site.view.shared.policy) and policy.spec.driver.enabled is not False:
            notes.append("The operator then starts its driver container on this node.")
        return Draft([relabel(site.view, placement.missing_labels(site.view) or {})], notes)


class UnpauseOperands(Remedy):
    id = "unpause-operands"
    title = "Set the labels that a manager left paused back to what they were"
    proof = _STACK_ARRIVES
    timeout = 360.0
    # Pausing them again could only keep the GPUs away for longer.
    keep_on_failure = True

    def guards(self, site: Site) -> Iterator[Check]:
        view, work = site.view, operator.work_under_way(site.view)
        yield guards.node_is_up(view)
        yield guards.require("Operands are paused", operator.paused_labels(view), "none is")
        yield guards.require("Their work is over", not work, f"{work} has not finished, and needs them paused")
        yield guards.driver_works(view)
        yield guards.no_gpu_fault([view])

    def draft(self, site: Site) -> Draft:
        return Draft([relabel(site.view, operator.resumed_labels(site.view.labels, ("driver-upgrade", "mig-change")))])


def _barred_owner(view: NodeView) -> tuple[Object, tuple[str, ...], tuple[Toleration, ...]]:
    """The object that holds the tolerations, their place in it, and those that it has."""
    daemonset, policy = placement.barring_taints(view)[0][0], view.shared.policy
    if policy and daemonset.controller and daemonset.controller.kind == "ClusterPolicy":
        held = policy.spec.daemonsets.tolerations or daemonset.spec.template.spec.tolerations
        return policy, ("spec", "daemonsets", "tolerations"), held
    return daemonset, (*POD_SPEC, "tolerations"), daemonset.spec.template.spec.tolerations


class TolerateTaint(Remedy):
    id = "tolerate-taint"
    title = "Let the stack's pods tolerate the node's taint"
    proof = _STACK_ARRIVES
    timeout = 900.0

    def guards(self, site: Site) -> Iterator[Check]:
        yield guards.node_is_up(site.view)
        yield guards.require("A taint is in the way", placement.barring_taints(site.view), "none keeps the stack away")
        yield site.fleet.once("faults anywhere", lambda: guards.no_gpu_fault(_stack_changes(site)))
        yield guards.no_gpu_fault([site.view])
        yield site.fleet.once("work anywhere", lambda: guards.nobody_else_at_work(_stack_changes(site)))

    def draft(self, site: Site) -> Draft:
        owner, path, held = _barred_owner(site.view)
        taints = dict.fromkeys(taint for _, taint in placement.barring_taints(site.view))
        new = [placement.toleration_of(each) for each in taints]
        edits = [Edit(path, msgspec.to_builtins([*held, *new]))]
        values = {"tolerations": edits[0].after} if isinstance(owner, DaemonSet) else fragment(edits)["spec"]
        notes = ["GPU workloads need the toleration too.", *lasting_change(owner, edits, values)]
        if site.view.shared.daemonsets.get(Role.DRIVER) and not isinstance(owner, DaemonSet):
            notes.insert(0, "This changes the driver's DaemonSet, which with autoUpgrade reinstalls it on every node.")
        title = f"Tolerate {some(list(map(str, taints)))}"
        return Draft([patch(owner, title, edits)], notes, self._reach(site))

    def _reach(self, site: Site) -> list[Loss]:
        return reach(site.view, _stack_changes(site), "The stack's pods are also replaced on these working nodes")

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        checks = [guards.no_gpu_fault(_stack_changes(site))]
        return Draft(restores, [], self._reach(site), checks) if restores else Draft([])


def _wanted_class(view: NodeView) -> str:
    refused = (placement.absent_class(event, view.shared) for event in view.shared.refusals)
    return next(filter(None, refused), "nvidia")


class CreateRuntimeClass(Remedy):
    id = "create-runtime-class"
    title = "Create the RuntimeClass that pods name"
    proof = "the class exists, and the node's GPUs are allocatable"
    timeout = 1200.0
    # A controller that was refused may wait many minutes before it tries again, and the class harms nothing.
    keep_on_failure = True

    def guards(self, site: Site) -> Iterator[Check]:
        view, wanted, name = site.view, _wanted_class(site.view), "Engine has the runtime"
        yield guards.node_is_up(view)
        yield guards.require("Class is missing", wanted not in view.shared.runtime_classes, f"{wanted} exists")
        if runtimes := view.engine.runtimes:
            yield guards.require(name, runtimes.nvidia, f"not on {view.name}; see configure-runtime")
        else:
            yield Check(name, "not seen", "without it, pods of this class are created but cannot start")

    def draft(self, site: Site) -> Draft:
        wanted, runtimes = _wanted_class(site.view), site.view.engine.runtimes
        handler = runtimes.nvidia if runtimes and not runtimes.is_nvidia(wanted) else wanted
        step = CreateObject(
            title=f"Create RuntimeClass {wanted}", ref=Ref("RuntimeClass", wanted), fields={"handler": handler}
        )
        return Draft([step], ["Controllers create their pods at their next try, within about 17 minutes."])

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        return Draft(restores, ["New pods that name the class will be refused again."] if restores else [])

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        created = next(step.ref.name for step in plan.steps if isinstance(step, CreateObject))
        return proofs.gpus_back(view, plan) if created in view.shared.runtime_classes else "the class is not there"
