"""What was seen on one node's host. The shapes are those of the capture format."""

import re
from datetime import datetime
from fnmatch import fnmatchcase, translate
from functools import cached_property

from msgspec import Struct

MISSING_PROGRAM = 127
TIMED_OUT = 124
# NVML's bits, under nvidia-smi's names. Its other reasons, such as being idle, hold no work back.
THROTTLES = {
    "sw_power_cap": 0x4,
    "hw_slowdown": 0x8,
    "sw_thermal_slowdown": 0x20,
    "hw_thermal_slowdown": 0x40,
    "hw_power_brake_slowdown": 0x80,
}


class Probe(Struct, frozen=True):
    argv: tuple[str, ...] = ()
    exit: int = 0
    stdout: str = ""
    stderr: str = ""

    @property
    def complaint(self) -> str:
        lines = (self.stderr.strip() or self.stdout.strip()).splitlines()
        return lines[-1] if lines else f"exit status {self.exit}"


class MigDevice(Struct, frozen=True):
    uuid: str = ""
    profile: str = ""
    # The id of its GPU instance, by which processes and dcgm-exporter name it.
    instance: int | None = None
    memory_total_mib: float | None = None
    memory_used_mib: float | None = None
    utilization_pct: float | None = None


class GpuProcess(Struct, frozen=True):
    pid: int
    memory_mib: float | None = None
    instance: int | None = None
    # The kernel's short name for it. A command line may hold secrets, and is never kept.
    name: str | None = None
    # Empty for a process outside any pod.
    pod_uid: str | None = None


class Gpu(Struct, frozen=True):
    index: int
    uuid: str | None = None
    name: str | None = None
    pci_bus_id: str | None = None
    error: str | None = None
    memory_total_mib: float | None = None
    memory_used_mib: float | None = None
    utilization_pct: float | None = None
    temperature_c: float | None = None
    power_w: float | None = None
    ecc_uncorrected: int | None = None
    remap_pending: bool | None = None
    remap_failed: bool | None = None
    mig_enabled: bool | None = None
    mig_pending: bool | None = None
    mig_devices: tuple[MigDevice, ...] = ()
    power_limit_w: float | None = None
    # NVML's mask of the reasons for which the clocks are lowered.
    clock_events: int | None = None
    # The busier of the video encoder and decoder, whose work `utilization_pct` leaves out.
    video_pct: float | None = None
    ecc_corrected: int | None = None
    remapped_rows: int | None = None
    processes: tuple[GpuProcess, ...] | None = None

    @property
    def throttling(self) -> tuple[str, ...] | None:
        if self.clock_events is None:
            return None
        return tuple(name for name, bit in THROTTLES.items() if self.clock_events & bit)


class Nvml(Struct, frozen=True):
    error: str | None = None
    driver_version: str | None = None
    cuda_version: str | None = None
    gpus: tuple[Gpu, ...] = ()


class HostEvidence(Struct, frozen=True, dict=True):
    looked_at: tuple[str, ...] = ()
    files: dict[str, str | None] = {}
    probes: dict[str, Probe] = {}
    nvml: Nvml | None = None
    modified: dict[str, datetime] = {}

    @cached_property
    def _looked_at(self) -> re.Pattern[str]:
        return re.compile("|".join(map(translate, self.looked_at)) or "(?!)")

    @property
    def gpus(self) -> tuple[Gpu, ...]:
        return self.nvml.gpus if self.nvml else ()

    def exists(self, path: str) -> bool | None:
        """None when nobody looked."""
        if path in self.files:
            return True
        return False if self._looked_at.match(path) else None

    def paths(self, pattern: str) -> list[str]:
        return sorted(path for path in self.files if fnmatchcase(path, pattern))

    def text(self, path: str) -> str | None:
        return self.files.get(path)

    def output(self, probe: str) -> str | None:
        """What a probe printed, if it ran and succeeded."""
        ran = self.probes.get(probe)
        return ran.stdout if ran and ran.exit == 0 else None


UNSEEN_HOST = HostEvidence()
