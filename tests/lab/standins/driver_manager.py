"""k8s-driver-manager (the shell releases): clears the node and unloads the driver before a new one loads."""

import os
import subprocess
import time

from . import driver_container, eviction, kernel, kube
from .eviction import enabled
from .operands import DEPLOY, DEPLOY_LABELS, DRIVER, PLUGIN, VALIDATOR
from .output import say
from .releases import image_version

NODE = os.environ["NODE_NAME"]
PAUSED = "paused-for-driver-upgrade"
THEIR_LABELS = "their component-specific nodeSelector labels"
CLIENTS = [VALIDATOR, PLUGIN]
EVICTS_GPU_PODS = image_version() >= (0, 5) and enabled("ENABLE_GPU_POD_EVICTION", "true")
DRAINS = enabled("ENABLE_AUTO_DRAIN", "true")


def paused(value: str) -> str:
    if value in ("", "false") or PAUSED in value:
        return value
    return PAUSED if value == "true" else f"{value}_{PAUSED}"


def resumed(value: str) -> str:
    return "true" if value == PAUSED else value.removesuffix(f"_{PAUSED}")


def set_labels(labels: dict[str, str]) -> None:
    kube.request("PATCH", kube.own_node_path(), {"metadata": {"labels": labels}})
    say(f"node/{NODE} labeled")


def set_cordon(cordoned: bool) -> None:
    kube.request("PATCH", kube.own_node_path(), {"spec": {"unschedulable": cordoned or None}})
    say(f"node/{NODE} {'cordoned' if cordoned else 'uncordoned'}")


def read_client_labels() -> dict[str, str]:
    on_node = kube.request("GET", kube.own_node_path())["metadata"]["labels"]
    labels = {DEPLOY_LABELS[client]: on_node.get(DEPLOY_LABELS[client], "") for client in CLIENTS}
    for name, value in labels.items():
        say(f"Getting current value of the '{name}' node label")
        say(f"Current value of '{name}={value}'")
    return labels


def stop_clients(labels: dict[str, str]) -> None:
    say(f"Shutting down all GPU clients on the current node by disabling {THEIR_LABELS}")
    set_labels({name: paused(value) for name, value in labels.items()})
    for client in CLIENTS:
        say(f"Waiting for the {DEPLOY_LABELS[client].removeprefix(DEPLOY)} to shutdown")
        while kube.pods_on_own_node(f"app={client}"):
            time.sleep(0.3)


def drain() -> bool:
    say(f"Draining node {NODE}...")
    set_cordon(True)
    return eviction.drain(NODE)


def free_driver() -> bool:
    if EVICTS_GPU_PODS:
        say(f"Cordoning node {NODE}...")
        set_cordon(True)
        say(f"Draining node {NODE} of any GPU pods...")
        if not eviction.evict_gpu_pods():
            say("Failed to drain node of GPU pods")
            if not DRAINS:
                say(f"Auto drain of the node {NODE} is disabled")
                say("Cannot proceed until all GPU pods are drained from the node. Exiting.")
                return False
            if not drain():
                return False
    if not kernel.loaded_version() or driver_container.unload():
        return True
    if not DRAINS:
        return False
    say("Unable to cleanup driver modules, attempting again with node drain...")
    return drain() and driver_container.unload()


def host_has_driver() -> bool:
    smi = "/host/usr/bin/nvidia-smi"
    return os.access(smi, os.X_OK) and subprocess.run([smi], capture_output=True).returncode == 0


def main(argv: list[str]) -> int:
    if image_version() >= (0, 4) and host_has_driver():
        say("NVIDIA GPU driver is already pre-installed on the node, disabling the containerized driver on the node")
        set_labels({DEPLOY_LABELS[DRIVER]: "pre-installed"})
        time.sleep(60)
        return 1
    labels = read_client_labels()
    if kernel.loaded_version():
        say("nvidia driver module is already loaded with refcount 41")
    # No `finally`: like the real one, when killed midway it strands the labels and its cordon.
    stop_clients(labels)
    freed = free_driver()
    if EVICTS_GPU_PODS or DRAINS:
        say(f"Uncordoning node {NODE}...")
        set_cordon(False)
    say(f"Rescheduling all GPU clients on the current node by enabling {THEIR_LABELS}")
    set_labels({name: resumed(value) for name, value in labels.items()})
    return 0 if freed else 1
