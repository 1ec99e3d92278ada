"""The parts of a setup run, in order. Most are other remedies, asked about the node as it will be by then."""

from collections.abc import Iterator
from dataclasses import dataclass
from dataclasses import replace as replace_field

from msgspec.structs import replace

from gputui.evidence.objects import Ref
from gputui.evidence.text import some
from gputui.repair import config_edits, guards
from gputui.repair.edits import json_patch, patched
from gputui.repair.plan import Check
from gputui.repair.remedies.base import Draft, Remedy, Site, rewrite
from gputui.repair.remedies.cdi import RegenerateCdi, spec_path
from gputui.repair.remedies.discovery import class_for_runtime
from gputui.repair.remedies.host_settings import CreateDevCharLinks
from gputui.repair.remedies.scheduling import TolerateTaint, relabel
from gputui.repair.remedies.setup import manifests, sharing
from gputui.repair.remedies.setup.needs import MODE, Needs
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.objects import CreateObject
from gputui.stack import operator
from gputui.stack.cdi import REFRESH_FILES
from gputui.stack.known_issues import plugin_for

_REFRESH_UNIT = """\
[Unit]
Description=Renew the CDI spec of the NVIDIA GPUs, which names the driver's version
Before=kubelet.service {engine}

[Service]
Type=oneshot
TimeoutStartSec=120
# This loads the driver, and makes its device files.
ExecStartPre=-/usr/bin/nvidia-smi -L
ExecStart={command}
"""


@dataclass(frozen=True)
class Borrowed:
    remedy: Remedy
    site: Site


class Parts:
    def __init__(self, site: Site) -> None:
        self.site, self.view = site, site.view
        self.needs = needs = Needs(site.view, site.fleet, site.request.setup)
        self.shares = sharing.answer(needs).state == "to-do"
        settings = needs.toolkit_settings | ({MODE: needs.new_mode} if needs.new_mode else {})
        path = self.view.toolkit.config_path
        self._toolkit_text = config_edits.with_values(self.view.host.text(path), settings) if settings else None
        files = self.view.host.files | ({path: self._toolkit_text} if settings else {})
        self._configured = replace_field(site, view=replace_field(self.view, host=replace(self.view.host, files=files)))

    @property
    def consults(self) -> list[str] | None:
        return RegenerateCdi().consults(self._configured) if self.needs.wants_spec else None

    def __iter__(self) -> Iterator[Borrowed | Draft]:
        """The host comes first, so that the plugin's first container finds it ready."""
        needs = self.needs
        if needs.wants_spec:
            yield Borrowed(RegenerateCdi(), self._configured)
        if self._toolkit_text:
            yield self._toolkit(self._toolkit_text)
        if needs.wants_links:
            yield Borrowed(CreateDevCharLinks(), self.site)
        if needs.engine_change:
            yield Borrowed(needs.engine_change, self.site)
            everyone = "Any image that sets NVIDIA_VISIBLE_DEVICES sees the GPUs then, whether it asks for one or not."
            notes = [f"GPU workloads need `runtimeClassName: {self._class}`."] if needs.handler else []
            yield Draft([], notes or [f"NVIDIA's runtime is the default. {everyone} See --keep-default-runtime."])
        if needs.wants_class:
            yield Draft(class_for_runtime(self.view, self._class)[1])
        if needs.labels:
            yield Draft([relabel(self.view, needs.labels)])
        if needs.barring_taints:
            yield Borrowed(TolerateTaint(), replace_field(self.site, view=needs.labelled))
        if needs.installs:
            yield self._plugin() if needs.installs == "plugin" else self._operator()
        if self.shares:
            yield from self._sharing()

    @property
    def _class(self) -> str:
        plugin = self.needs.plugin
        return (plugin and plugin.pod.spec.runtime_class_name) or class_for_runtime(self.view)[0]

    def _toolkit(self, text: str) -> Draft:
        view, path = self.view, self.view.toolkit.config_path
        draft = Draft([rewrite(view, path, text, f"Edit {path}")])
        if self.needs.new_mode == "cdi":
            program = view.toolkit.find_program("nvidia-ctk")
            command = f"{program} cdi generate --mode=auto --output={spec_path(view)}"
            texts = (
                _REFRESH_UNIT.format(engine=view.engine.unit or "", command=command),
                f"[Unit]\nWants={REFRESH_FILES[0].rpartition('/')[2]}\n",
            )
            titles = ("Add a unit that renews the spec", "Have it run at every boot")
            draft.steps += [rewrite(view, *each) for each in zip(REFRESH_FILES, texts, titles, strict=True)]
            draft.notes.append("In cdi mode, `docker run --gpus` needs `--runtime=nvidia` too.")
        return draft

    def _other_gpu_nodes(self) -> list[str]:
        return [name for name, view in self.site.fleet.nodes.items() if view.has_gpus and name != self.view.name]

    def _plugin(self) -> Draft:
        view, needs, slices = self.view, self.needs, self.needs.choices.time_slices
        image = manifests.plugin_image(plugin_for(view.toolkit.version), needs.choices)
        fields = manifests.plugin_daemonset(view, image, self._class if needs.handler else "")
        steps: list[Step] = []
        if slices:
            fields = patched(fields, json_patch(fields, manifests.sharing_edits(manifests.PLUGIN_CONTAINER, slices)))
            steps.append(sharing.config_map(slices, manifests.PLUGIN.namespace))
        steps.append(CreateObject(title=f"Create {manifests.PLUGIN}", ref=manifests.PLUGIN, fields=fields))
        notes = ["This grants privilege: the plugin's container is privileged, so that it never loses the GPUs."]
        nodes = self.site.fleet.nodes
        if others := [
            name for name in self._other_gpu_nodes() if nodes[name].labels.get(manifests.GPU_LABEL) == "true"
        ]:
            notes.append(f"The plugin also starts on {some(others)}, for the same label. Run setup there too.")
        return Draft(steps, notes)

    def _operator(self) -> Draft:
        needs, others = self.needs, tuple(self._other_gpu_nodes())
        draft = Draft([manifests.operator_chart(self.view, self.site.fleet, needs.approach, needs.choices)])
        draft.notes.append("This grants privilege: the operator runs privileged pods on every node that has a GPU.")
        draft.notes += [
            f"With {name}.enabled=false, every GPU node of this cluster needs a {name} of its own."
            for name in ("driver", "toolkit")
            if getattr(needs.approach, name) == "host"
        ]
        if others:
            draft.losses.append(Loss("all-nodes", "The operator also takes over these GPU nodes", others))
        if needs.approach.toolkit == "container":
            draft.notes.append("The operator's toolkit pod restarts the container engine.")
            running = tuple(sorted(pod.full_name for pod in self.view.pods if not pod.finished))
            if running and self.view.engine.distribution.template:
                draft.losses.append(Loss("interrupt-workloads", "The engine's restart may kill these pods", running))
        return draft

    def _sharing(self) -> Iterator[Borrowed | Draft]:
        view, profile = self.view, self.needs.choices.mig_profile
        result = f"{view.name} will offer {sharing.outcome(self.needs)}."
        if profile:
            state = view.labels.get(operator.MIG_LABEL, "success")
            checks: list[Check] = [
                guards.require("Last MIG change has ended", state == "success", f"{operator.MIG_LABEL} is {state}"),
                sharing.gpus_are_idle(view),
            ]
            note = "The MIG manager stops the stack's pods meanwhile. In a virtual machine, it may need a reboot."
            yield Draft([relabel(view, {operator.MIG_CONFIG: f"all-{profile}"})], [result, note], checks=checks)
            return
        yield Draft([], [result, sharing.SHARED_MEMORY])
        if not self.needs.installs:
            yield Borrowed(sharing.TimeSlice(), self.site)

    @property
    def smoke_place(self) -> tuple[str, str]:
        """The image and namespace of the smoke pod. It takes the image of the plugin that runs by then."""
        plugin = self.needs.plugin
        if plugin:
            return plugin.container.image, plugin.pod.metadata.namespace
        version = self.needs.plugin_version or plugin_for(None)
        return manifests.plugin_image(version, self.needs.choices), manifests.PLUGIN.namespace


def created(steps: list[Step] | tuple[Step, ...], kind: str) -> list[Ref]:
    return [step.ref for step in steps if isinstance(step, CreateObject) and step.ref.kind == kind]
