"""The DaemonSets that the operator derives from a ClusterPolicy's spec."""

from .objects import daemon_set, env_list, host_mounts
from .paths import CONTAINER_DRIVER_ROOT, VALIDATIONS

DEPLOY = "nvidia.com/gpu.deploy."
DRIVER = "nvidia-driver-daemonset"
VALIDATOR = "nvidia-operator-validator"
PLUGIN = "nvidia-device-plugin-daemonset"
DEPLOY_LABELS = {
    DRIVER: f"{DEPLOY}driver",
    VALIDATOR: f"{DEPLOY}operator-validator",
    PLUGIN: f"{DEPLOY}device-plugin",
}

RUN_NVIDIA = {"run-nvidia": ("/run/nvidia", "/run/nvidia")}
HOST_ROOT = {"host-root": ("/", "/host")}
PLUGIN_SOCKETS = {"device-plugin": ("/var/lib/kubelet/device-plugins", "/var/lib/kubelet/device-plugins")}
NODE_NAME = {"name": "NODE_NAME", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}}
IDLE = "trap 'exit 0' TERM; sleep 2147483647 & wait"


def image(section: dict) -> str:
    return f"{section['repository']}/{section['image']}:{section['version']}"


def container(name: str, section: dict, paths: dict, env: dict[str, str] | None = None, **fields: object) -> dict:
    """A privileged container with the image of a spec's section, whose `env` overrides the operator's."""
    merged = {item["name"]: item for item in (NODE_NAME, *env_list(env or {}), *section.get("env", []))}
    return {
        "name": name,
        "image": image(section),
        "env": list(merged.values()),
        "securityContext": {"privileged": True},
        "volumeMounts": host_mounts(paths)[0],
        **fields,
    }


def before_stopping(script: str) -> dict:
    return {"preStop": {"exec": {"command": ["sh", "-c", script]}}}


def operand(name: str, paths: dict, pod: dict, labels: dict | None = None, strategy: str = "RollingUpdate") -> dict:
    labels = {"app": name, **(labels or {})}
    pod |= {
        "nodeSelector": {DEPLOY_LABELS[name]: "true"},
        "serviceAccountName": "gpu-operator",
        "volumes": host_mounts(paths)[1],
    }
    return daemon_set({"name": name, "labels": labels}, labels, pod, strategy)


def driver(spec: dict) -> dict:
    section = spec["driver"] | {"version": f"{spec['driver']['version']}-ubuntu22.04"}
    lifecycle = before_stopping(f"rm -f {VALIDATIONS}/.driver-ctr-ready")
    pod = {
        "initContainers": [container("k8s-driver-manager", section["manager"], RUN_NVIDIA | HOST_ROOT)],
        "containers": [container("nvidia-driver-ctr", section, RUN_NVIDIA, lifecycle=lifecycle)],
    }
    labels = {"app.kubernetes.io/component": "nvidia-driver"}
    return operand(DRIVER, RUN_NVIDIA | HOST_ROOT, pod, labels, "OnDelete")


def validator(spec: dict) -> dict:
    section = spec["validator"]

    def stage(component: str, paths: dict, **env: str) -> dict:
        own = section | {"env": section.get("env", []) + section.get(component, {}).get("env", [])}
        return container(f"{component}-validation", own, paths, {"COMPONENT": component, **env})

    main = container(
        VALIDATOR,
        section,
        RUN_NVIDIA,
        command=["sh", "-c", f"echo all validations are successful; {IDLE}"],
        lifecycle=before_stopping(f"rm -f {VALIDATIONS}/*-ready"),
    )
    pod = {
        "runtimeClassName": spec["operator"]["runtimeClass"],
        "initContainers": [
            stage("driver", RUN_NVIDIA | HOST_ROOT),
            stage("toolkit", RUN_NVIDIA, NVIDIA_VISIBLE_DEVICES="all"),
            stage("cuda", RUN_NVIDIA, NVIDIA_VISIBLE_DEVICES="all"),
            stage("plugin", RUN_NVIDIA, VALIDATOR_IMAGE=image(section)),
        ],
        "containers": [main],
    }
    return operand(VALIDATOR, RUN_NVIDIA | HOST_ROOT, pod)


def plugin(spec: dict) -> dict:
    wait = (
        f"trap 'exit 1' TERM; until [ -f {VALIDATIONS}/toolkit-ready ]; "
        "do echo waiting for nvidia container stack to be setup; sleep 1; done"
    )
    start = (
        f"[ -f {VALIDATIONS}/host-driver-ready ] && root=/ || root={CONTAINER_DRIVER_ROOT}; "
        "export NVIDIA_DRIVER_ROOT=$root; exec nvidia-device-plugin"
    )
    env = {
        "PASS_DEVICE_SPECS": "true",
        "FAIL_ON_INIT_ERROR": "true",
        "DEVICE_LIST_STRATEGY": "envvar",
        "NVIDIA_VISIBLE_DEVICES": "all",
        "MIG_STRATEGY": spec["mig"]["strategy"],
    }
    section, paths = spec["devicePlugin"], RUN_NVIDIA | PLUGIN_SOCKETS
    name = "nvidia-device-plugin-ctr" if spec["validator"]["version"].startswith("v1.10") else "nvidia-device-plugin"
    pod = {
        "runtimeClassName": spec["operator"]["runtimeClass"],
        "initContainers": [container("toolkit-validation", spec["validator"], RUN_NVIDIA, command=["sh", "-c", wait])],
        "containers": [container(name, section, paths, env, command=["sh", "-c", start])],
    }
    return operand(PLUGIN, paths, pod)


def wanted(spec: dict) -> dict[str, dict]:
    builders = {"driver": driver, "validator": validator, "devicePlugin": plugin}
    built = [build(spec) for section, build in builders.items() if spec[section].get("enabled", True)]
    return {item["metadata"]["name"]: item for item in built}
