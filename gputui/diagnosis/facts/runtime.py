"""Facts about the container engine."""

from gputui.diagnosis.facts.registry import clue_if, fact
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import some
from gputui.stack.chain import troubled_workloads
from gputui.stack.configs import strings
from gputui.stack.engine import CRIO_DROP_INS, DOCKER_CONFIG, ENGINE_UNITS
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


@fact
def runs_crio(view: NodeView) -> list[Clue]:
    return clue_if(view.engine.kind == "cri-o", f"node {view.name}", "runs CRI-O")


@fact
def runtimes_seen(view: NodeView) -> list[Clue]:
    runtimes = view.engine.runtimes
    return [Clue(runtimes.source, str(runtimes))] if runtimes else []


@fact
def oci_runtime_seen(view: NodeView) -> list[Clue]:
    output = view.host.output("oci-runtime-version") or ""
    return clue_if(output, "the toolkit's low-level runtime", output.partition("\n")[0])


@fact
def nvidia_runtime_absent(view: NodeView) -> list[Clue]:
    known = [each for each in (view.engine.loaded, view.engine.on_disk) if each]
    return [] if any(each.nvidia for each in known) else [Clue(each.source, str(each)) for each in known]


@fact
def nvidia_runtime_present(view: NodeView) -> list[Clue]:
    return runtimes_seen(view) if view.engine.runtimes and view.engine.runtimes.nvidia else []


@fact
def nvidia_class_exists(view: NodeView) -> list[Clue]:
    names = [name for name, each in view.shared.runtime_classes.items() if each.handler == "nvidia"]
    return clue_if(names, "RuntimeClass", some(names))


@fact
def files_ahead_of_engine(view: NodeView) -> list[Clue]:
    disk, loaded, started = view.engine.on_disk, view.engine.loaded, view.engine.started
    if not disk or not disk.nvidia:
        return []
    # CRI-O tells its handlers but not its default, and Docker tells neither; for them, times decide.
    if loaded and (view.engine.kind != "cri-o" or not loaded.nvidia):
        behind = not loaded.nvidia or (disk.is_nvidia(disk.default) and not loaded.is_nvidia(loaded.default))
        return [Clue(disk.source, str(disk)), Clue(loaded.source, str(loaded))] if behind else []
    written = view.host.modified.get(disk.source)
    late = written and started and written > started
    return clue_if(late, disk.source, f"was written at {written}, after the engine started at {started}")


@fact
def stray_drop_in(view: NodeView) -> list[Clue]:
    paths = view.engine.stray_drop_ins if nvidia_runtime_absent(view) else []
    return [Clue(path, "defines the nvidia runtime, but the engine does not read it") for path in paths]


@fact
def engine_down(view: NodeView) -> list[Clue]:
    unknown = view.node.status.node_info.container_runtime_version.endswith("://Unknown")
    return clue_if(view.engine.is_down or unknown, f"node {view.name}", f"{view.engine.kind} is not running")


@fact
def engine_service(view: NodeView) -> list[Clue]:
    engine = view.engine
    usual = " or ".join(engine.distribution.engine_units) or ENGINE_UNITS.get(engine.kind, "the engine's service")
    return [Clue("the engine's service", engine.unit or usual)]


@fact
def engine_config(view: NodeView) -> list[Clue]:
    engine = view.engine
    usual = {"cri-o": CRIO_DROP_INS, "docker": DOCKER_CONFIG}.get(engine.kind, engine.distribution.containerd_config)
    return [
        Clue(
            "the engine's config", engine.distribution.template or (engine.on_disk.source if engine.on_disk else usual)
        )
    ]


@fact
def nvidia_binary_absent(view: NodeView) -> list[Clue]:
    runtimes = view.engine.runtimes
    binary = runtimes.handlers[runtimes.nvidia] if runtimes and runtimes.nvidia else ""
    return clue_if(binary.startswith("/") and view.host.exists(binary) is False, "the host", f"has no {binary}")


@fact
def cgroup_drivers_differ(view: NodeView) -> list[Clue]:
    kubelet = "systemd" if view.engine.systemd_cgroups else "cgroupfs"
    return clue_if(
        view.engine.cgroup_drivers_differ, "cgroup drivers", f"the kubelet's is {kubelet}, the runtime's is not"
    )


@fact
def cri_disabled(view: NodeView) -> list[Clue]:
    files = view.engine.containerd_files or {} if view.engine.kind == "containerd" else {}
    off = [
        path for path, config in files.items() if any("cri" in each for each in strings(config.get("disabled_plugins")))
    ]
    return clue_if(off, some(off), "switches the CRI plugin off")


def _needs_runtime(view: NodeView) -> bool:
    """With the envvar strategy, only the NVIDIA runtime gives a pod what the plugin has granted it."""
    return bool(view.plugin and view.plugin.is_nvidias and "cdi" not in view.plugin.list_strategy)


@fact
def workloads_outside_runtime(view: NodeView) -> list[Clue]:
    names = [pod.full_name for pod in view.gpu_pods if not pod.finished and view.under_nvidia_runtime(pod) is False]
    return clue_if(names and _needs_runtime(view), "pods that run under the default runtime", some(names))


@fact
def failing_workloads_lack_class(view: NodeView) -> list[Clue]:
    """The default runtime was not seen, but the plugin does not rely on it, and no toolkit pod sets it."""
    named = view.plugin and view.under_nvidia_runtime(view.plugin.pod) and not view.pod(Role.TOOLKIT)
    names = _failing(view, under_nvidia=None) if named else []
    return clue_if(names, "failing pods that name no RuntimeClass", some(names))


@fact
def failing_workloads_outside_runtime(view: NodeView) -> list[Clue]:
    names = _failing(view, under_nvidia=False)
    return clue_if(names, "failing pods that run under the default runtime", some(names))


def _failing(view: NodeView, under_nvidia: bool | None) -> list[str]:
    troubled = troubled_workloads(view) if _needs_runtime(view) else {}
    pods = (pod for pod in view.gpu_pods if view.under_nvidia_runtime(pod) is under_nvidia)
    return [pod.full_name for pod in pods if pod.full_name in troubled]


@fact
def stack_names_absent_class(view: NodeView) -> list[Clue]:
    """Its running pods carry on, but none can be created again."""
    pods = [pods[0] for pods in view.stack_pods.values()] if "RuntimeClass" in view.shared.listed else []
    return [
        Clue(f"DaemonSet {daemonset.full_name}", f"names the RuntimeClass {name}, which does not exist")
        for daemonset in filter(None, map(view.daemonset_of, pods))
        if (name := daemonset.spec.template.spec.runtime_class_name) and name not in view.shared.runtime_classes
    ][:1]
