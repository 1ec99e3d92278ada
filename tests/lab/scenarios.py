"""Each scenario takes a fresh lab, and returns once its state is visible in the cluster."""

import json
import time
from typing import Literal

from . import configs, manifests
from .lab import Lab
from .layout import DRIVER_VERSION, GPU_COUNT
from .standins import paths
from .standins.gpu_operator import NFD_LABEL

# Label selectors.
STATIC_PLUGIN = "name=nvidia-device-plugin-ds"
HELM_PLUGIN = "app.kubernetes.io/name=nvidia-device-plugin"
OPERATOR_PLUGIN = "app=nvidia-device-plugin-daemonset"
DRIVER = "app=nvidia-driver-daemonset"
VALIDATOR = "app=nvidia-operator-validator"
WORKLOAD = "app=trainer"

CDI_SPEC = "/etc/cdi/nvidia.yaml"
DUPLICATE_CDI_SPEC = "/etc/cdi/nvidia.json"
OLD_DRIVER_VERSION = "550.163.01"


def healthy(lab: Lab, workload: bool = False) -> None:
    """The static plugin 0.17.4, with toolkit 1.17.8's legacy hook as the default runtime."""
    lab.apply(manifests.static_plugin("0.17.4"))
    lab.wait_for_gpus(GPU_COUNT)
    if workload:
        start_workload(lab)


def new_node(lab: Lab) -> None:
    """A driver and the toolkit's packages, and nothing else: containerd has no NVIDIA runtime."""
    lab.write(configs.CONTAINERD_CONFIG, configs.containerd("runc", with_nvidia=False))
    lab.run(["systemctl", "restart", "containerd"], check=True)
    lab.wait_for(lambda: lab.run(["crictl", "info"]).returncode == 0, "containerd to answer")


def device_access_lost(lab: Lab, workload: bool = False) -> None:
    """A daemon-reload revokes the plugin's devices, and a kubelet restart makes it notice."""
    healthy(lab, workload)
    reload_and_restart_kubelet(lab)
    wait_for_log(lab, STATIC_PLUGIN, "as unhealthy: Unknown Error")
    lab.wait_for_gpus(0)


def xid_79(lab: Lab) -> None:
    """GPU 1 falls off the bus. Restarting the plugin advertises it again."""
    healthy(lab)
    lab.run([paths.HARDWARE, "lose-gpu", "1"], check=True)
    lab.wait_for_gpus(GPU_COUNT - 1)


def stale_cdi(lab: Lab, spec: Literal["stale", "missing", "duplicate"] = "stale") -> None:
    """The toolkit is in cdi mode, and the spec is from the previous driver, absent, or there twice."""
    lab.write(paths.TOOLKIT_CONFIG, configs.toolkit(mode="cdi"))
    generate = ["nvidia-ctk", "cdi", "generate", "--output"]
    if spec == "stale":
        lab.run([paths.HARDWARE, "install-driver", OLD_DRIVER_VERSION], check=True)
        lab.run([*generate, CDI_SPEC], check=True)
        lab.run([paths.HARDWARE, "install-driver", DRIVER_VERSION], check=True)
    elif spec == "duplicate":
        for path in (CDI_SPEC, DUPLICATE_CDI_SPEC):
            lab.run([*generate, path], check=True)
    lab.apply(manifests.static_plugin("0.17.4"))
    wait_for_back_off(lab, STATIC_PLUGIN)


def discovery_fails(lab: Lab, driver_root_mount: bool = False) -> None:
    """Plugin 0.18.0 cannot load the library that toolkit 1.18.0 injects. The mount comes with Helm."""
    lab.write(paths.TOOLKIT_VERSION, "1.18.0")
    if driver_root_mount:
        lab.apply(manifests.namespace("nvidia-device-plugin"), manifests.helm_plugin("0.18.0"))
    else:
        lab.apply(manifests.static_plugin("0.18.0"))
    wait_for_back_off(lab, HELM_PLUGIN if driver_root_mount else STATIC_PLUGIN)


def runc_is_default(lab: Lab, runtime_class: bool = True) -> None:
    """containerd has the nvidia runtime, but plugin 0.18.0 does not run under it."""
    lab.write(configs.CONTAINERD_CONFIG, configs.containerd(default_runtime="runc"))
    lab.run(["systemctl", "restart", "containerd"], check=True)
    if runtime_class:
        lab.apply(manifests.RUNTIME_CLASS)
    lab.apply(manifests.static_plugin("0.18.0"))
    wait_for_back_off(lab, STATIC_PLUGIN)


def crun_denies_devices(lab: Lab) -> None:
    """crun 1.21 is first in the toolkit's `runtimes`, so the plugin never gets its devices."""
    lab.run(["cp", paths.CRUN, "/usr/bin/crun"], check=True)
    lab.write(paths.TOOLKIT_CONFIG, configs.toolkit(runtimes=("crun", "runc")))
    lab.apply(manifests.static_plugin("0.17.4"))
    wait_for_log(lab, STATIC_PLUGIN, "No devices found. Waiting indefinitely.")


def operator_healthy(lab: Lab) -> None:
    """Operator 23.9.1 with a driver container, on a host that has no driver of its own."""
    lab.run([paths.HARDWARE, "remove-driver"], check=True)
    lab.write(paths.TOOLKIT_CONFIG, configs.toolkit(root=str(paths.CONTAINER_DRIVER_ROOT)))
    install_operator(lab, "v23.9.1", driver_enabled=True, with_workload=False)
    wait_until_validated(lab)


def drain_blocked_by_emptydir(lab: Lab, budget: bool = False, empty_dir: bool = True) -> None:
    """A driver upgrade cannot evict a GPU pod: it has an emptyDir, a disruption budget, or both."""
    operator_healthy(lab)
    if budget:
        lab.apply(manifests.workload_budget())
    start_workload(lab, empty_dir)
    upgrade = json.dumps({"spec": {"driver": {"version": DRIVER_VERSION}}})
    lab.kubectl("patch", "clusterpolicy", "cluster-policy", "--type=merge", "--patch", upgrade)
    lab.wait_for(
        lambda: DRIVER_VERSION in lab.kubectl("get", "daemonsets", "-A", "-l", DRIVER, "-o=wide"),
        "the operator to update the driver's DaemonSet",
    )
    lab.delete_pods(DRIVER)
    if empty_dir:
        wait_for_back_off(lab, DRIVER, restarts=2)
    else:
        wait_for_log(lab, DRIVER, "disruption budget", "k8s-driver-manager")
    lab.wait_for_gpus(0)


def driver_conflicts_with_host(lab: Lab) -> None:
    """Operator 1.10.1 cannot unload the host's driver, and its drain stops at a pod with an emptyDir."""
    lab.run([paths.HARDWARE, "install-driver", DRIVER_VERSION, "--display"], check=True)
    lab.apply(manifests.metrics_server())
    install_operator(lab, "v1.10.1", driver_enabled=True, with_workload=True)
    wait_for_back_off(lab, DRIVER, restarts=2)


def validator_driver_root_race(lab: Lab) -> None:
    """Operator 1.11.1 on a host driver: the plugin starts while host-driver-ready is absent."""
    install_operator(lab, "v1.11.1", driver_enabled=False, with_workload=True)
    wait_until_validated(lab)
    lab.run(["rm", paths.VALIDATIONS / "host-driver-ready"], check=True)
    lab.delete_pods(OPERATOR_PLUGIN)
    wait_for_log(lab, OPERATOR_PLUGIN, "Registered device plugin")
    lab.delete_pods(VALIDATOR)
    lab.wait_for(
        lambda: "lstat /run/nvidia/driver/dev/nvidiactl" in str(lab.pods("app=nvidia-device-plugin-validator")),
        "the validator's workload to fail",
    )


SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        healthy,
        new_node,
        device_access_lost,
        xid_79,
        stale_cdi,
        discovery_fails,
        runc_is_default,
        crun_denies_devices,
        operator_healthy,
        drain_blocked_by_emptydir,
        driver_conflicts_with_host,
        validator_driver_root_race,
    )
}


def start_workload(lab: Lab, empty_dir: bool = False) -> None:
    lab.apply(manifests.gpu_workload(empty_dir))
    wait_for_log(lab, WORKLOAD, "Working on GPU-")


def reload_and_restart_kubelet(lab: Lab) -> None:
    lab.run(["systemctl", "daemon-reload"], check=True)
    lab.run(["systemctl", "restart", "kubelet"], check=True)


def install_operator(lab: Lab, version: str, driver_enabled: bool, with_workload: bool) -> None:
    lab.kubectl("label", "node", lab.node, f"{NFD_LABEL}=true")
    lab.apply(manifests.CLUSTER_POLICY_CRD, manifests.RUNTIME_CLASS, *manifests.operator(version))
    lab.kubectl("wait", "--for=condition=Established", "crd/clusterpolicies.nvidia.com")
    lab.apply(manifests.cluster_policy(version, OLD_DRIVER_VERSION, driver_enabled, with_workload))


def wait_until_validated(lab: Lab) -> None:
    wait_for_log(lab, VALIDATOR, "all validations are successful")
    lab.wait_for_gpus(GPU_COUNT)


def wait_for_log(lab: Lab, selector: str, text: str, container: str | None = None) -> None:
    lab.wait_for(lambda: text in lab.logs(selector, container), f"{selector} to log {text!r}")


def wait_for_back_off(lab: Lab, selector: str, restarts: int = 1) -> None:
    """Returns early in the back-off that follows that many restarts: 10 s after one, 20 s after two."""

    def backing_off() -> bool:
        for pod in lab.pods(selector):
            status = pod["status"]
            for container in status.get("initContainerStatuses", []) + status.get("containerStatuses", []):
                if container["restartCount"] < restarts:
                    continue
                if container["state"].get("waiting", {}).get("reason") == "CrashLoopBackOff":
                    return True
                if "running" not in container["state"]:
                    resync(lab, pod)
        return False

    lab.wait_for(backing_off, f"{selector} to be in CrashLoopBackOff")


def resync(lab: Lab, pod: dict) -> None:
    """The kubelet reports CrashLoopBackOff only as the back-off ends, unless an edit makes it look now."""
    namespace, name = pod["metadata"]["namespace"], pod["metadata"]["name"]
    lab.kubectl("annotate", "--overwrite", "-n", namespace, "pod", name, f"lab/resync={time.time()}")
