"""Remedies that only recreate the stack's pods."""

from collections.abc import Iterator

from gputui.repair import guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


class RestartPlugin(Remedy):
    id = "restart-plugin"
    title = "Recreate the node's device plugin pod"

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        yield guards.no_gpu_fault([view])
        yield guards.nobody_else_at_work([view])
        yield guards.driver_works(view)
        yield from guards.plugin_can_be_recreated(view)
        yield guards.new_plugin_gets_devices(view)

    def draft(self, site: Site) -> Draft:
        note = "Running workloads carry on. A new GPU pod may be rejected while the plugin is away."
        return Draft(recreate(site.view, site.view.pod(Role.PLUGIN)), [note])


def _plugin_needs_restart(view: NodeView) -> bool:
    """A root that could not be read may be wrong, and recreating the validator alone would then not help."""
    plugin, validator = view.plugin, view.pod(Role.VALIDATOR)
    jobs = view.stack_pods.get(Role.VALIDATION_JOB, [])
    suspect = validator and any("/run/nvidia/driver/dev" in clue.text for job in jobs for clue in view.failures(job))
    return bool(operator.plugin_root_is_wrong(view) or (suspect and plugin and not plugin.logs_driver_root))


class RestartValidator(Remedy):
    id = "restart-validator"
    title = "Recreate the operator's validator"
    proof = "every validator stage passes, and the GPUs are allocatable and stay so"
    timeout = 360.0

    def guards(self, site: Site) -> Iterator[Check]:
        view, pod = site.view, site.view.pod(Role.VALIDATOR)
        yield guards.node_is_up(view)
        yield guards.require("Validator comes back", pod and view.daemonset_of(pod), "no DaemonSet runs one here")
        yield guards.nobody_else_at_work([view])
        yield guards.driver_works(view)
        if _plugin_needs_restart(view):
            yield guards.no_gpu_fault([view])
            yield from guards.plugin_can_be_recreated(view)
            markers = [view.host.exists(f"{operator.VALIDATIONS}/{each}driver-ready") for each in ("host-", "")]
            why = "the validator has not recorded the driver yet, so a new plugin would take the wrong root again"
            yield guards.require("Driver is validated", markers != [False, False], why)

    def draft(self, site: Site) -> Draft:
        view = site.view
        # A stopping validator deletes the files from which the plugin learns its root, so the plugin goes first.
        plugin = recreate(view, view.pod(Role.PLUGIN), until_ready=True) if _plugin_needs_restart(view) else []
        return Draft(plugin + recreate(view, view.pod(Role.VALIDATOR)))

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if view.pod(Role.VALIDATOR) is None:
            return "the new validator pod is not there yet"
        return next((clue.text for clue in operator.plugin_root_is_wrong(view)), proofs.gpus_back(view, plan))
