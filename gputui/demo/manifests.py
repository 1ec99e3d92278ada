"""The objects of the demo's cluster."""

from gputui.demo.gpu_readings import GPU_MODEL
from gputui.demo.machine import DRIVER, Machine
from gputui.sources.cluster import Json
from gputui.stack.operator import DEPLOY

PLUGIN_IMAGE = "nvcr.io/nvidia/k8s-device-plugin"
STAGES = tuple(f"{name}-validation" for name in ("driver", "toolkit", "cuda", "plugin"))
RUNTIME_CLASS = {"kind": "RuntimeClass", "metadata": {"name": "nvidia"}, "handler": "nvidia"}
OPERANDS = ("driver", "container-toolkit", "device-plugin", "operator-validator")


def node(machine: Machine, with_operator: bool) -> Json:
    labels = {"nvidia.com/gpu.present": "true", "nvidia.com/gpu.product": GPU_MODEL.replace(" ", "-")}
    labels |= {DEPLOY + operand: "true" for operand in OPERANDS if with_operator}
    info = {"containerRuntimeVersion": machine.engine, "machineID": machine.name, "bootID": machine.name}
    info |= {"kernelVersion": "6.8.0-60-generic", "osImage": "Ubuntu 24.04.2 LTS", "kubeletVersion": "v1.32.4"}
    return {
        "kind": "Node",
        "metadata": {"name": machine.name, "labels": labels},
        "spec": {},
        "status": {"conditions": [{"type": "Ready", "status": "True"}], "nodeInfo": info},
    }


def _daemonset(namespace: str, name: str, spec: Json, **metadata: object) -> Json:
    return {
        "kind": "DaemonSet",
        "metadata": {"name": name, "namespace": namespace, **metadata},
        "spec": {"template": {"spec": spec}},
    }


def _released_by_helm(release: str, namespace: str) -> Json:
    return {
        "labels": {"app.kubernetes.io/managed-by": "Helm"},
        "annotations": {"meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": namespace},
    }


def static_plugin(version: str) -> Json:
    container = {
        "name": "nvidia-device-plugin-ctr",
        "image": f"{PLUGIN_IMAGE}:{version}",
        "securityContext": {"allowPrivilegeEscalation": False},
    }
    return _daemonset("kube-system", "nvidia-device-plugin", {"containers": [container]})


def helm_plugin(version: str) -> Json:
    container = {
        "name": "nvidia-device-plugin-ctr",
        "image": f"{PLUGIN_IMAGE}:{version}",
        "env": [{"name": "NVIDIA_DRIVER_ROOT", "value": "/"}],
        "volumeMounts": [{"name": "driver-root", "mountPath": "/driver-root"}],
    }
    spec = {"containers": [container], "volumes": [{"name": "driver-root", "hostPath": {"path": "/"}}]}
    return _daemonset("nvidia", "nvidia-device-plugin", spec, **_released_by_helm("nvdp", "nvidia"))


def cluster_policy(operator: str, plugin: str, driver: bool, toolkit: bool = False) -> Json:
    return {
        "kind": "ClusterPolicy",
        "metadata": {"name": "cluster-policy", **_released_by_helm("gpu-operator", "gpu-operator")},
        "spec": {
            "driver": {"enabled": driver, "version": DRIVER},
            "toolkit": {"enabled": toolkit},
            "devicePlugin": {"version": plugin},
            "validator": {"version": operator},
        },
    }


def operands(policy: Json) -> list[Json]:
    """The DaemonSets that the operator makes of a ClusterPolicy."""
    spec = policy["spec"]
    validator = f"nvcr.io/nvidia/cloud-native/gpu-operator-validator:{spec['validator']['version']}"
    plugin = {
        "name": "nvidia-device-plugin",
        "image": f"{PLUGIN_IMAGE}:{spec['devicePlugin']['version']}",
        "env": [{"name": "PASS_DEVICE_SPECS", "value": "true"}, *spec["devicePlugin"].get("env", [])],
        "securityContext": {"privileged": True},
    }
    driver = {"name": "nvidia-driver-ctr", "image": f"nvcr.io/nvidia/driver:{spec['driver']['version']}"}
    toolkit = {
        "name": "nvidia-container-toolkit-ctr",
        "image": "container-toolkit:v1.17.8",
        "env": spec["toolkit"].get("env", []),
    }
    config = spec["devicePlugin"].get("config", {}).get("name")
    volumes = {"device-plugin": {"volumes": [{"name": "config", "configMap": {"name": config}}]}} if config else {}
    pods = {
        "container-toolkit": (["driver-validation"], toolkit),
        "driver": (["k8s-driver-manager"], driver),
        "device-plugin": (["toolkit-validation"], plugin),
        "operator-validator": (list(STAGES), {"name": "nvidia-operator-validator", "image": validator}),
    }
    if "migManager" in spec:
        pods["mig-manager"] = (["toolkit-validation"], {"name": "nvidia-mig-manager", "image": "k8s-mig-manager:v0.14"})
    return [
        _daemonset(
            "gpu-operator",
            f"nvidia-{operand}",
            {
                "nodeSelector": {DEPLOY + (operand if operand in OPERANDS else "device-plugin"): "true"},
                "initContainers": [{"name": name, "image": validator} for name in first],
                "containers": [main],
                **volumes.get(operand, {}),
            },
            ownerReferences=[{"kind": "ClusterPolicy", "name": "cluster-policy", "controller": True}],
        )
        for operand, (first, main) in pods.items()
        if spec.get(operand.removeprefix("container-"), {}).get("enabled", True)
    ]


def workload(name: str, gpus: int, node_name: str = "", scratch: bool = False) -> Json:
    container = {"name": name, "image": f"{name}:2.4", "resources": {"limits": {"nvidia.com/gpu": str(gpus)}}}
    return {
        "kind": "Pod",
        "metadata": {
            "name": name,
            "namespace": "ml",
            "ownerReferences": [{"kind": "ReplicaSet", "name": name, "controller": True}],
        },
        "spec": {
            "nodeName": node_name,
            "containers": [container],
            "volumes": [{"name": "scratch", "emptyDir": {}}] if scratch else [],
        },
        "status": {"phase": "Pending"},
    }
