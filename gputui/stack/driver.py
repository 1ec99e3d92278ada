"""The GPUs on the PCI bus, and the driver as the host shows it."""

import posixpath
import re
from functools import cached_property

from gputui.evidence.host import HostEvidence
from gputui.evidence.snapshot import Clue

CONTAINER_ROOT = "/run/nvidia/driver"
DEV_CHAR_LINK = "/dev/char/195:255"
DEV_CHAR_RULE = "/etc/udev/rules.d/71-gputui-nvidia-dev-char.rules"
FABRIC_MANAGER = "nvidia-fabricmanager.service"
_DISPLAY_CLASSES = ("0x0300", "0x0302")
_BRIDGE_CLASS = "0x0680"
_LIBRARY = re.compile(r"libnvidia-ml\.so\.(\d+\.[\d.]+)$")


class Driver:
    def __init__(self, host: HostEvidence) -> None:
        self.host = host

    def _on_bus(self, classes: tuple[str, ...]) -> list[str] | None:
        if self.host.exists("/sys/bus/pci/devices/*/vendor") is None:
            return None
        folders = map(posixpath.dirname, self.host.paths("/sys/bus/pci/devices/*/vendor"))
        return [
            posixpath.basename(folder)
            for folder in folders
            if (self.host.text(f"{folder}/vendor") or "").strip() == "0x10de"
            and (self.host.text(f"{folder}/class") or "").startswith(classes)
        ]

    @cached_property
    def pci_gpus(self) -> list[str] | None:
        """Bus addresses; None when the bus was not seen."""
        return self._on_bus(_DISPLAY_CLASSES)

    @property
    def nvswitches(self) -> list[str]:
        return self._on_bus((_BRIDGE_CLASS,)) or []

    def pci_driver(self, address: str) -> str | None:
        match = re.search(r"(?m)^DRIVER=(\S+)", self.host.text(f"/sys/bus/pci/devices/{address}/uevent") or "")
        return match[1] if match else None

    @property
    def predates_open_modules(self) -> bool:
        """The open kernel modules need Turing or later, whose device ids begin at 0x1E00."""
        events = (self.host.text(f"/sys/bus/pci/devices/{address}/uevent") or "" for address in self.pci_gpus or ())
        return any(int(each, 16) < 0x1E00 for text in events for each in re.findall(r"PCI_ID=10DE:([0-9A-F]{4})", text))

    @cached_property
    def modules(self) -> set[str] | None:
        text = self.host.text("/proc/modules")
        return None if text is None else {line.split(" ", 1)[0] for line in text.splitlines()}

    @property
    def loaded(self) -> bool | None:
        if self.host.exists("/proc/driver/nvidia/version"):
            return True
        return None if self.modules is None else "nvidia" in self.modules

    @property
    def version(self) -> str | None:
        first_line = (self.host.text("/proc/driver/nvidia/version") or "").partition("\n")[0]
        match = re.search(r"\s(\d{3}\.\d+(?:\.\d+)?)\s", first_line + " ")
        return match[1] if match else None

    def libraries(self, root: str = "") -> dict[str, str]:
        """The NVML libraries under a driver root, by version."""
        paths = self.host.paths(f"{root}/usr/lib*/libnvidia-ml.so.*")
        return {match[1]: path for path in paths if (match := _LIBRARY.search(path))}

    @property
    def in_container(self) -> bool:
        return self.version in self.libraries(CONTAINER_ROOT)

    def working(self) -> list[Clue]:
        """Proof that the GPUs answer on the host, whoever installed the driver."""
        nvml = self.host.nvml
        if nvml and any(gpu.error for gpu in nvml.gpus):
            return []
        if listed := re.findall(r"(?m)^GPU \d+:.*", self.host.output("nvidia-smi") or ""):
            return [Clue("nvidia-smi -L on the host", listed[0])]
        if nvml and nvml.gpus and not nvml.error:
            return [Clue("NVML on the host", f"driver {nvml.driver_version} serves {len(nvml.gpus)} GPU(s)")]
        return []

    def serves_nothing(self) -> list[Clue]:
        """Proof that no GPU answers. Most of NVML's errors are none, as they may be the reader's own."""
        nvml = self.host.nvml
        if nvml is None or not self.pci_gpus or self.working():
            return []
        if nvml.error == "ERROR_DRIVER_NOT_LOADED" and self.loaded is False:
            return [Clue("/proc/modules", "no nvidia module is loaded")]
        if nvml.driver_version and not (nvml.error or nvml.gpus) and "nvidia" in map(self.pci_driver, self.pci_gpus):
            return [Clue("NVML on the host", f"driver {nvml.driver_version} finds none of the GPUs on the PCI bus")]
        return []

    @property
    def is_in_doubt(self) -> bool:
        """NVML failed without saying why, which the driver or only its reader may have caused."""
        return bool(self.host.nvml and self.host.nvml.error == "ERROR_UNKNOWN" and not self.working())

    def installed_on_host(self) -> list[Clue]:
        """Proof of a driver that needs no container. Loaded modules are none, nor are left-over libraries."""
        listed = re.findall(r"(?m)^GPU \d+:.*", self.host.output("nvidia-smi") or "")
        if not listed or self.in_container:
            return []
        return [Clue("the host's own nvidia-smi -L", listed[0])]

    def mismatch(self) -> list[Clue]:
        smi, nvml = self.host.probes.get("nvidia-smi"), self.host.nvml
        clues = []
        if smi and "Driver/library version mismatch" in smi.stdout + smi.stderr:
            clues.append(Clue("nvidia-smi on the host", "Driver/library version mismatch"))
        elif nvml and nvml.error == "ERROR_LIB_RM_VERSION_MISMATCH":
            clues.append(Clue("NVML on the host", nvml.error))
        if self.in_container or not clues:
            return []
        installed = ", ".join(self.libraries()) or "another version"
        return [*clues, Clue("/proc/driver/nvidia/version", f"module {self.version}, libraries {installed}")]
