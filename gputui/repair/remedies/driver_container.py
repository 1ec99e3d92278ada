"""The remedy that leaves the host's own driver in charge."""

from collections.abc import Iterator

from gputui.evidence.objects import Ref
from gputui.evidence.text import some
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site
from gputui.repair.remedies.owners import lasting_change, patch, reach
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.pods import AwaitDriverPodGone, RecreatePod
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.roles import Role

_WAITING_OPERANDS = (Role.TOOLKIT, Role.VALIDATOR, Role.PLUGIN, Role.FEATURE_DISCOVERY)


def _reached(site: Site) -> list[NodeView]:
    if not site.request.all_nodes:
        return [site.view]
    return [v for v in site.fleet.nodes.values() if v.pod(Role.DRIVER) or v.labels.get(operator.DRIVER_LABEL) == "true"]


def _has_own_driver(views: list[NodeView]) -> Check:
    name = "Host has its own driver"
    lacking = [view for view in views if not operator.host_driver(view)]
    if not lacking:
        return Check(name, "passed", "; ".join(operator.host_driver(view)[0].text for view in views[:1]))
    names = some([view.name for view in lacking])
    if all(view.host_seen for view in lacking):
        return Check(name, "blocked", f"{names} has no working driver outside the container")
    return Check(name, "blocked", f"there is no proof of one on {names}; pass --via to look for it")


def _handover(view: NodeView) -> list[Step]:
    """Operands that started while the driver pod was there keep waiting for it."""
    steps: list[Step] = []
    if (pod := view.pod(Role.DRIVER)) and (daemonset := view.daemonset_of(pod)):
        title = f"Wait for the driver pod to leave {view.name}, and resume what it left paused"
        steps.append(AwaitDriverPodGone(title=title, node=view.name, daemonset=Ref.to(daemonset)))
    for role in _WAITING_OPERANDS:
        pod = view.pod(role)
        for daemonset in () if pod and pod.ready else view.shared.daemonsets.get(role, ()):
            if daemonset.controller and daemonset.controller.kind == "ClusterPolicy":
                title = f"Recreate the {role.value} pod on {view.name}"
                steps.append(RecreatePod(title=title, node=view.name, daemonset=Ref.to(daemonset)))
    return steps


class DisableDriverContainer(Remedy):
    id = "disable-driver-container"
    title = "Stop the operator's driver container, and use the host's driver"
    proof = "the driver pod is gone, the validator passes, and the GPUs are allocatable and stay so"
    timeout = 600.0
    keep_on_failure = True
    options = ("all_nodes", "smoke_test")

    def guards(self, site: Site) -> Iterator[Check]:
        view, policy = site.view, site.view.shared.policy
        yield guards.node_is_up(view)
        yield _has_own_driver(_reached(site) or [view])
        if site.request.all_nodes:
            yield guards.require("Owner is visible", policy, "no ClusterPolicy was seen")
            by_crd = policy and policy.spec.driver.use_nvidia_driver_crd
            yield guards.require("Policy runs the driver", not by_crd, "NVIDIADriver objects do; fix node by node")
            enabled = policy is not None and policy.spec.driver.enabled is not False
        else:
            enabled = view.pod(Role.DRIVER) is not None or view.labels.get(operator.DRIVER_LABEL) == "true"
        yield guards.require("Driver container is on", enabled and Role.DRIVER in view.shared.daemonsets, "it is off")
        yield guards.nobody_else_at_work(_reached(site))
        yield guards.no_gpu_fault(_reached(site))

    def draft(self, site: Site) -> Draft:
        view, policy = site.view, site.view.shared.policy
        switch_off, values = [Edit(("spec", "driver", "enabled"), False)], {"driver": {"enabled": False}}
        if site.request.all_nodes and policy:
            steps: list[Step] = [patch(policy, "Set driver.enabled=false", switch_off)]
            notes = lasting_change(policy, switch_off, values)
        else:
            label = Edit(("metadata", "labels", operator.DRIVER_LABEL), "false")
            steps = [patch(view.node, f"Label {view.name} {operator.DRIVER_LABEL}=false", [label])]
            notes = [
                "The label is lost if the node registers anew. If every GPU node has its own driver, the lasting "
                "change is driver.enabled=false in the operator's Helm values; --all-nodes applies it."
            ]
        notes.append("A failed run is not rolled back by itself, as that would bring the driver container back.")
        steps += [step for each in _reached(site) for step in _handover(each)]
        return Draft(steps, notes, reach(view, _reached(site), "The driver container also stops on these nodes"))

    def harm_checks(self, site: Site, plan: Plan) -> list[Check]:
        policy = site.view.shared.policy
        # Once the switch is off, the harm is done or was none, and the rest only tidies up.
        still_on = not plan.undoing and not (policy and policy.spec.driver.enabled is False)
        views = [view for view in _reached(site) if view.labels.get(operator.DRIVER_LABEL) != "false"]
        still_running = [view for view in views if still_on and view.pod(Role.DRIVER)]
        return super().harm_checks(site, plan) + ([_has_own_driver(still_running)] if still_running else [])

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        if not restores:
            return Draft([])
        views = list(site.fleet.gpu_nodes.values()) if site.request.all_nodes else [site.view]
        holders = tuple(sorted(pod.full_name for view in views for pod in view.gpu_pods if not pod.finished))
        losses = reach(site.view, views, "The driver container also returns to these nodes")
        losses += [Loss("interrupt-workloads", "The driver manager may evict these pods", holders)] if holders else []
        return Draft(restores, ["The driver container comes back, and tries to unload the driver again."], losses)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if pod := view.pod(Role.DRIVER):
            return f"{pod.full_name} is still there"
        if Role.VALIDATOR in view.shared.daemonsets and view.pod(Role.VALIDATOR) is None:
            return "the validator pod is not there yet"
        return proofs.gpus_back(view, plan)
