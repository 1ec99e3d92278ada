"""What each of the stack's containers does, given the state of its machine."""

import json
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from gputui.demo import host_files
from gputui.demo.machine import Machine
from gputui.evidence.objects import Container, Pod
from gputui.stack.cdi import Cdi
from gputui.stack.distributions import STOCK
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.operator import VALIDATIONS
from gputui.stack.pods import empty_dirs, gpu_requests, quantity
from gputui.stack.toolkit import OPERATOR_CONFIG, OPERATOR_FOLDER
from gputui.stack.versions import image_version, split_image


@dataclass
class Outcome:
    state: Literal["works", "waits", "crashes", "not created", "killed"]
    log: str = ""


@dataclass
class Surroundings:
    machine: Machine
    pod: Pod
    neighbours: list[Pod]
    now: datetime
    # For each running plugin pod, the GPUs that it offers and the driver root that it took.
    plugins: dict[str, tuple[int, str]] = field(default_factory=dict)


def klog(now: datetime, *lines: str) -> str:
    return "".join(f"{'E' if 'rror' in line else 'I'}{now:%m%d %H:%M:%S}.000000 1 main.go] {line}\n" for line in lines)


def _driver_is_usable(where: Surroundings) -> bool:
    pods = [pod for pod in where.neighbours if pod.spec.containers[0].name == "nvidia-driver-ctr"]
    return all(pod.ready for pod in pods) and (where.machine.has_host_driver or bool(pods))


def _injection_error(machine: Machine) -> str | None:
    toolkit = machine.toolkit()
    cdi = Cdi(toolkit.host, toolkit.spec_folders)
    if machine.engine.startswith("containerd") and "nvidia" not in machine.loaded.on_systemd:
        return "mount error: open failed: /sys/fs/cgroup/containerd.service/kubepods.slice/devices.allow: no such file"
    if toolkit.driver_root == CONTAINER_ROOT and not machine.has_container_driver:
        return "nvidia-container-cli: initialization error: load library failed: libnvidia-ml.so.1"
    if toolkit.mode != "cdi":
        return None
    if cdi.missing() or cdi.conflicts():
        return "failed to inject CDI devices: unresolvable CDI devices nvidia.com/gpu=all"
    gone = (path for spec in cdi.specs for path in spec.host_paths if path not in machine.files)
    return next((f"failed to fulfil mount request: open {path}: no such file or directory" for path in gone), None)


def _plugin(container: Container, where: Surroundings) -> Outcome:
    machine, toolkit, pod = where.machine, where.machine.toolkit(), where.pod
    injected = machine.loaded.is_nvidia(pod.spec.runtime_class_name or machine.loaded.default)
    if injected and (error := _injection_error(machine)):
        return Outcome("not created", f"OCI runtime create failed: {error}")
    if quantity(container.resources.limits.get("memory", "1Gi")) < machine.plugin_memory:
        return Outcome("killed")
    strategy = container.variable("DEVICE_DISCOVERY_STRATEGY") or "auto"
    root = (
        CONTAINER_ROOT if pod.spec.init_containers and f"{VALIDATIONS}/host-driver-ready" not in machine.files else "/"
    )
    config = json.dumps({"flags": {"nvidiaDriverRoot": root, "deviceDiscoveryStrategy": strategy}}, indent=2)
    start = klog(where.now, "Starting Plugins.", f"\nRunning with config:\n{config}", "Retrieving plugins.")

    linker_broken = (image_version(container.image) or (0,)) >= (0, 18) and machine.toolkit_version == "1.18.0"
    if not injected or (linker_broken and not (strategy == "nvml" and container.volume_mounts)):
        auto = ("Incompatible strategy detected auto", "error starting plugins: invalid device discovery strategy")
        nvml = ("Failed to initialize NVML: ERROR_LIBRARY_NOT_FOUND.", "error starting plugins: nvml init failed")
        return Outcome("crashes", start + klog(where.now, *(auto if strategy == "auto" else nvml)))
    crun = toolkit.low_level_runtimes[0].endswith("crun")
    if (crun or toolkit.no_cgroups) and toolkit.mode == "legacy" and not container.security_context.privileged:
        where.plugins[pod.metadata.uid] = (0, root)
        denied = ("Failed to initialize NVML: Unknown Error.", "No devices found. Waiting indefinitely.")
        return Outcome("works", start + klog(where.now, *denied))
    where.plugins[pod.metadata.uid] = (len(machine.uuids), root)
    return Outcome("works", start + klog(where.now, "Registered device plugin for 'nvidia.com/gpu' with Kubelet"))


def _driver_manager(where: Surroundings) -> Outcome:
    machine = where.machine
    blocking = [pod for pod in where.neighbours if empty_dirs(pod) and (machine.has_host_driver or gpu_requests(pod))]
    names = ", ".join(pod.full_name for pod in blocking)
    refusal = f"cannot delete Pods with local storage (use --delete-emptydir-data to override): {names}\n"
    if machine.has_host_driver:
        in_use = "Could not unload NVIDIA driver kernel modules, driver is in use\n"
        fallback = "Unable to cleanup driver modules, attempting again with node drain...\n"
        return Outcome("crashes", in_use + fallback + refusal * bool(blocking))
    if blocking:
        return Outcome("crashes", f"Draining node {machine.name} of any GPU pods...\n{refusal}")
    machine.remove_driver()
    return Outcome("works", "Successfully uninstalled nvidia driver components\n")


def _toolkit(container: Container, machine: Machine) -> Outcome:
    if (container.variable("CONTAINERD_SOCKET") or STOCK.socket) != machine.socket:
        error = "unable to dial: dial unix /runtime/sock-dir/containerd.sock: connect: no such file or directory"
        return Outcome("crashes", f"Error signaling containerd, attempt 6/6: {error}\n")
    root = CONTAINER_ROOT if machine.has_container_driver else "/"
    machine.write(OPERATOR_CONFIG, host_files.toolkit_config(cli=f'root = "{root}"'))
    if not machine.loaded.nvidia:
        for program in ("nvidia-ctk", "nvidia-container-runtime"):
            machine.write(f"{OPERATOR_FOLDER}/{program}")
        machine.write(STOCK.containerd_config, host_files.containerd_config("nvidia", OPERATOR_FOLDER))
        machine.start_engine()
    return Outcome("works", "Waiting for signal\n")


def _plugin_validation(where: Surroundings) -> Outcome:
    offers = [where.plugins[pod.metadata.uid] for pod in where.neighbours if pod.metadata.uid in where.plugins]
    if not offers:
        return Outcome("waits", "GPU resources are not yet discovered by the node, retry: 1\n")
    if offers[0][1] == CONTAINER_ROOT and not where.machine.has_container_driver:
        error = f"failed to generate spec: lstat {CONTAINER_ROOT}/dev/nvidiactl: no such file or directory"
        return Outcome("crashes", f"Error: error validating plugin installation: {error}\n")
    return Outcome("works")


def start(container: Container, where: Surroundings) -> Outcome:
    machine = where.machine
    match container.name:
        case "nvidia-device-plugin" | "nvidia-device-plugin-ctr":
            return _plugin(container, where)
        case "nvidia-container-toolkit-ctr":
            return _toolkit(container, machine)
        case "k8s-driver-manager":
            return _driver_manager(where)
        case "nvidia-driver-ctr":
            machine.install_driver(CONTAINER_ROOT, split_image(container.image)[1])
            return Outcome("works", "Done, now waiting for signal\n")
        case "driver-validation" | "toolkit-validation":
            toolkits = (
                pod for pod in where.neighbours if pod.spec.containers[0].name == "nvidia-container-toolkit-ctr"
            )
            no_runtime = container.name == "toolkit-validation" and any(toolkits) and not machine.loaded.nvidia
            if no_runtime or not _driver_is_usable(where):
                return Outcome("waits", "command failed, retrying after 5 seconds\n")
            machine.write(f"{VALIDATIONS}/{'host-' * machine.has_host_driver}driver-ready")
            machine.write(f"{VALIDATIONS}/toolkit-ready")
            return Outcome("works")
        case "plugin-validation":
            return _plugin_validation(where)
        case "nvidia-operator-validator":
            return Outcome("works", "all validations are successful\n")
    return Outcome("works", machine.run(["nvidia-smi", "-L"]).stdout if gpu_requests(where.pod) else "")
