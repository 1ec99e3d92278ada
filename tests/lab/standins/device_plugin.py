"""NVIDIA's device plugin: its start-up, discovery and health checks, as the image's version does them."""

import json
import os
import signal
import time
from pathlib import Path

import grpc

from . import kernel, nvml
from .nvml import Nvml, NvmlError
from .output import go_log, klog
from .plugin_server import FOLDER, KUBELET_SOCKET, RESOURCE, SOCKET, PluginServer
from .releases import image_version

VERSION = image_version()
FAIL_ON_INIT_ERROR = os.environ.get("FAIL_ON_INIT_ERROR", "true") == "true"
PASS_DEVICE_SPECS = os.environ.get("PASS_DEVICE_SPECS") == "true"
STRATEGY = os.environ.get("DEVICE_DISCOVERY_STRATEGY", "auto") if VERSION >= (0, 16) else "auto"
LIST_STRATEGY = os.environ.get("DEVICE_LIST_STRATEGY", "envvar").split(",")
HOST_DRIVER_ROOT = os.environ.get("NVIDIA_DRIVER_ROOT", "/")
DRIVER_ROOT_MOUNT = Path(os.environ.get("CONTAINER_DRIVER_ROOT", "/driver-root"))

README = "https://github.com/NVIDIA/k8s-device-plugin"
ADVICE = [
    f"You can check the prerequisites at: {README}#prerequisites",
    f"You can learn how to set the runtime at: {README}#quick-start",
    "If this is not a GPU node, you should set up a toleration or nodeSelector to only deploy this plugin on GPU nodes",
]


class StartError(Exception):
    pass


def log(source: str, message: str, severity: str = "I") -> None:
    if VERSION >= (0, 14):
        klog(severity, source, message)
    else:
        go_log(message)


def log_config() -> None:
    flags = {
        "migStrategy": os.environ.get("MIG_STRATEGY", "none"),
        "failOnInitError": FAIL_ON_INIT_ERROR,
        "nvidiaDriverRoot": HOST_DRIVER_ROOT,
    }
    plugin = {
        "passDeviceSpecs": PASS_DEVICE_SPECS,
        "deviceListStrategy": LIST_STRATEGY,
        "deviceIDStrategy": "uuid",
    }
    if VERSION >= (0, 16):
        flags |= {"nvidiaDevRoot": HOST_DRIVER_ROOT, "deviceDiscoveryStrategy": STRATEGY}
        plugin["containerDriverRoot"] = str(DRIVER_ROOT_MOUNT)
    config = {
        "version": "v1",
        "flags": flags | {"plugin": plugin},
        "resources": {"gpus": [{"pattern": "*", "name": RESOURCE}]},
        "sharing": {"timeSlicing": {}},
    }
    log("main.go:321", "Loading configuration.")
    log("main.go:346", "Updating config with default resource matching patterns.")
    log("main.go:357", f"\nRunning with config:\n{json.dumps(config, indent=2)}")


def replicas() -> int:
    """Of the config file, only time-slicing is obeyed."""
    if not (path := os.environ.get("CONFIG_FILE")):
        return 1
    import yaml

    config = yaml.safe_load(Path(path).read_text())
    (resource,) = config["sharing"]["timeSlicing"]["resources"]
    if config["version"] != "v1" or resource["name"] != RESOURCE or resource["replicas"] < 2:
        raise StartError("unable to load config")
    return resource["replicas"]


def give_up(lines: list[str], reason: str) -> list[nvml.Device]:
    for number, line in enumerate(lines + ADVICE, 113):
        log(f"factory.go:{number}", line, "E")
    if FAIL_ON_INIT_ERROR:
        raise StartError(f"unable to create plugins: failed to construct resource managers: {reason}")
    return []


def kubelet_identity() -> tuple[int, int] | None:
    try:
        status = KUBELET_SOCKET.stat()
    except FileNotFoundError:
        return None
    return status.st_ino, status.st_mtime_ns


class Plugin:
    def __init__(self) -> None:
        self.nvml: Nvml | None = None

    def discover(self) -> list[nvml.Device]:
        if LIST_STRATEGY != ["envvar"]:
            raise StartError("the lab's plugin has only the envvar device list strategy")
        # Until 0.18.1, NVML itself searches the mounted driver root but the test for `auto` does not.
        library_found = nvml.load(DRIVER_ROOT_MOUNT if VERSION >= (0, 18, 1) else None)
        if STRATEGY == "auto" and not library_found and VERSION >= (0, 19, 1):
            log("factory.go:108", "Unsupported platform detected; defaulting to nvml", "W")
        elif STRATEGY != "nvml" and not (STRATEGY == "auto" and library_found):
            question = "If this is a GPU node, did you configure the NVIDIA Container Toolkit?"
            if VERSION < (0, 16):
                return give_up(["Incompatible platform detected", question], "platform detection failed")
            lines = [f"Incompatible strategy detected {STRATEGY}", question]
            return give_up(lines, "invalid device discovery strategy")
        try:
            self.nvml = Nvml(DRIVER_ROOT_MOUNT if VERSION >= (0, 16) else None)
        except NvmlError as error:
            question = "If this is a GPU node, did you set the docker default runtime to `nvidia`?"
            return give_up([f"Failed to initialize NVML: {error}.", question], f"nvml init failed: {error}")
        return self.nvml.devices()

    def run_until_kubelet_restarts(self) -> None:
        log("main.go:264", "Starting Plugins.")
        log_config()
        log("main.go:360", "Retrieving plugins." if VERSION >= (0, 15) else "Retreiving plugins.")
        devices = self.discover()
        if not devices:
            log("main.go:381", "No devices found. Waiting indefinitely.")
            signal.pause()
        kubelet = kubelet_identity()
        server = PluginServer(devices, Path(HOST_DRIVER_ROOT) if PASS_DEVICE_SPECS else None, replicas())
        log("server.go:197", f"Starting GRPC server for '{RESOURCE}'")
        server.start()
        try:
            log("server.go:141", f"Starting to serve '{RESOURCE}' on {SOCKET}")
            server.register()
            log("server.go:148", f"Registered device plugin for '{RESOURCE}' with Kubelet")
            self.check_health(server, kubelet)
            log("main.go:289", f"inotify: {KUBELET_SOCKET} created, restarting.")
        except grpc.RpcError as error:
            log("server.go:145", f"Could not register device plugin: {error.details()}", "E")
            time.sleep(1)
        finally:
            log("main.go:392", "Stopping plugins.")
            log("server.go:166", f"Stopping to serve '{RESOURCE}' on {SOCKET}")
            server.stop()

    def check_health(self, server: PluginServer, kubelet: tuple[int, int] | None) -> None:
        def mark(uuid: str, why: str) -> None:
            log("health.go:126", why)
            log("server.go:245", f"'{RESOURCE}' device marked unhealthy: {uuid}")
            server.mark_unhealthy(uuid)

        if VERSION >= (0, 18):
            ignored = " ".join(f"{xid}:true" for xid in (13, 31, 43, 45, 68, 109))
            log("health.go:64", f"Ignoring the following XIDs for health checks: map[{ignored}]")
        for uuid, device in server.devices.items():
            try:
                self.nvml.call("nvmlDeviceRegisterEvents", device.handle, 0, None)
            except NvmlError as error:
                mark(uuid, f"Marking device {uuid} as unhealthy: {error}")
        with kernel.XID_EVENTS.open() as events:
            # Only events from now on: this is how a restart forgets real Xids.
            events.seek(0, os.SEEK_END)
            while kubelet_identity() in (kubelet, None):
                for uuid, xid in map(str.split, events.readlines()):
                    mark(uuid, f"XidCriticalError: Xid={xid} on Device={uuid}; marking device as unhealthy.")
                time.sleep(0.2)


def main(argv: list[str]) -> int:
    if VERSION >= (0, 17):
        log("main.go:239", f'"Starting NVIDIA Device Plugin" version="v{os.environ["IMAGE_VERSION"]}"')
    log("main.go:242", f"Starting FS watcher for {FOLDER}" if VERSION >= (0, 17) else "Starting FS watcher.")
    log("main.go:249", "Starting OS watcher.")
    plugin = Plugin()
    try:
        while True:
            plugin.run_until_kubelet_restarts()
    except StartError as error:
        log("main.go:177", f"error starting plugins: error getting plugins: {error}", "E")
        return 1
