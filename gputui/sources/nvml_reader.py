"""Prints one NVML reading as JSON and exits.

It runs as a process of its own: NVML can hang on a sick GPU, and an open handle blocks unloading the driver.
"""

import ctypes
import json
import sys
from typing import Any

import pynvml

_MIB = 1024 * 1024
_GPU_IS_SICK = ("ERROR_GPU_IS_LOST", "ERROR_RESET_REQUIRED", "ERROR_TIMEOUT")


def _name(error: Any) -> str:
    names = (name for name, code in vars(pynvml).items() if name.startswith("NVML_ERROR_") and code == error.value)
    return next(names, "NVML_ERROR_UNKNOWN").removeprefix("NVML_")


class _Asker:
    """Any field may be unsupported, which says nothing about the GPU's health."""

    error: str | None = None

    def __call__(self, query: str, device: object, *arguments: object) -> Any:
        try:
            return getattr(pynvml, f"nvmlDeviceGet{query}")(device, *arguments)
        except pynvml.NVMLError as error:
            if _name(error) in _GPU_IS_SICK:
                self.error = _name(error)
            return None


def _memory(ask: _Asker, device: object) -> dict[str, Any]:
    # The older call counts what the driver reserves as used, so an empty GPU would not look empty.
    memory = ask("MemoryInfo", device, pynvml.nvmlMemory_v2) or ask("MemoryInfo", device)
    return {"memory_total_mib": memory.total // _MIB, "memory_used_mib": memory.used // _MIB} if memory else {}


def _processes(ask: _Asker, device: object, instance: int | None = None) -> list[dict[str, Any]] | None:
    computing, drawing = ask("ComputeRunningProcesses", device), ask("GraphicsRunningProcesses", device)
    if computing is None:
        return None
    used = {each.pid: each.usedGpuMemory for each in (*(drawing or ()), *computing)}
    return [{"pid": pid, "memory_mib": size and size // _MIB, "instance": instance} for pid, size in used.items()]


def _mig(ask: _Asker, handle: object) -> dict[str, Any]:
    slots = range(ask("MaxMigDeviceCount", handle) or 0)
    devices, processes = [], []
    for device in filter(None, (ask("MigDeviceHandleByIndex", handle, slot) for slot in slots)):
        instance, profile = ask("GpuInstanceId", device), (ask("Name", device) or "").rpartition("MIG ")[2]
        names = {"uuid": ask("UUID", device) or "", "profile": profile, "instance": instance}
        devices.append(names | _memory(ask, device))
        processes.append(_processes(ask, device, instance))
    known = None not in processes
    return {"mig_devices": devices, "processes": [p for each in processes for p in each or ()] if known else None}


def _gpu(index: int) -> dict[str, Any]:
    try:
        handle = pynvml.nvmlDeviceGetHandleByIndex(index)
    except pynvml.NVMLError as error:
        return {"index": index, "error": _name(error)}
    ask = _Asker()
    gpu = {
        "index": index,
        "uuid": ask("UUID", handle),
        "name": ask("Name", handle),
        "temperature_c": ask("Temperature", handle, pynvml.NVML_TEMPERATURE_GPU),
        "clock_events": ask("CurrentClocksThrottleReasons", handle),
        **_memory(ask, handle),
    }
    if gpu["clock_events"] is None:
        gpu["clock_events"] = ask("CurrentClocksEventReasons", handle)  # Its name since driver 535.
    for kind in ("corrected", "uncorrected"):
        counted = getattr(pynvml, f"NVML_MEMORY_ERROR_TYPE_{kind.upper()}")
        gpu[f"ecc_{kind}"] = ask("TotalEccErrors", handle, counted, pynvml.NVML_VOLATILE_ECC)
    for field, query in (("power_w", "PowerUsage"), ("power_limit_w", "EnforcedPowerLimit")):
        if (milliwatts := ask(query, handle)) is not None:
            gpu[field] = round(milliwatts / 1000)
    if pci := ask("PciInfo", handle):
        gpu["pci_bus_id"] = pci.busId
    if rates := ask("UtilizationRates", handle):
        gpu["utilization_pct"] = rates.gpu
    video = filter(None, (ask(f"{engine}Utilization", handle) for engine in ("Encoder", "Decoder")))
    gpu["video_pct"] = max((percent for percent, _ in video), default=None)
    if rows := ask("RemappedRows", handle):
        gpu |= {"remapped_rows": rows[0] + rows[1], "remap_pending": bool(rows[2]), "remap_failed": bool(rows[3])}
    if mode := ask("MigMode", handle):
        gpu |= {"mig_enabled": bool(mode[0]), "mig_pending": bool(mode[1])}
    gpu |= _mig(ask, handle) if gpu.get("mig_enabled") else {"processes": _processes(ask, handle)}
    return gpu | {"error": ask.error}


def read(library: str | None) -> dict[str, Any]:
    try:
        if library:
            # A driver container's library is off the linker's path; once it is loaded, pynvml finds it by name.
            ctypes.CDLL(library)
        pynvml.nvmlInit()
        cuda = pynvml.nvmlSystemGetCudaDriverVersion()
        reading = {
            "driver_version": pynvml.nvmlSystemGetDriverVersion(),
            "cuda_version": f"{cuda // 1000}.{cuda % 1000 // 10}",
            "gpus": [_gpu(index) for index in range(pynvml.nvmlDeviceGetCount())],
        }
        pynvml.nvmlShutdown()
    except OSError:
        return {"error": "ERROR_LIBRARY_NOT_FOUND"}
    except pynvml.NVMLError as error:
        return {"error": _name(error)}
    return reading


if __name__ == "__main__":
    print(json.dumps(read(sys.argv[1] if sys.argv[1:] else None)))
