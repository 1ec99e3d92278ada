"""The facts that playbooks name. A fact holds when it returns evidence.

No evidence may mean "false" or "not seen", so where the difference matters, each side is its own fact.
"""

import re
from collections.abc import Callable

from gputui.diagnosis.texts import TEXTS, search
from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching, some
from gputui.stack import device_access, operator
from gputui.stack.cdi import GPU_KIND
from gputui.stack.configs import read_toml, subtable
from gputui.stack.engine import cri_section
from gputui.stack.gpu_faults import Fault, gpu_faults
from gputui.stack.node import NodeView
from gputui.stack.plugin import NO_LIBRARY, REGISTERED
from gputui.stack.roles import Role
from gputui.stack.versions import dotted

Fact = Callable[[NodeView], list[Clue]]

_NO_HANDLER = re.compile(r'no runtime for "nvidia[\w-]*" is configured|failed to find runtime handler nvidia')

FACTS: dict[str, Fact] = {
    "gpu-lost": lambda view: gpu_faults(view, Fault.LOST),
    "gpu-memory-fault": lambda view: gpu_faults(view, Fault.MEMORY),
    "gpu-needs-reset": lambda view: gpu_faults(view, Fault.NEEDS_RESET),
    "gpu-faulty": gpu_faults,
    "host-gpus-work": lambda view: view.driver.working(),
    "host-driver": operator.host_driver,
    "needs-no-driver-container": operator.needs_no_driver_container,
    "library-mismatch": lambda view: view.driver.mismatch(),
    "systemd-reloaded": device_access.last_reload,
    "crun-with-legacy-hook": device_access.crun_denies,
    "plugin-root-wrong": operator.plugin_root_is_wrong,
    "cdi-spec-absent": lambda view: view.cdi.missing(),
    "cdi-specs-clash": lambda view: view.cdi.conflicts(),
    "cdi-spec-outdated": lambda view: view.cdi.outdated() if view.driver.working() else [],
}


def fact(function: Fact) -> Fact:
    FACTS[function.__name__.replace("_", "-")] = function
    return function


def _if(holds: object, source: str, text: str) -> list[Clue]:
    return [Clue(source, text)] if holds else []


@fact
def node_not_ready(view: NodeView) -> list[Clue]:
    return _if(view.ready is False, f"node {view.name}", "is not Ready")


@fact
def just_started(view: NodeView) -> list[Clue]:
    return _if(view.advancing, f"node {view.name}", "changed within the last 15 minutes")


@fact
def gpus_not_on_offer(view: NodeView) -> list[Clue]:
    offered, total = sum(view.allocatable.values()), sum(view.capacity.values())
    text = f"{offered} of {total} GPUs allocatable" if total else "advertises no GPUs"
    return _if(view.in_cluster and not view.offers_all_gpus, f"node {view.name}", text)


@fact
def offered_gpus_before(view: NodeView) -> list[Clue]:
    return _if(view.capacity, f"node {view.name}", "has advertised GPUs before")


@fact
def shows_a_gpu(view: NodeView) -> list[Clue]:
    if on_bus := view.driver.pci_gpus:
        return [Clue("PCI bus", f"NVIDIA GPUs at {some(on_bus)}")]
    return _if(view.has_gpus, f"node {view.name}", "has GPU labels or resources")


@fact
def bus_has_no_gpu(view: NodeView) -> list[Clue]:
    # A Tegra GPU is not a PCI device, and WSL hides the bus; both still answer NVML.
    return _if(view.driver.pci_gpus == [] and not view.driver.working(), "PCI bus", "no NVIDIA GPU")


@fact
def driver_not_installed(view: NodeView) -> list[Clue]:
    driver = view.driver
    unclaimed = not any(map(driver.pci_driver, driver.pci_gpus or ()))
    absent = driver.loaded is False and view.host.exists("/usr/bin/nvidia-smi") is False and unclaimed
    by_container = Role.DRIVER in view.shared.daemonsets and view.labels.get(operator.DRIVER_LABEL) != "false"
    return _if(absent and not by_container, "the host", "no nvidia module is loaded, and there is no nvidia-smi")


@fact
def no_host_driver(view: NodeView) -> list[Clue]:
    if view.driver.in_container:
        return [Clue("/run/nvidia/driver", f"holds the loaded driver, {view.driver.version}")]
    return _if(view.host.exists("/usr/bin/nvidia-smi") is False, "the host", "has no nvidia-smi of its own")


@fact
def driver_pod_ready(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.DRIVER)
    return _if(pod and pod.ready, f"pods on {view.name}", "the driver pod is Ready")


@fact
def driver_work_advancing(view: NodeView) -> list[Clue]:
    work = operator.advancing_work(view)
    return _if(work, f"node {view.name}", f"{work} is under way")


@fact
def gpus_held(view: NodeView) -> list[Clue]:
    holders = [pod.full_name for pod in view.gpu_pods if not pod.finished]
    return _if(holders, "pods that hold GPUs", some(holders))


@fact
def runs_crio(view: NodeView) -> list[Clue]:
    return _if(view.engine.kind == "cri-o", f"node {view.name}", "runs CRI-O")


@fact
def runtimes_seen(view: NodeView) -> list[Clue]:
    runtimes = view.engine.runtimes
    return [Clue(runtimes.source, str(runtimes))] if runtimes else []


@fact
def oci_runtime_seen(view: NodeView) -> list[Clue]:
    output = view.host.output("oci-runtime-version") or ""
    return _if(output, "the toolkit's low-level runtime", output.partition("\n")[0])


@fact
def nvidia_runtime_absent(view: NodeView) -> list[Clue]:
    known = [each for each in (view.engine.loaded, view.engine.on_disk) if each]
    return [] if any(each.nvidia for each in known) else [Clue(each.source, str(each)) for each in known]


@fact
def nvidia_runtime_present(view: NodeView) -> list[Clue]:
    return runtimes_seen(view) if view.engine.runtimes and view.engine.runtimes.nvidia else []


@fact
def toolkit_pod_unready(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.TOOLKIT)
    return _if(pod and (not pod.ready or view.failures(pod)), f"pods on {view.name}", "the toolkit pod is not up")


@fact
def files_ahead_of_engine(view: NodeView) -> list[Clue]:
    disk, loaded = view.engine.on_disk, view.engine.loaded
    if not disk or not loaded or not disk.nvidia:
        return []
    behind = not loaded.nvidia or (disk.is_nvidia(disk.default) and not loaded.is_nvidia(loaded.default))
    return [Clue(disk.source, str(disk)), Clue(loaded.source, str(loaded))] if behind else []


@fact
def stray_drop_in(view: NodeView) -> list[Clue]:
    read = view.engine.containerd_files
    if view.engine.kind != "containerd" or read is None or not nvidia_runtime_absent(view):
        return []
    folder = view.engine.distribution.containerd_config.rpartition("/")[0]
    configs = {p: read_toml(view.host.text(p)) for p in view.host.paths(f"{folder}/*/*.toml") if p not in read}
    return [
        Clue(path, "defines the nvidia runtime, but containerd does not import it")
        for path, config in configs.items()
        if subtable(config, "plugins", cri_section(config) or "", "containerd", "runtimes", "nvidia")
    ]


@fact
def nvidia_class_exists(view: NodeView) -> list[Clue]:
    names = [name for name, each in view.shared.runtime_classes.items() if each.handler == "nvidia"]
    return _if(names, "RuntimeClass", some(names))


@fact
def plugin_under_nvidia(view: NodeView) -> list[Clue]:
    if not view.plugin or not view.under_nvidia_runtime(view.plugin.pod):
        return []
    handler = view.handler_of(view.plugin.pod)
    return _if(handler, f"pod {view.plugin.pod.full_name}", f"runs under {handler}") or runtimes_seen(view)


@fact
def plugin_not_under_nvidia(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if not plugin or view.under_nvidia_runtime(plugin.pod) is not False:
        return []
    named = plugin.pod.spec.runtime_class_name
    return [Clue(f"pod {plugin.pod.full_name}", f"names {f'the class {named}' if named else 'no RuntimeClass'}")]


@fact
def plugin_lacks_library(view: NodeView) -> list[Clue]:
    lines = search(NO_LIBRARY, TEXTS["plugin"](view))
    # A Tegra node says "non-NVML platform" too, and works.
    return [] if view.offers_all_gpus and view.plugin and view.plugin.pod.ready else lines


@fact
def pods_miss_nvidia_runtime(view: NodeView) -> list[Clue]:
    """The plugin or a GPU pod asks for the runtime in vain, or the plugin runs without it."""
    refused = search(_NO_HANDLER, [text for name in ("plugin", "validator", "workloads") for text in TEXTS[name](view)])
    if refused and not toolkit_pod_unready(view):
        return refused[:1]
    error, placement = plugin_lacks_library(view), plugin_not_under_nvidia(view)
    return error + placement if error and placement else []


@fact
def plugin_had_gpus(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if not plugin:
        return []
    source = str(LogKey.of(plugin.pod, plugin.container.name))
    return [Clue(source, line) for line in lines_matching(REGISTERED, plugin.log or "", 1)]


@fact
def plugin_protected(view: NodeView) -> list[Clue]:
    return _if(device_access.plugin_protected(view), "the plugin", "is privileged or gets its devices by CDI")


@fact
def workloads_protected(view: NodeView) -> list[Clue]:
    return _if(device_access.workloads_protected(view), "the plugin", "declares devices to the runtime")


@fact
def workloads_cut_off(view: NodeView) -> list[Clue]:
    names = [pod.full_name for pod in device_access.cut_off_workloads(view)]
    return _if(names, "workloads that were running", some(names, 20))


@fact
def plugin_is_distroless(view: NodeView) -> list[Clue]:
    version = view.plugin.version if view.plugin else None
    return _if(version and version >= (0, 18, 0), "the plugin's image", f"version {dotted(version)}")


@fact
def toolkit_has_linker_bug(view: NodeView) -> list[Clue]:
    return _if(view.toolkit.version == (1, 18, 0), "the container toolkit", "version 1.18.0")


@fact
def driver_root_mounted(view: NodeView) -> list[Clue]:
    root = view.plugin.mounted_driver_root if view.plugin else None
    return _if(root, "the plugin's pod", f"mounts {root} as its driver root")


@fact
def toolkit_no_cgroups(view: NodeView) -> list[Clue]:
    applies = view.toolkit.no_cgroups and view.toolkit.mode == "legacy"
    return _if(applies, view.toolkit.config_path, "no-cgroups = true")


@fact
def toolkit_ignores_plugin_envvar(view: NodeView) -> list[Clue]:
    applies = view.toolkit.ignores_unprivileged_envvar and view.plugin and not view.plugin.privileged
    return _if(applies, view.toolkit.config_path, "accept-nvidia-visible-devices-envvar-when-unprivileged = false")


@fact
def runtime_reads_cdi_spec(view: NodeView) -> list[Clue]:
    toolkit, runtimes = view.toolkit, view.engine.runtimes
    reads = toolkit.mode == "cdi" and toolkit.default_kind == GPU_KIND and (not runtimes or runtimes.nvidia)
    return _if(reads, toolkit.config_path, 'mode = "cdi"')


@fact
def cdi_folders_seen(view: NodeView) -> list[Clue]:
    return _if(view.cdi.all_seen, "the host", "its CDI folders were read")


@fact
def operator_has_root_race(view: NodeView) -> list[Clue]:
    version = operator.operator_version(view)
    return _if(version and version < (23, 3, 0), "GPU Operator", dotted(version))


@fact
def operands_paused(view: NodeView) -> list[Clue]:
    return [] if operator.work_under_way(view) else operator.paused_labels(view)[:3]


@fact
def no_plugin_installed(view: NodeView) -> list[Clue]:
    shared = view.shared
    seen = view.pods_seen and "DaemonSet" in shared.listed
    providers = {Role.PLUGIN, Role.DRA_DRIVER} & {*shared.daemonsets, *view.stack_pods}
    # Bottlerocket runs the plugin as a system service.
    built_in = "Bottlerocket" in view.node.status.node_info.os_image
    absent = seen and not (providers or shared.policy or built_in or view.offers_all_gpus)
    return _if(absent, "DaemonSets in all namespaces", "none runs an NVIDIA device plugin")
