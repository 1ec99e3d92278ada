"""Remedies for containers that may not open their GPUs."""

from collections.abc import Iterator

from msgspec.structs import replace

from gputui.evidence.host import MISSING_PROGRAM
from gputui.evidence.objects import Pod
from gputui.evidence.text import some
from gputui.repair import config_edits, guards, proofs
from gputui.repair.edits import Edit
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, drain, recreate, rewrite
from gputui.repair.remedies.plugin_change import (
    PluginChange,
    Setting,
    by_operator,
    container_path,
    plugin_of,
    set_variable,
)
from gputui.repair.steps.base import Step
from gputui.repair.steps.files import WriteFile
from gputui.repair.steps.pods import EvictPods
from gputui.repair.steps.services import ArmRevert, ControlService, RemoveSandboxes
from gputui.stack import device_access, operator
from gputui.stack.node import NodeView
from gputui.stack.pods import is_evictable
from gputui.stack.roles import Role
from gputui.stack.toolkit import RUNC_OFF_PATH


def _can_use_cdi_on_host(view: NodeView) -> bool:
    toolkit = view.toolkit
    recent = toolkit.version is not None and toolkit.version >= (1, 18, 1)
    return recent and toolkit.mode == "legacy" and not toolkit.from_operator


def _can_use_cdi_by_policy(view: NodeView) -> bool:
    version, policy = operator.operator_version(view), view.shared.policy
    recent = version is not None and version >= (25, 10, 0)
    return recent and by_operator(view) and policy is not None and policy.spec.cdi.enabled is False


class ProtectDeviceAccess(PluginChange):
    id = "protect-device-access"
    title = "Declare the GPUs to the runtime, so that containers keep them"

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        if not _can_use_cdi_on_host(view):
            yield from super().guards(site)
            return
        yield guards.node_is_up(view)
        yield guards.no_gpu_fault([view])
        yield guards.nobody_else_at_work([view])
        yield guards.driver_works(view)
        yield from guards.plugin_can_be_recreated(view)

    def helps(self, site: Site) -> Iterator[Check]:
        view = site.view
        protected = device_access.plugin_protected(view) and device_access.workloads_protected(view)
        open_to_it = _can_use_cdi_by_policy(view) or not (protected or plugin_of(view)[0].flag("pass-device-specs"))
        why = "the devices are declared already" if protected else "a command-line flag overrides the variable"
        yield guards.require("Setting has an effect", open_to_it, why)
        yield guards.driver_works(view)

    def setting(self, site: Site) -> Setting:
        view = site.view
        later = "Only containers that start afterwards are protected."
        if _can_use_cdi_by_policy(view):
            return Setting("Enable CDI", [Edit(("spec", "cdi", "enabled"), True)], {}, [later])
        edits, notes = [set_variable(view, "PASS_DEVICE_SPECS", "true")], [later]
        if not plugin_of(view)[0].privileged:
            context = (*container_path(view), "securityContext")
            edits += [Edit((*context, "privileged"), True), Edit((*context, "allowPrivilegeEscalation"), True)]
            notes.insert(0, "This grants privilege: the plugin's container becomes privileged on every node.")
        return Setting("Pass device specs from a privileged plugin", edits, {"compatWithCPUManager": True}, notes)

    def draft(self, site: Site) -> Draft:
        view, path = site.view, site.view.toolkit.config_path
        if not _can_use_cdi_on_host(view):
            return super().draft(site)
        write = rewrite(view, path, config_edits.with_automatic_mode(view.host.text(path)), "Inject through CDI")
        note = "From toolkit 1.18, `auto` declares the devices through CDI. Running containers stay unprotected."
        return Draft([write, *recreate(view, view.pod(Role.PLUGIN))], [note])

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        # The toolkit's mode reaches new containers only, and the plugin is better off as it is.
        return Draft(restores) if any(step.on_host for step in attempted) else super().undo(site, restores, attempted)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if not (device_access.plugin_protected(view) and device_access.workloads_protected(view)):
            return "the plugin does not declare its devices yet"
        return proofs.gpus_back(view, plan)


def _under_wrapper(view: NodeView) -> list[Pod]:
    pods = (pod for pod in view.pods if not pod.finished and view.under_nvidia_runtime(pod))
    return sorted(pods, key=lambda pod: pod.full_name)


def _runc(view: NodeView) -> str | None:
    return view.toolkit.find_program("runc", *RUNC_OFF_PATH)


class UseRunc(Remedy):
    id = "use-runc"
    title = "Make the NVIDIA runtime call runc instead of crun"
    proof = f"the toolkit calls runc, {proofs.GPUS_BACK}"
    timeout = 300.0
    needs_host = True

    def _can_switch(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.no_gpu_fault([view])
        yield guards.budgets_allow(site.fleet.evidence, list(filter(is_evictable, _under_wrapper(view))))
        name, crictl = "Its containers can be ended", view.host.probes.get("cri-info")
        if view.engine.distribution.kubelet_unit is None:
            yield Check(name, "blocked", f"{view.engine.distribution.name} cannot stop its kubelet alone")
        elif crictl and crictl.exit == MISSING_PROGRAM:
            yield Check(name, "blocked", "crictl is not installed")
        elif view.host_seen and view.engine.runtimes is None:
            yield Check(name, "blocked", "the engine's runtimes could not be read")

    def guards(self, site: Site) -> Iterator[Check]:
        view, toolkit = site.view, site.view.toolkit
        yield guards.node_is_up(view)
        yield guards.nobody_else_at_work([view])
        if view.host_seen:
            yield guards.require("crun is in use", toolkit.crun_version, "the toolkit does not call crun")
            yield guards.require("runc is installed", _runc(view), "install runc first", _runc(view) or "")
            why = "the operator's toolkit pod rewrites it whenever it starts"
            yield guards.require("Config is the host's own", not toolkit.from_operator, why)
            yield guards.require("Config is readable", toolkit.config is not None, f"{toolkit.config_path} is not")
        yield guards.driver_works(view)
        yield from self._can_switch(site)

    def _switch(self, view: NodeView, writes: list[Step]) -> Draft:
        runtimes, kubelet = view.engine.runtimes, view.engine.distribution.kubelet_unit
        assert runtimes and kubelet
        handlers = [name for name in runtimes.handlers if runtimes.is_nvidia(name)]
        pods = _under_wrapper(view)
        start = ("systemctl", "start", kubelet)
        steps = [
            *drain(view, list(filter(is_evictable, pods)), "gputui use-runc", temporary=True),
            ArmRevert(
                title="Arm a timer that starts the kubelet if gputui dies", seconds=300, then=start, temporary=True
            ),
            ControlService(title="Stop the kubelet", action="stop", unit=kubelet, fragile=True),
            RemoveSandboxes(
                title="End the other pods under the NVIDIA runtime",
                crictl=view.engine.distribution.crictl,
                handlers=(*handlers, *[""] * runtimes.is_nvidia(runtimes.default)),
                interrupts=tuple(pod.full_name for pod in pods if not is_evictable(pod)),
                fragile=True,
            ),
            *(replace(write, fragile=True) for write in writes),
            ControlService(title="Start the kubelet", action="start", unit=kubelet),
            *recreate(view, view.pod(Role.PLUGIN)),
        ]
        note = "The NVIDIA runtime reads this list on every call, and one runtime cannot stop the other's containers."
        return Draft(steps, [note])

    def draft(self, site: Site) -> Draft:
        view, path = site.view, site.view.toolkit.config_path
        text = config_edits.with_runtime_first(
            view.host.text(path), _runc(view) or "runc", view.toolkit.low_level_runtimes
        )
        return self._switch(view, [rewrite(view, path, text, "Put runc first")])

    def harm_checks(self, site: Site, plan: Plan) -> list[Check]:
        """Resuming ends every pod under the NVIDIA runtime, also those that came after the approval."""
        approved = {pod.uid for step in plan.steps if isinstance(step, EvictPods) for pod in step.pods}
        pods = filter(is_evictable, _under_wrapper(site.view))
        new = [pod.full_name for pod in pods if pod.metadata.uid not in approved]
        checks = super().harm_checks(site, plan)
        if any(isinstance(step, RemoveSandboxes) for step in plan.steps):
            checks.append(guards.require("No new workloads", not new, f"{some(new)} came since; move them first"))
        return checks

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        writes: list[Step] = [step for step in restores if isinstance(step, WriteFile)]
        if not writes:
            return Draft(restores)
        checks = list(self._can_switch(site))
        draft = Draft([]) if any(c.state == "blocked" for c in checks) else self._switch(site.view, writes)
        draft.steps += [step for step in restores if step not in writes]
        draft.checks = checks
        return draft

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        return "the toolkit still calls crun" if view.toolkit.crun_version else proofs.gpus_back(view, plan)
