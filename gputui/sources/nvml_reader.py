"""Prints one NVML reading as JSON and exits.

It runs as a process of its own: NVML can hang on a sick GPU, and an open handle blocks unloading the driver.
"""

import ctypes
import json
import sys
from collections.abc import Callable
from typing import Any

import pynvml

_MIB = 1024 * 1024
_GPU_IS_SICK = ("ERROR_GPU_IS_LOST", "ERROR_RESET_REQUIRED", "ERROR_TIMEOUT")


def _name(error: Any) -> str:
    names = (name for name, code in vars(pynvml).items() if name.startswith("NVML_ERROR_") and code == error.value)
    return next(names, "NVML_ERROR_UNKNOWN").removeprefix("NVML_")


def _gpu(index: int) -> dict[str, Any]:
    gpu: dict[str, Any] = {"index": index}
    try:
        handle = pynvml.nvmlDeviceGetHandleByIndex(index)
    except pynvml.NVMLError as error:
        return gpu | {"error": _name(error)}

    def ask(query: Callable[..., Any], *arguments: object, device: object = handle) -> Any:
        """Any field may be unsupported, which says nothing about the GPU's health."""
        try:
            return query(device, *arguments)
        except pynvml.NVMLError as error:
            if _name(error) in _GPU_IS_SICK:
                gpu["error"] = _name(error)
            return None

    gpu["uuid"] = ask(pynvml.nvmlDeviceGetUUID)
    gpu["name"] = ask(pynvml.nvmlDeviceGetName)
    gpu["temperature_c"] = ask(pynvml.nvmlDeviceGetTemperature, pynvml.NVML_TEMPERATURE_GPU)
    gpu["ecc_uncorrected"] = ask(
        pynvml.nvmlDeviceGetTotalEccErrors, pynvml.NVML_MEMORY_ERROR_TYPE_UNCORRECTED, pynvml.NVML_VOLATILE_ECC
    )
    if pci := ask(pynvml.nvmlDeviceGetPciInfo):
        gpu["pci_bus_id"] = pci.busId
    if memory := ask(pynvml.nvmlDeviceGetMemoryInfo):
        gpu |= {"memory_total_mib": memory.total // _MIB, "memory_used_mib": memory.used // _MIB}
    if rates := ask(pynvml.nvmlDeviceGetUtilizationRates):
        gpu["utilization_pct"] = rates.gpu
    if (milliwatts := ask(pynvml.nvmlDeviceGetPowerUsage)) is not None:
        gpu["power_w"] = round(milliwatts / 1000)
    if rows := ask(pynvml.nvmlDeviceGetRemappedRows):
        gpu |= {"remap_pending": bool(rows[2]), "remap_failed": bool(rows[3])}
    if mode := ask(pynvml.nvmlDeviceGetMigMode):
        gpu |= {"mig_enabled": bool(mode[0]), "mig_pending": bool(mode[1])}
    slots = ask(pynvml.nvmlDeviceGetMaxMigDeviceCount) if gpu.get("mig_enabled") else 0
    instances = filter(None, (ask(pynvml.nvmlDeviceGetMigDeviceHandleByIndex, slot) for slot in range(slots or 0)))
    gpu["mig_devices"] = [
        {
            "uuid": ask(pynvml.nvmlDeviceGetUUID, device=instance) or "",
            "profile": (ask(pynvml.nvmlDeviceGetName, device=instance) or "").rpartition("MIG ")[2],
        }
        for instance in instances
    ]
    return gpu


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
