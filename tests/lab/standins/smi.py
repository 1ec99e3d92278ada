"""nvidia-smi. Whatever it is asked, it answers as `nvidia-smi -L`."""

import sys
from pathlib import Path

from .kernel import GPUS
from .nvml import LIBRARY_NOT_FOUND, Nvml, NvmlError

FAILURES = {
    LIBRARY_NOT_FOUND: (12, "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system."),
    "Driver Not Loaded": (9, "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."),
}


def main(argv: list[str]) -> int:
    try:
        # Run as ROOT/usr/bin/nvidia-smi, it acts as if chrooted to ROOT.
        nvml = Nvml(Path(sys.argv[0]).absolute().parents[2])
    except NvmlError as error:
        status, message = FAILURES.get(str(error), (255, f"Failed to initialize NVML: {error}"))
        print(message)
        return status
    status = 0
    for index, device in enumerate(nvml.devices()):
        try:
            nvml.number("nvmlDeviceGetPowerUsage", device.handle)
            print(f"GPU {index}: {device.name} (UUID: {device.uuid})")
        except NvmlError:
            print(f"Unable to determine the device handle for gpu {GPUS[device.minor].slot}: Unknown Error")
            status = 255
    return status
