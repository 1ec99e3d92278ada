"""Remedies that change a setting or a service on the host, and leave the engine running."""

from collections.abc import Iterator

from gputui.repair import config_edits, guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate, rewrite
from gputui.repair.remedies.operands import failing_operands
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.services import ControlService, RunCheck
from gputui.stack.driver import DEV_CHAR_LINK, DEV_CHAR_RULE, FABRIC_MANAGER
from gputui.stack.node import NodeView
from gputui.stack.roles import Role
from gputui.stack.toolkit_settings import wrong_settings


class CorrectToolkitConfig(Remedy):
    id = "correct-toolkit-config"
    title = "Correct the settings in the toolkit's config.toml that do not fit this node"
    needs_host = True

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        why = "the operator's toolkit pod rewrites it whenever it starts; see restart-toolkit"
        yield guards.require("Config is the host's own", not view.pod(Role.TOOLKIT), why)
        yield guards.driver_works(view)
        yield guards.no_gpu_fault([view])
        yield guards.nobody_else_at_work([view])
        if view.host_seen:
            wrong = "; ".join(each.complaint for each in wrong_settings(view))
            yield guards.require("A setting is wrong", wrong, "none is known to be", wrong)

    def draft(self, site: Site) -> Draft:
        view, path = site.view, site.view.toolkit.config_path
        text = config_edits.with_values(view.host.text(path), {each.path: each.right for each in wrong_settings(view)})
        plugin = (
            recreate(view, view.plugin.pod)
            if view.plugin and view.plugin.pod.ready and not view.offers_all_gpus
            else []
        )
        return Draft(
            [rewrite(view, path, text, f"Correct {path}"), *plugin, *failing_operands(view)],
            ["Only new containers are affected."],
        )


class StartFabricManager(Remedy):
    id = "start-fabric-manager"
    title = "Start the host's Fabric Manager"
    proof = "the service is active, and the GPUs are allocatable and stay so"
    keep_on_failure = True
    needs_host = True

    def guards(self, site: Site) -> Iterator[Check]:
        view, state = site.view, site.view.engine.units.get(FABRIC_MANAGER)
        yield guards.node_is_up(view)
        yield guards.require("Driver is the host's own", not view.pod(Role.DRIVER), "the driver container runs its own")
        yield guards.driver_works(view)
        if view.host_seen:
            yield guards.require("Service is installed", state, f"install nvidia-fabricmanager {view.driver.version}")
            yield guards.require("Service is down", state != "active", "it is running")
        yield from [guards.no_gpu_fault([view])] if failing_operands(view) else []

    def draft(self, site: Site) -> Draft:
        start = ControlService(title=f"Start {FABRIC_MANAGER}", action="start", unit=FABRIC_MANAGER)
        note = "It is not enabled for the next boot, because `systemctl enable` reloads systemd. Do that after a drain."
        return Draft([start, *failing_operands(site.view)], [note])

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        if not attempted or not site.view.engine.is_active(FABRIC_MANAGER):
            return Draft([])
        holders = tuple(sorted(pod.full_name for pod in site.view.gpu_pods if pod.ready))
        losses = (
            [Loss("interrupt-workloads", "These pods lose the links between their GPUs", holders)] if holders else []
        )
        return Draft([ControlService(title=f"Stop {FABRIC_MANAGER}", action="stop", unit=FABRIC_MANAGER)], [], losses)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        return proofs.gpus_back(view, plan) if view.engine.is_active(FABRIC_MANAGER) else "the service is not active"


def _link_command(view: NodeView) -> tuple[str, ...]:
    program = view.toolkit.find_program("nvidia-ctk") or "nvidia-ctk"
    # --create-all always fails in 1.18.0; without it, only the devices that exist are linked.
    every = () if view.toolkit.version == (1, 18, 0) else ("--create-all",)
    return (program, "system", "create-dev-char-symlinks", *every)


class CreateDevCharLinks(Remedy):
    id = "create-dev-char-links"
    title = "Link NVIDIA's devices under /dev/char, now and at every boot"
    proof = "the links exist"
    needs_host = True

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.require(
            "Driver is the host's own", not view.pod(Role.DRIVER), "the operator's validator makes them"
        )
        yield guards.driver_works(view)
        if view.host_seen:
            yield guards.require("Links are missing", view.host.exists(DEV_CHAR_LINK) is False, "they are there")
            recent = view.toolkit.version and view.toolkit.version >= (1, 12, 0)
            yield guards.require("nvidia-ctk can make them", recent, "it needs nvidia-ctk 1.12 or later")

    def draft(self, site: Site) -> Draft:
        command = _link_command(site.view)
        rule = f'ACTION=="add", DEVPATH=="/bus/pci/drivers/nvidia", RUN+="{" ".join(command)}"\n'
        steps: list[Step] = [
            rewrite(site.view, DEV_CHAR_RULE, rule, "Make the links whenever the driver loads"),
            RunCheck(title="Make the links now", argv=command),
        ]
        return Draft(steps, ["A rollback removes the rule. The links harm nothing, and go at the next reboot."])

    def repairs(self, plan: Plan) -> bool:
        return False

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        return None if view.host.exists(DEV_CHAR_LINK) else f"{DEV_CHAR_LINK} does not exist"
