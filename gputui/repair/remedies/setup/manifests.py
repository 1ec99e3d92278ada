"""What setup puts in a cluster that has no plugin: a DaemonSet, or the values for the GPU Operator's chart."""

import msgspec

from gputui.evidence.objects import Ref
from gputui.repair.diffs import as_yaml
from gputui.repair.edits import Edit, named
from gputui.repair.remedies.setup.approach import Approach, runs_image
from gputui.repair.setup_choices import Choices
from gputui.repair.steps.helm import InstallChart
from gputui.sources.cluster import Json
from gputui.stack import operator, placement
from gputui.stack.cdi import GPU_KIND
from gputui.stack.fleet import Fleet
from gputui.stack.known_issues import OPERATOR
from gputui.stack.node import NodeView
from gputui.stack.versions import Version, dotted

PLUGIN = Ref("DaemonSet", "nvidia-device-plugin-daemonset", "kube-system")
PLUGIN_CONTAINER = "nvidia-device-plugin-ctr"
GPU_LABEL = "nvidia.com/gpu.present"
SHARING_KEY = "config.yaml"
_SOCKETS = "/var/lib/kubelet/device-plugins"
# The parts of the operator's chart that run by default, and the repositories of their images.
_REPOSITORIES = {
    **dict.fromkeys(("operator", "validator", "driver", "devicePlugin", "gfd"), "nvcr.io/nvidia"),
    **dict.fromkeys(("toolkit", "dcgmExporter"), "nvcr.io/nvidia/k8s"),
    **dict.fromkeys(("driver.manager", "migManager", "ccManager"), "nvcr.io/nvidia/cloud-native"),
    "node-feature-discovery.image": "registry.k8s.io/nfd/node-feature-discovery",
}


def plugin_image(version: Version, choices: Choices) -> str:
    return choices.mirrored(f"nvcr.io/nvidia/k8s-device-plugin:v{dotted(version)}")


def _tolerations(view: NodeView) -> list[Json]:
    own = (placement.toleration_of(taint) for taint in placement.lasting_taints(view.node) if taint.key != GPU_KIND)
    return [{"key": GPU_KIND, "operator": "Exists"}, *msgspec.to_builtins(list(own))]


def plugin_daemonset(view: NodeView, image: str, runtime_class: str) -> Json:
    """Privileged and with device specs, so that it and its workloads keep their GPUs under any toolkit."""
    variables = {"PASS_DEVICE_SPECS": "true", "NVIDIA_VISIBLE_DEVICES": "all"}
    # Otherwise it would offer a split GPU as a whole one, which no container can use.
    variables |= {"MIG_STRATEGY": "mixed"} if any(gpu.mig_enabled for gpu in view.host.gpus) else {}
    container = {
        "name": PLUGIN_CONTAINER,
        "image": image,
        "env": [{"name": name, "value": value} for name, value in variables.items()],
        "securityContext": {"privileged": True},
        "volumeMounts": [{"name": "device-plugins", "mountPath": _SOCKETS}],
    }
    pod = {
        "nodeSelector": {GPU_LABEL: "true"},
        "tolerations": _tolerations(view),
        "priorityClassName": "system-node-critical",
        **({"runtimeClassName": runtime_class} if runtime_class else {}),
        "containers": [container],
        "volumes": [{"name": "device-plugins", "hostPath": {"path": _SOCKETS}}],
    }
    selector = {"name": "nvidia-device-plugin-ds"}
    template = {"metadata": {"labels": dict(selector)}, "spec": pod}
    return {"spec": {"selector": {"matchLabels": selector}, "template": template}}


def sharing_map(slices: int | str) -> str:
    return f"gputui-time-slices-{slices}"


def sharing_data(slices: int) -> dict[str, str]:
    sharing = {"timeSlicing": {"resources": [{"name": GPU_KIND, "replicas": slices}]}}
    return {SHARING_KEY: as_yaml({"version": "v1", "sharing": sharing})}


def sharing_edits(container: str, slices: int) -> list[Edit]:
    """They make a standalone plugin read the ConfigMap."""
    pod, name, folder = ("spec", "template", "spec"), "time-slices", "/time-slices"
    inside = (*pod, "containers", named(container))
    # With the mode that the API server would add.
    volume = {"name": name, "configMap": {"name": sharing_map(slices), "defaultMode": 0o644}}
    return [
        Edit((*inside, "env", named("CONFIG_FILE")), {"name": "CONFIG_FILE", "value": f"{folder}/{SHARING_KEY}"}),
        Edit((*inside, "volumeMounts", named(name)), {"name": name, "mountPath": folder}),
        Edit((*pod, "volumes", named(name)), volume),
    ]


def _operator_values(view: NodeView, fleet: Fleet, approach: Approach, choices: Choices) -> Json:
    flat: Json = {
        "driver.enabled": approach.driver == "container",
        "toolkit.enabled": approach.toolkit == "container",
        "psa.enabled": True,
    }
    if settings := operator.containerd_settings(view.engine.distribution):
        flat["toolkit.env"] = [{"name": name, "value": value} for name, value in settings.items()]
    if approach.toolkit == "host":
        # It is the operator's toolkit that turns CDI on in the engine. Its plugin passes device specs either way.
        flat["cdi.enabled"] = False
        if (runtimes := view.engine.on_disk) and runtimes.nvidia not in (None, "nvidia"):
            flat["operator.runtimeClass"] = runtimes.nvidia
    if runs_image(fleet, "node-feature-discovery"):
        flat["nfd.enabled"] = False
    if placement.lasting_taints(view.node):
        # A list replaces the chart's own.
        everywhere = ["daemonsets", "node-feature-discovery.worker"]
        alone = ["operator", "node-feature-discovery.master", "node-feature-discovery.gc"] * (len(fleet.nodes) == 1)
        flat |= {f"{part}.tolerations": _tolerations(view) for part in everywhere + alone}
    if choices.registry:
        flat |= {f"{part}.repository": choices.mirrored(name) for part, name in _REPOSITORIES.items()}
    if slices := choices.time_slices:
        config = {"create": True, "name": sharing_map(slices), "default": SHARING_KEY, "data": sharing_data(slices)}
        flat["devicePlugin.config"] = config
    values: Json = {}
    for path, value in flat.items():
        *parents, key = path.split(".")
        table = values
        for parent in parents:
            table = table.setdefault(parent, {})
        table[key] = value
    return values


def operator_chart(view: NodeView, fleet: Fleet, approach: Approach, choices: Choices) -> InstallChart:
    chart = (choices.chart,) if choices.chart else ("gpu-operator", "--repo=https://helm.ngc.nvidia.com/nvidia")
    version = () if choices.chart.startswith("/") else (f"--version=v{dotted(OPERATOR)}",)
    return InstallChart(
        title="Install the GPU Operator with Helm",
        release="gpu-operator",
        namespace="gpu-operator",
        chart=(*chart, *version),
        values=_operator_values(view, fleet, approach, choices),
    )
