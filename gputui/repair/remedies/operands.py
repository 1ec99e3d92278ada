"""Remedies that act through the GPU Operator."""

from collections.abc import Iterator

from gputui.evidence.text import some
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit, fragment, named
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate, recreate_unready
from gputui.repair.remedies.owners import lasting_change, patch, reach
from gputui.repair.remedies.scheduling import relabel
from gputui.repair.steps.base import Loss, Step
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.roles import Role

_RESTARTS_ENGINE = "The toolkit pod reconfigures the container engine and restarts it, as it does at every start."


def failing_operands(view: NodeView) -> list[Step]:
    return recreate_unready(view, Role.VALIDATOR, Role.PLUGIN)


def _toolkit_can_restart(view: NodeView) -> Iterator[Check]:
    pod = view.pod(Role.TOOLKIT)
    yield guards.node_is_up(view)
    yield guards.require("Operator runs the toolkit", pod and view.daemonset_of(pod), f"not on {view.name}")
    yield guards.driver_works(view)


def _engine_restart_kills(views: list[NodeView]) -> list[Loss]:
    """Docker only reloads, but MicroK8s takes its containers down with its engine."""
    pods = [
        pod.full_name for view in views if view.engine.distribution.template for pod in view.pods if not pod.finished
    ]
    return (
        [Loss("interrupt-workloads", "The engine's restart may kill these pods", tuple(sorted(pods)))] if pods else []
    )


class RestartToolkit(Remedy):
    id = "restart-toolkit"
    title = "Recreate the operator's toolkit pod, which rewrites its config and CDI spec"
    proof = f"the toolkit pod is Ready, {proofs.GPUS_BACK}"
    timeout = 360.0

    def guards(self, site: Site) -> Iterator[Check]:
        yield from _toolkit_can_restart(site.view)
        yield guards.no_gpu_fault([site.view])
        yield guards.nobody_else_at_work([site.view])

    def draft(self, site: Site) -> Draft:
        view = site.view
        steps = recreate(view, view.pod(Role.TOOLKIT), until_ready=True) + failing_operands(view)
        return Draft(steps, [_RESTARTS_ENGINE], _engine_restart_kills([view]))


def _toolkit_nodes(site: Site) -> list[NodeView]:
    return [view for view in site.fleet.gpu_nodes.values() if view.pod(Role.TOOLKIT)]


class PointToolkitAtContainerd(Remedy):
    id = "point-toolkit-at-containerd"
    title = "Give the operator's toolkit the paths of this distribution's containerd"
    proof = f"the toolkit pod is Ready, {proofs.GPUS_BACK}"
    timeout = 360.0

    def guards(self, site: Site) -> Iterator[Check]:
        view, mine = site.view, site.view.engine.distribution
        yield from _toolkit_can_restart(view)
        why = f"the toolkit's paths fit {mine.name} already"
        yield guards.require("Paths are wrong", operator.wrong_containerd_settings(view), why)
        others = [each.name for each in _toolkit_nodes(site) if each.engine.distribution is not mine]
        yield guards.require(
            "All nodes are alike", not others, f"the setting is cluster-wide, and {some(others, 3)} is not {mine.name}"
        )
        yield site.fleet.once("toolkit faults", lambda: guards.no_gpu_fault(_toolkit_nodes(site)))
        yield site.fleet.once("toolkit work", lambda: guards.nobody_else_at_work(_toolkit_nodes(site)))

    def _losses(self, site: Site) -> list[Loss]:
        nodes = _toolkit_nodes(site)
        return reach(site.view, nodes, "The toolkit also restarts on these working nodes") + _engine_restart_kills(
            nodes
        )

    def draft(self, site: Site) -> Draft:
        view, policy = site.view, site.view.shared.policy
        assert policy
        edits = [
            Edit(("spec", "toolkit", "env", named(name)), {"name": name, "value": value})
            for name, value in operator.wrong_containerd_settings(view).items()
        ]
        steps = [patch(policy, f"Point the toolkit at {view.engine.distribution.name}'s containerd", edits)]
        toolkit = recreate(view, view.pod(Role.TOOLKIT), changed=True, until_ready=True)
        return Draft(
            [*steps, *toolkit],
            [_RESTARTS_ENGINE, *lasting_change(policy, edits, fragment(edits)["spec"])],
            self._losses(site),
        )

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        checks = [guards.no_gpu_fault(_toolkit_nodes(site))]
        return Draft(restores, [_RESTARTS_ENGINE], self._losses(site), checks) if restores else Draft([])


class RetryDriverUpgrade(Remedy):
    id = "retry-driver-upgrade"
    title = "Hand the node back to the upgrade controller"
    proof = f"the upgrade is done, {proofs.GPUS_BACK}"
    timeout = 1800.0
    # From here on, the label is the controller's.
    keep_on_failure = True

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        yield guards.require(
            "Upgrade has failed", view.labels.get(operator.UPGRADE_LABEL) == "upgrade-failed", "it has not"
        )
        yield guards.require("Container is the driver", not operator.host_driver(view), "the host has its own driver")
        yield guards.no_gpu_fault([view])

    def draft(self, site: Site) -> Draft:
        view, driver = site.view, site.view.pod(Role.DRIVER)
        holders = tuple(sorted(pod.full_name for pod in view.gpu_pods if not pod.finished))
        losses = [Loss("interrupt-workloads", "The upgrade may evict these pods", holders)] if holders else []
        # The controller restarts only a driver pod that is out of date, not one that sits in its back-off.
        stuck = recreate(view, driver) if driver and not driver.ready else []
        steps = [*stuck, relabel(view, {operator.UPGRADE_LABEL: "upgrade-required"})]
        return Draft(steps, ["The upgrade policy decides what is evicted or drained, as in any upgrade."], losses)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        state = view.labels.get(operator.UPGRADE_LABEL)
        return proofs.gpus_back(view, plan) if state == "upgrade-done" else f"the upgrade is at {state}"
