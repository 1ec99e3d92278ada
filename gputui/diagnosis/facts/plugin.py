"""Facts about the device plugin."""

from gputui.diagnosis.facts.registry import FACTS, clue_if, fact
from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching, some
from gputui.stack import operator, placement
from gputui.stack.distributions import BOTTLEROCKET
from gputui.stack.node import NodeView
from gputui.stack.plugin import REGISTERED, WITHDRAWN
from gputui.stack.roles import Role
from gputui.stack.versions import dotted

FACTS.update(
    {
        "plugin-root-wrong": operator.plugin_root_is_wrong,
    }
)


@fact
def plugin_not_under_nvidia(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if not plugin or view.under_nvidia_runtime(plugin.pod) is not False:
        return []
    named = plugin.pod.spec.runtime_class_name
    return [Clue(f"pod {plugin.pod.full_name}", f"names {f'the class {named}' if named else 'no RuntimeClass'}")]


@fact
def plugin_had_gpus(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if not plugin:
        return []
    source = str(LogKey.of(plugin.pod, plugin.container.name))
    return [Clue(source, line) for line in lines_matching(REGISTERED, plugin.log or "", 1)]


@fact
def plugin_is_distroless(view: NodeView) -> list[Clue]:
    version = view.plugin.version if view.plugin else None
    return clue_if(version and version >= (0, 18, 0), "the plugin's image", f"version {dotted(version)}")


@fact
def driver_root_mounted(view: NodeView) -> list[Clue]:
    root = view.plugin.mounted_driver_root if view.plugin else None
    return clue_if(root, "the plugin's pod", f"mounts {root} as its driver root")


@fact
def plugin_under_nvidia(view: NodeView) -> list[Clue]:
    if not view.plugin or not view.under_nvidia_runtime(view.plugin.pod):
        return []
    handler = (
        view.handler_of(view.plugin.pod)
        or f"the default runtime, {view.engine.runtimes and view.engine.runtimes.default}"
    )
    return [Clue(f"pod {view.plugin.pod.full_name}", f"runs under {handler}")]


@fact
def plugin_works(view: NodeView) -> list[Clue]:
    works = view.offers_all_gpus and (view.plugin is None or view.plugin.pod.ready)
    return clue_if(works, f"node {view.name}", "offers all its GPUs")


@fact
def mig_gpus_offered_whole(view: NodeView) -> list[Clue]:
    """Under the strategy none, the plugin offers a GPU in MIG mode like any other."""
    in_mig_mode, plugin = [str(gpu.index) for gpu in view.host.gpus if gpu.mig_enabled], view.plugin
    if not (in_mig_mode and plugin and plugin.is_nvidias and view.offers_all_gpus):
        return []
    gets_all = plugin.container.variable("NVIDIA_VISIBLE_DEVICES") in (None, "all", "void")
    whole = gets_all and plugin.mig_strategy == "none" and sum(view.capacity.values()) >= len(view.host.gpus)
    return clue_if(whole, "the plugin's MIG strategy", f"is none, and MIG is on for GPU {some(in_mig_mode)}")


@fact
def plugin_version(view: NodeView) -> list[Clue]:
    return [Clue("the plugin's image", dotted(view.plugin.version))] if view.plugin else []


@fact
def no_plugin_installed(view: NodeView) -> list[Clue]:
    shared = view.shared
    seen = view.pods_seen and "DaemonSet" in shared.listed
    providers = {Role.PLUGIN, Role.DRA_DRIVER} & {*shared.daemonsets, *view.stack_pods}
    absent = seen and not (providers or shared.policy or plugin_built_in(view) or view.offers_all_gpus)
    return clue_if(absent, "DaemonSets in all namespaces", "none runs an NVIDIA device plugin")


@fact
def plugin_built_in(view: NodeView) -> list[Clue]:
    built_in = view.engine.distribution is BOTTLEROCKET or "nvidia-k8s-device-plugin.service" in view.engine.units
    return clue_if(built_in, f"node {view.name}", "runs the plugin as a system service")


@fact
def two_plugins(view: NodeView) -> list[Clue]:
    pods = [p for p in view.stack_pods.get(Role.PLUGIN, []) if not (p.finished or p.metadata.deletion_timestamp)]
    owners = {(pod.metadata.namespace, pod.controller.name if pod.controller else pod.name) for pod in pods}
    names = [pod.full_name for pod in pods] + ["the system's own"] * bool(plugin_built_in(view))
    return clue_if(len(owners) + bool(plugin_built_in(view)) > 1, f"device plugins on {view.name}", some(names))


@fact
def plugin_oom_killed(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if plugin is None or not view.failures(plugin.pod):
        return []
    ended = (state.terminated for status in plugin.pod.statuses for state in (status.state, status.last_state))
    limit = plugin.container.resources.limits.get("memory", "none")
    killed = any(each and each.reason == "OOMKilled" for each in ended)
    return clue_if(killed, f"pod {plugin.pod.full_name}", f"was OOMKilled; its memory limit is {limit}")


@fact
def plugin_mounts_other_folder(view: NodeView) -> list[Clue]:
    paths = [each.host_path.path for each in view.plugin.pod.spec.volumes if each.host_path] if view.plugin else []
    odd = [
        path
        for path in paths
        if path.rstrip("/").endswith("/device-plugins") and not view.host.exists(f"{path}/kubelet.sock")
    ]
    odd = [path for path in odd if not path.startswith("/var/lib/kubelet/")]
    return clue_if(odd, "the plugin's pod", f"mounts {some(odd)}")


@fact
def plugin_registered(view: NodeView) -> list[Clue]:
    return plugin_had_gpus(view) if view.plugin and REGISTERED.search(view.plugin.session) else []


@fact
def plugin_config(view: NodeView) -> list[Clue]:
    volumes = view.plugin.pod.spec.volumes if view.plugin else ()
    namespace = view.plugin.pod.metadata.namespace if view.plugin else ""
    names = (f"{namespace}/{each.config_map.name}" for each in volumes if each.config_map)
    entry = view.labels.get("nvidia.com/device-plugin.config", "")
    for config in filter(None, map(view.shared.config_maps.get, names)):
        if entry in config.data:
            return [Clue(f"ConfigMap {config.full_name}, entry {entry}", " ".join(config.data[entry].split()))]
    return clue_if(entry, f"labels of {view.name}", f"nvidia.com/device-plugin.config={entry}")


@fact
def labels_missing(view: NodeView) -> list[Clue]:
    missing = placement.missing_labels(view)
    names = ", ".join(f"{name}={value}" for name, value in (missing or {}).items())
    return clue_if(missing is not None, f"labels that {view.name} lacks", names or "those that the plugin selects")


@fact
def taint_bars_stack(view: NodeView) -> list[Clue]:
    return [Clue(f"not tolerated by {each.full_name}", str(taint)) for each, taint in placement.barring_taints(view)]


@fact
def plugin_sees_no_fault(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    calm = plugin and plugin.log and plugin.pod.ready and not WITHDRAWN.search(plugin.session)
    return clue_if(calm, "the plugin's log", "marks no GPU unhealthy")
