"""Remedies that change one setting of the container engine, and restart it as configure-runtime does."""

import posixpath
from collections.abc import Iterator

from gputui.repair import config_edits, guards
from gputui.repair.plan import Check
from gputui.repair.remedies.engine import EngineChange
from gputui.stack.configs import subtable
from gputui.stack.engine import CRIO_DROP_INS, cri_section
from gputui.stack.node import NodeView


def _editable(view: NodeView) -> Check:
    distribution = view.engine.distribution
    generated = distribution.generates_config
    return guards.require("Config is not generated", not generated, f"{distribution.name} writes it anew at each start")


class LoadDropIn(EngineChange):
    id = "load-drop-in"
    title = "Make the engine read the NVIDIA drop-in, and restart it"

    def helps(self, view: NodeView) -> Iterator[Check]:
        yield guards.require("A drop-in is unread", view.engine.stray_drop_ins, "the engine reads all that there are")
        yield _editable(view)

    def new_config(self, view: NodeView) -> tuple[str, str]:
        stray, main = view.engine.stray_drop_ins[0], view.engine.distribution.containerd_config
        if view.engine.kind == "cri-o":
            return f"{CRIO_DROP_INS}/{posixpath.basename(stray)}", view.host.text(stray) or ""
        # Only this file: the rest of its folder was not being read either, and may be anything.
        imports = [*view.engine.main_imports, stray]
        return main, config_edits.with_values(view.host.text(main), {("imports",): imports})

    def in_force(self, view: NodeView) -> bool:
        return bool(view.engine.runtimes and view.engine.runtimes.nvidia)


class MatchCgroupDriver(EngineChange):
    id = "match-cgroup-driver"
    title = "Give the NVIDIA runtime the kubelet's cgroup driver, and restart the engine"

    def helps(self, view: NodeView) -> Iterator[Check]:
        yield guards.require("Drivers differ", view.engine.cgroup_drivers_differ, "they are not known to")
        yield guards.require("Runtime is in the files", view.engine.on_disk and view.engine.on_disk.nvidia, "it is not")
        yield _editable(view)

    def new_config(self, view: NodeView) -> tuple[str, str]:
        files, handler = view.engine.containerd_files or {}, view.engine.on_disk and view.engine.on_disk.nvidia
        assert handler
        tables = {
            path: ("plugins", cri_section(files[path]) or "", "containerd", "runtimes", handler) for path in files
        }
        path = next(path for path in reversed(files) if subtable(files[path], *tables[path]))
        setting: tuple[str, ...] = (*tables[path], "options", "SystemdCgroup")
        return path, config_edits.with_values(view.host.text(path), {setting: bool(view.engine.systemd_cgroups)})

    def in_force(self, view: NodeView) -> bool:
        return not view.engine.cgroup_drivers_differ
