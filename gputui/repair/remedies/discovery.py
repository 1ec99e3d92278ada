"""Remedies for a plugin that cannot load NVML."""

import re
from collections.abc import Iterator

from gputui.evidence.objects import Ref
from gputui.evidence.text import some
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit, named
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Site
from gputui.repair.remedies.plugin_change import (
    POD_SPEC,
    PluginChange,
    Setting,
    by_operator,
    plugin_of,
    reached,
    set_variable,
)
from gputui.repair.steps.base import Step
from gputui.repair.steps.objects import CreateObject, DeleteCreated
from gputui.stack.node import NodeView
from gputui.stack.versions import dotted, find_version, split_image

LAST_BEFORE_DISTROLESS = "v0.17.4"


def _plugin_gets_driver(view: NodeView) -> Check:
    name, under = "Pod gets the driver", view.under_nvidia_runtime(plugin_of(view)[0].pod)
    if under is None:
        return Check(name, "not seen", "the engine's default runtime was not read")
    why = "the plugin does not run under the NVIDIA runtime; see configure-runtime or set-runtime-class"
    return guards.require(name, under, why, "it runs under the NVIDIA runtime")


class SetDiscoveryStrategy(PluginChange):
    id = "set-discovery-strategy"
    title = "Make the plugin use NVML without probing for it"
    proof = f"the plugin reports the nvml strategy, {proofs.GPUS_BACK.removeprefix('the plugin ')}"

    def _useless_because(self, site: Site) -> str | None:
        plugin = plugin_of(site.view)[0]
        if plugin.version and not (0, 16, 0) <= plugin.version <= (0, 18, 0):
            effect = "ignores it" if plugin.version < (0, 16, 0) else "searches the same places either way"
            return f"plugin {dotted(plugin.version)} {effect}"
        if plugin.flag("device-discovery-strategy"):
            return "a command-line flag overrides the variable"
        if plugin.discovery == "nvml":
            return "the strategy is nvml already"
        if "cdi" in plugin.list_strategy:
            return "with a CDI list strategy, the plugin fails before it discovers anything"
        if "Unknown Error" in plugin.session:
            return "NVML loads, and then fails with Unknown Error"
        tegra = [view.name for view in reached(site) if "tegra" in view.node.status.node_info.kernel_version]
        return f"it would break the Tegra nodes {some(tegra)}" if tegra else None

    def helps(self, site: Site) -> Iterator[Check]:
        why = self._useless_because(site)
        yield guards.require("Setting has an effect", not why, why or "")
        yield guards.driver_works(site.view)
        yield _plugin_gets_driver(site.view)

    def setting(self, site: Site) -> Setting:
        mounted = plugin_of(site.view)[0].mounted_driver_root
        return Setting(
            "Set DEVICE_DISCOVERY_STRATEGY=nvml",
            [set_variable(site.view, "DEVICE_DISCOVERY_STRATEGY", "nvml")],
            {"deviceDiscoveryStrategy": "nvml"},
            [] if mounted else ["The pod mounts no driver root, so this may only change the error."],
        )

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if view.plugin and view.plugin.discovery != "nvml":
            return f"the plugin still uses the {view.plugin.discovery} strategy"
        return proofs.gpus_back(view, plan)


def _pinned(requested: str) -> str:
    return f"v{requested}" if requested[:1].isdigit() else requested or LAST_BEFORE_DISTROLESS


class PinPluginVersion(PluginChange):
    id = "pin-plugin-version"
    title = "Run a plugin version that works here"
    proof = f"the pod runs that version, {proofs.GPUS_BACK}"
    timeout = 360.0

    def helps(self, site: Site) -> Iterator[Check]:
        name, plugin, requested = ("Version is known to work", plugin_of(site.view)[0], site.request.plugin_version)
        tag = _pinned(requested)
        if not re.fullmatch(r"\w[\w.-]{0,127}", tag, re.ASCII) or not find_version(tag):
            yield Check(name, "blocked", f"{requested!r} is not a version tag such as {LAST_BEFORE_DISTROLESS}")
        elif tag == split_image(plugin.container.image)[1]:
            yield Check(name, "blocked", f"the plugin runs {tag} already; name another with --plugin-version")
        elif requested:
            yield Check(name, "not seen", f"{tag} is your choice")
        else:
            why = f"none is known to be better than {dotted(plugin.version)}; name one with --plugin-version"
            distroless = plugin.version and plugin.version >= (0, 18, 0)
            yield guards.require(name, distroless, why, f"{tag} is the last before the distroless image")
        yield guards.driver_works(site.view)
        yield _plugin_gets_driver(site.view)

    def setting(self, site: Site) -> Setting:
        plugin, daemonset = plugin_of(site.view)
        tag, spec = _pinned(site.request.plugin_version), daemonset.spec.template.spec
        repository = split_image(plugin.container.image)[0]
        edits = [
            Edit((*POD_SPEC, field, named(container.name), "image"), f"{repository}:{tag}")
            for field, containers in (("initContainers", spec.init_containers), ("containers", spec.containers))
            for container in containers
            if split_image(container.image)[0] == repository
        ]
        if by_operator(site.view):
            edits = [Edit(("spec", "devicePlugin", "version"), tag)]
        note = f"Each node must be able to pull {repository}:{tag}."
        return Setting(f"Set the plugin's image to {tag}", edits, {"image": {"tag": tag}}, [note])

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        tag = _pinned(plan.request.plugin_version)
        if view.plugin and split_image(view.plugin.container.image)[1] != tag:
            return f"the plugin does not run {tag} yet"
        return proofs.gpus_back(view, plan)


def _handler(view: NodeView) -> str:
    runtimes = view.engine.runtimes
    return (runtimes.nvidia if runtimes else None) or "nvidia"


def _class_name(view: NodeView) -> str:
    classes = view.shared.runtime_classes
    return next((name for name in sorted(classes) if classes[name].handler == _handler(view)), "nvidia")


def class_for_runtime(view: NodeView, name: str = "") -> tuple[str, list[Step]]:
    """The name of the NVIDIA runtime's RuntimeClass, and the step that creates it if it is missing."""
    name = name or _class_name(view)
    create = CreateObject(
        title=f"Create RuntimeClass {name}", ref=Ref("RuntimeClass", name), fields={"handler": _handler(view)}
    )
    return name, [] if name in view.shared.runtime_classes else [create]


def sparing_used_classes(site: Site, restores: list[Step]) -> Draft:
    used = {pod.spec.runtime_class_name for view in site.fleet.nodes.values() for pod in view.gpu_pods}
    refs = {Ref("RuntimeClass", name) for name in used}
    kept = [step for step in restores if isinstance(step, DeleteCreated) and step.ref in refs]
    notes = [f"{step.ref} stays, because workloads name it now." for step in kept]
    return Draft([step for step in restores if step not in kept], notes)


class SetRuntimeClass(PluginChange):
    id = "set-runtime-class"
    title = "Run the plugin under the NVIDIA runtime, through a RuntimeClass"

    def helps(self, site: Site) -> Iterator[Check]:
        view, name = site.view, "Engine has the runtime"
        pod, taken = plugin_of(view)[0].pod, view.shared.runtime_classes.get(_class_name(view))
        yield guards.require("Setting is ours to make", not by_operator(view), "the GPU Operator sets the class")
        already = view.under_nvidia_runtime(pod) or pod.spec.runtime_class_name == _class_name(view)
        yield guards.require("Setting has an effect", not already, "the plugin asks for that runtime already")
        if taken and taken.handler != _handler(view):
            yield Check(name, "blocked", f"RuntimeClass {taken.name} names the handler {taken.handler}")
        seen = {each.name: each.engine.runtimes for each in reached(site)}
        if lacking := [node for node, runtimes in seen.items() if runtimes and not runtimes.is_nvidia(_handler(view))]:
            yield Check(name, "blocked", f"not on {some(lacking)}; see configure-runtime")
        elif unseen := [node for node, runtimes in seen.items() if runtimes is None]:
            yield Check(name, "not seen", f"not read on {some(unseen, 3)}; without it, the plugin cannot start there")
        else:
            yield Check(name, "passed", f"handler {_handler(view)}")

    def setting(self, site: Site) -> Setting:
        name, create = class_for_runtime(site.view)
        return Setting(
            f"Set runtimeClassName to {name}",
            [Edit((*POD_SPEC, "runtimeClassName"), name)],
            {"runtimeClassName": name},
            [f"GPU workloads need `runtimeClassName: {name}` too, or they start without their GPUs."],
            create,
        )

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        spared = sparing_used_classes(site, restores)
        draft = super().undo(site, spared.steps, attempted)
        draft.notes += spared.notes
        return draft
