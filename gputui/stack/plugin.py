"""One device plugin pod: its version, its settings and what its log says."""

import json
import re
from functools import cached_property

from gputui.evidence.objects import DaemonSet, Pod
from gputui.stack.configs import Table, dig, strings
from gputui.stack.roles import main_container
from gputui.stack.versions import image_version

REGISTERED = re.compile(r"Registered device plugin")
WITHDRAWN = re.compile(
    r"(?i)marked unhealthy|marking (?:device \S+|it|all devices|device) (?:as )?unhealthy|will go unhealthy"
)
IDLE = re.compile(r"No devices found\. Waiting indefinitely")
CANNOT_REGISTER = re.compile(
    r"Could not register device plugin|Could not start device plugin|Could not contact Kubelet"
)


def last_session(log: str) -> str:
    """The log since the plugin last started over, which it does in place when the kubelet restarts."""
    start = max(log.rfind("Starting Plugins."), log.rfind("kubelet.sock created, restarting"), 0)
    return log[log.rfind("\n", 0, start) + 1 :]


class Plugin:
    def __init__(self, pod: Pod, daemonset: DaemonSet | None, log: str | None) -> None:
        self.pod = pod
        self.daemonset = daemonset
        self.log = log
        self.container = main_container(pod.spec)
        self.version = image_version(self.container.image)

    @property
    def is_nvidias(self) -> bool:
        """GKE runs Google's program, which has none of NVIDIA's settings or messages."""
        return self.container.name != "nvidia-gpu-device-plugin"

    @cached_property
    def session(self) -> str:
        return last_session(self.log or "")

    @cached_property
    def _logged_flags(self) -> Table:
        _, found, rest = (self.log or "").rpartition("Running with config:")
        try:
            flags = dig(json.JSONDecoder().raw_decode(rest.lstrip())[0], "flags") if found else None
        except ValueError:
            flags = None
        return flags if isinstance(flags, dict) else {}

    def flag(self, name: str) -> str | None:
        """A command-line flag, which beats the variable of the same name."""
        match = re.search(rf"--{name}(?:[= ](?!-)(\S+))?", " ".join(self.container.command + self.container.args))
        return (match[1] or "true") if match else None

    def _setting(self, variable: str, default: str, *logged: str) -> str:
        value = dig(self._logged_flags, *logged)
        if value is None:
            return self.flag(variable.lower().replace("_", "-")) or self.container.variable(variable) or default
        return ",".join(strings(value)) if isinstance(value, list) else str(value)

    @property
    def discovery(self) -> str:
        return self._setting("DEVICE_DISCOVERY_STRATEGY", "auto", "deviceDiscoveryStrategy")

    @property
    def list_strategy(self) -> str:
        return self._setting("DEVICE_LIST_STRATEGY", "envvar", "plugin", "deviceListStrategy")

    @property
    def mig_strategy(self) -> str | None:
        """None where a config file that was not seen may set it."""
        has_file = self._setting("CONFIG_FILE", "", "configFile") != ""
        return self._setting("MIG_STRATEGY", "" if has_file else "none", "migStrategy") or None

    @property
    def passes_device_specs(self) -> bool:
        return self._setting("PASS_DEVICE_SPECS", "false", "plugin", "passDeviceSpecs").lower() in ("true", "1")

    @property
    def driver_root(self) -> str:
        return self._setting("NVIDIA_DRIVER_ROOT", "/", "nvidiaDriverRoot")

    @property
    def logs_driver_root(self) -> bool:
        return "nvidiaDriverRoot" in self._logged_flags

    @property
    def privileged(self) -> bool:
        return self.container.security_context.privileged

    @property
    def declares_devices(self) -> bool:
        return self.passes_device_specs or "cdi" in self.list_strategy

    @property
    def mounted_driver_root(self) -> str | None:
        """The host folder that the plugin searches for NVML when told to use it."""
        target = self._setting("CONTAINER_DRIVER_ROOT", "/driver-root", "plugin", "containerDriverRoot")
        mounts = {m.name for m in self.container.volume_mounts if m.mount_path.rstrip("/") == target.rstrip("/")}
        return next((v.host_path.path for v in self.pod.spec.volumes if v.host_path and v.name in mounts), None)
