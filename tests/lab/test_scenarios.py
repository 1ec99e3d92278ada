"""The stand-ins break and heal as NVIDIA's parts do. Every fix here is made by hand."""

import json
import time

from tests.lab import configs, scenarios
from tests.lab.lab import Lab
from tests.lab.scenarios import DRIVER, STATIC_PLUGIN, VALIDATOR, WORKLOAD, wait_for_log
from tests.lab.standins.paths import TOOLKIT_CONFIG

STATIC_DAEMON_SET = ("--namespace=kube-system", "daemonset/nvidia-device-plugin-daemonset")
HELM_DAEMON_SET = ("--namespace=nvidia-device-plugin", "daemonset/nvdp-nvidia-device-plugin")

READ_GPUS = """
import pynvml as n
n.nvmlInit()
print(n.nvmlSystemGetDriverVersion(), n.nvmlSystemGetCudaDriverVersion())
for index in range(n.nvmlDeviceGetCount()):
    gpu = n.nvmlDeviceGetHandleByIndex(index)
    try:
        print(n.nvmlDeviceGetPciInfo(gpu).busId, n.nvmlDeviceGetMemoryInfo(gpu).total >> 20)
    except n.NVMLError as error:
        print(error)
"""


def assert_recovers(lab: Lab) -> None:
    lab.wait_for_gpus(2)
    lab.run_gpu_pod()


def set_driver_enabled(lab: Lab, enabled: bool) -> None:
    patch = json.dumps({"spec": {"driver": {"enabled": enabled}}})
    lab.kubectl("patch", "clusterpolicy/cluster-policy", "--type=merge", "--patch", patch)


def test_the_node_looks_like_a_gpu_host_that_lost_a_gpu(lab: Lab) -> None:
    scenarios.xid_79(lab)
    info = lab.get("node", lab.node)["status"]["nodeInfo"]
    assert lab.read("/etc/machine-id").strip() == info["machineID"]
    assert lab.read("/proc/sys/kernel/random/boot_id").strip() == info["bootID"]
    assert "\nnvidia " in lab.read("/proc/modules")
    assert "Xid (PCI:0000:31:00): 79" in lab.run(["dmesg"]).stdout
    assert "XidCriticalError: Xid=79" in lab.logs(STATIC_PLUGIN)
    readings = lab.run(["python", "-c", READ_GPUS], check=True).stdout
    assert readings.splitlines() == ["570.133.20 12080", "00000000:17:00.0 23034", "GPU is lost"]

    lab.run(["kubectl", "cordon", "--dry-run=server", lab.node], check=True)
    assert lab.writes() == []
    lab.run(["kubectl", "delete", "pods", "-n", "kube-system", "-l", STATIC_PLUGIN], check=True)
    assert [event["verb"] for event in lab.writes()] == ["delete"]
    lab.wait_for_gpus(2)


def test_a_new_plugin_pod_regains_its_devices_but_the_workload_does_not(lab: Lab) -> None:
    scenarios.device_access_lost(lab, workload=True)
    lab.delete_pods(STATIC_PLUGIN)
    assert_recovers(lab)
    assert lab.logs(WORKLOAD).endswith("Unknown Error\n")


def test_a_stale_cdi_spec_must_be_regenerated(lab: Lab) -> None:
    scenarios.stale_cdi(lab)
    assert f"libcuda.so.{scenarios.OLD_DRIVER_VERSION}" in str(lab.pods(STATIC_PLUGIN))
    lab.write(scenarios.CDI_SPEC, lab.run(["nvidia-ctk", "cdi", "generate", "--output="]).stdout)
    lab.delete_pods(STATIC_PLUGIN)
    assert_recovers(lab)


def test_nvml_discovery_helps_with_a_driver_root_mount(lab: Lab) -> None:
    scenarios.discovery_fails(lab, driver_root_mount=True)
    lab.kubectl("set", "env", *HELM_DAEMON_SET, "DEVICE_DISCOVERY_STRATEGY=nvml")
    assert_recovers(lab)


def test_without_the_mount_only_an_older_plugin_helps(lab: Lab) -> None:
    scenarios.discovery_fails(lab, driver_root_mount=False)
    assert "Incompatible strategy detected auto" in lab.logs(STATIC_PLUGIN)
    lab.kubectl("set", "env", *STATIC_DAEMON_SET, "DEVICE_DISCOVERY_STRATEGY=nvml")
    wait_for_log(lab, STATIC_PLUGIN, "ERROR_LIBRARY_NOT_FOUND")
    lab.kubectl("set", "image", *STATIC_DAEMON_SET, "*=nvcr.io/nvidia/k8s-device-plugin:v0.17.4")
    assert_recovers(lab)


def test_a_new_default_runtime_needs_a_containerd_restart(lab: Lab) -> None:
    scenarios.runc_is_default(lab)
    lab.write(configs.CONTAINERD_CONFIG, configs.containerd(default_runtime="nvidia"))
    loaded = json.loads(lab.run(["crictl", "info"], check=True).stdout)
    assert loaded["config"]["containerd"]["defaultRuntimeName"] == "runc"
    lab.run(["systemctl", "restart", "containerd"], check=True)
    lab.delete_pods(STATIC_PLUGIN)
    assert_recovers(lab)


def test_crun_denies_devices_until_runc_comes_first(lab: Lab) -> None:
    scenarios.crun_denies_devices(lab)
    assert "Failed to initialize NVML: Unknown Error" in lab.logs(STATIC_PLUGIN)
    lab.write(TOOLKIT_CONFIG, configs.toolkit(runtimes=("runc", "crun")))
    lab.delete_pods(STATIC_PLUGIN)
    assert_recovers(lab)


def test_a_blocked_upgrade_needs_the_pod_gone_not_the_driver(lab: Lab) -> None:
    scenarios.drain_blocked_by_emptydir(lab)
    assert "Pods with local storage" in lab.logs(DRIVER, "k8s-driver-manager")
    assert lab.run(["nvidia-smi", "-L"]).returncode == 127
    set_driver_enabled(lab, False)
    lab.wait_for(lambda: not lab.pods(DRIVER), "the driver pod to go")
    time.sleep(5)
    assert lab.allocatable() == 0

    lab.delete_pods(WORKLOAD)
    set_driver_enabled(lab, True)
    assert_recovers(lab)
    assert "570.133.20" in lab.read("/proc/driver/nvidia/version")


def test_a_host_driver_works_once_the_driver_container_is_off(lab: Lab) -> None:
    scenarios.driver_conflicts_with_host(lab)
    log = lab.logs(DRIVER, "k8s-driver-manager")
    assert "driver is in use" in log
    assert "kube-system/metrics-server" in log
    lab.kubectl("label", "--overwrite", "node", lab.node, "nvidia.com/gpu.deploy.driver=false")
    scenarios.wait_until_validated(lab)
    lab.run_gpu_pod()


def test_the_validator_passes_once_the_plugin_has_the_right_driver_root(lab: Lab) -> None:
    scenarios.validator_driver_root_race(lab)
    assert '"nvidiaDriverRoot": "/run/nvidia/driver"' in lab.logs(scenarios.OPERATOR_PLUGIN)
    lab.delete_pods(scenarios.OPERATOR_PLUGIN)
    lab.delete_pods(VALIDATOR)
    scenarios.wait_until_validated(lab)
    lab.run_gpu_pod()
