"""How the container engine is changed and restarted, and the remedy that gives it the NVIDIA runtime."""

from collections.abc import Iterator

from msgspec.structs import replace

from gputui.repair import config_edits, guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate, rewrite
from gputui.repair.steps.base import Step
from gputui.repair.steps.files import WriteFile
from gputui.repair.steps.services import ArmRevert, ControlService, RunCheck
from gputui.stack.configs import dig, read_json, read_toml
from gputui.stack.engine import CRIO_DROP_INS, DOCKER_CONFIG, Runtimes, cri_section
from gputui.stack.node import NodeView
from gputui.stack.roles import Role

# Beyond the run's own deadline, so that a slow proof is not cut short by the timer.
_REVERT_MARGIN = 240


def serves(runtimes: Runtimes | None, named: str) -> bool:
    """`named` is the handler that the plugin's RuntimeClass asks for. Without one, NVIDIA's must be the default."""
    return runtimes is not None and runtimes.is_nvidia(named or runtimes.default)


def _with_runtime(view: NodeView, named: str) -> tuple[str, str] | None:
    engine, distribution, disk = view.engine, view.engine.distribution, view.engine.on_disk
    assert disk
    if serves(disk, named):
        return None
    handler = named or disk.nvidia or "nvidia"
    binary = None if disk.is_nvidia(handler) else view.toolkit.wrapper
    runtime = config_edits.NewRuntime(handler, binary, not named, engine.systemd_cgroups)
    if distribution.settings:
        # k3s and RKE2 find the runtime by themselves when they start.
        path = f"{distribution.settings}/99-gputui-nvidia.yaml"
        return (path, f"default-runtime: {handler}\n") if runtime.make_default else None
    if engine.kind == "docker":
        return DOCKER_CONFIG, config_edits.docker_with(view.host.text(DOCKER_CONFIG), runtime)
    if engine.kind == "cri-o":
        # Drop-ins are read in order, so ours must come after any that sets the default.
        path = max(f"{CRIO_DROP_INS}/99-nvidia.conf", disk.source if disk.source.startswith(CRIO_DROP_INS) else "")
        others = [read_toml(view.host.text(each)) for each in engine.crio_files]
        return path, config_edits.crio_with(view.host.text(path), runtime, others)
    files = engine.containerd_files or {}
    deciding = next((p for p in reversed(files) if cri_section(files[p])), distribution.containerd_config)
    path = distribution.template or deciding
    return path, config_edits.containerd_with(view.host.text(path), runtime, files, engine.version)


def _validation(view: NodeView, fragile: bool) -> list[Step]:
    """Generated configs can only be checked by the restart that generates them."""
    engine = view.engine
    if engine.distribution.generates_config or (engine.kind == "docker" and (engine.version or (0,)) < (23,)):
        return []
    argv = {
        "containerd": ("containerd", "--config", engine.distribution.containerd_config, "config", "dump"),
        "cri-o": ("crio", "config"),
        "docker": ("dockerd", "--validate", "--config-file", DOCKER_CONFIG),
    }[engine.kind]
    return [RunCheck(title="Check the configuration", argv=argv, fragile=fragile)]


def _restart(view: NodeView, unit: str) -> Step:
    live_restore = dig(read_json(view.host.text(DOCKER_CONFIG)), "live-restore") is True
    kills = (view.engine.kind == "docker" and not live_restore) or view.engine.distribution.template
    running = sorted(pod.full_name for pod in view.pods if not pod.finished)
    return ControlService(
        title=f"Restart {unit}", action="restart", unit=unit, interrupts=tuple(running if kills else ())
    )


class EngineChange(Remedy):
    """Writes one file of the engine's and restarts it, under a timer that reverts both."""

    needs_host = True
    # Starts the title of the step that writes the file.
    writes = "Edit"

    def helps(self, view: NodeView) -> Iterator[Check]:
        raise NotImplementedError

    def new_config(self, view: NodeView) -> tuple[str, str] | None:
        """The file to write, and its text. None when a restart is all that is missing."""
        raise NotImplementedError

    def in_force(self, view: NodeView) -> bool:
        raise NotImplementedError

    def guards(self, site: Site) -> Iterator[Check]:
        view, engine = site.view, site.view.engine
        yield guards.node_is_up(view)
        why = "the operator's toolkit pod configures the engine, and would overwrite this"
        yield guards.require("Config is the host's own", not view.pod(Role.TOOLKIT), why)
        if how := engine.distribution.configured_by:
            yield guards.require("Config may be edited", False, f"on {engine.distribution.name}, use {how}")
        yield guards.nobody_else_at_work([view])
        yield guards.no_gpu_fault([view])
        yield guards.driver_works(view)
        if not view.host_seen:
            return
        wrapper, template = view.toolkit.wrapper, engine.distribution.template
        yield guards.require("Toolkit is installed", wrapper, "install nvidia-container-toolkit first", wrapper or "")
        readable = engine.on_disk and (template is None or read_toml(view.host.text(template)))
        yield guards.require("Config is readable", readable, f"the {engine.kind} configuration could not be read")
        yield guards.require(
            "Engine is a service", engine.unit, f"systemd does not run {engine.kind}", engine.unit or ""
        )
        yield from self.helps(view)

    def draft(self, site: Site) -> Draft:
        view, unit = site.view, site.view.engine.unit
        assert unit
        steps: list[Step] = []
        if config := self.new_config(view):
            write = rewrite(view, *config, title=f"{self.writes} {config[0]}", fragile=True)
            seconds = int(site.request.timeout or self.timeout) + _REVERT_MARGIN
            title = f"Arm a timer that reverts this in {seconds} s unless the repair ends first"
            then = ("systemctl", "restart", unit)
            steps += [ArmRevert(title=title, seconds=seconds, files=(write,), then=then, temporary=True), write]
        steps += [*_validation(view, bool(config)), _restart(view, unit), *recreate(view, view.pod(Role.PLUGIN))]
        return Draft(steps, ["Pods cannot start or stop on this node while the engine restarts."])

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        view = site.view
        writes = [replace(step, fragile=True) for step in restores if isinstance(step, WriteFile)]
        restarts = [step.unit for step in attempted if isinstance(step, ControlService)]
        if not writes or not restarts:
            return Draft(restores)
        # The plugin is left running: an engine that is down could not recreate it.
        rest = [step for step in restores if not isinstance(step, WriteFile)]
        note = "Containers that are running keep their GPUs. New ones, the plugin's too, will not get any."
        return Draft([*writes, *_validation(view, True), _restart(view, restarts[0]), *rest], [note])

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if not self.in_force(view):
            return "the engine has not loaded the NVIDIA runtime"
        return proofs.gpus_back(view, plan) if view.plugin or view.shared.daemonsets else None


class ConfigureRuntime(EngineChange):
    id = "configure-runtime"
    title = "Set up the NVIDIA runtime in the container engine, and restart it"
    writes = "Add the NVIDIA runtime to"

    def __init__(self, handler: str | None = None) -> None:
        """`handler` stands in for that of a plugin which is not on the node yet."""
        self._handler = handler

    def _named(self, view: NodeView) -> str:
        if self._handler is not None:
            return self._handler
        return view.handler_of(view.plugin.pod) if view.plugin else ""

    def helps(self, view: NodeView) -> Iterator[Check]:
        engine, handler = view.engine, self._named(view)
        done = serves(engine.loaded, handler) and serves(engine.on_disk, handler)
        yield guards.require("Change has an effect", not done, "the running engine has the NVIDIA runtime already")
        yield guards.require("Pod asks for it", "nvidia" in handler or not handler, f"the plugin asks for {handler}")
        if custom := view.host.paths(f"{engine.distribution.containerd_config.rpartition('/')[0]}/*.tmpl"):
            plain = all('template "base"' in (view.host.text(path) or "") for path in custom)
            yield guards.require("Template is the standard one", plain, f"add the runtime to {custom[0]} by hand")

    def new_config(self, view: NodeView) -> tuple[str, str] | None:
        return _with_runtime(view, self._named(view))

    def in_force(self, view: NodeView) -> bool:
        return serves(view.engine.runtimes, self._named(view))
