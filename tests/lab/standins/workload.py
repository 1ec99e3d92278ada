"""A GPU job: it holds the driver open, and says so whenever it gains or loses its GPU."""

import time

from .nvml import Nvml, NvmlError


def main(argv: list[str]) -> str:
    try:
        nvml = Nvml()
    except NvmlError as error:
        return f"Failed to initialize NVML: {error}"
    device = nvml.device(0)
    reported = None
    while True:
        try:
            nvml.number("nvmlDeviceGetPowerUsage", device.handle)
            state = f"Working on {device.uuid}"
        except NvmlError as error:
            state = f"Failed to initialize NVML: {error}"
        if state != reported:
            print(reported := state, flush=True)
        time.sleep(0.5)
