"""What a simulated machine's GPUs report."""

import math
from typing import TYPE_CHECKING

from gputui.evidence.host import Gpu, Nvml

if TYPE_CHECKING:
    from gputui.demo.machine import Machine

GPU_MODEL = "NVIDIA A100 80GB PCIe"


def read(machine: "Machine") -> Nvml:
    seconds, gpus = machine.clock.now().timestamp(), []
    for index, uuid in enumerate(machine.uuids):
        load = round(84 + 12 * math.sin(seconds / 3 + index)) if index < machine.busy_gpus else 0
        readings = (81920, 61210 if load else 0, load, 33 + load // 3, 52 + 2 * load, 0)
        gpu = Gpu(index, uuid, GPU_MODEL, f"00000000:{index + 1}7:00.0", None, *readings)
        gpus.append(Gpu(index, error="ERROR_GPU_IS_LOST") if index in machine.lost_gpus else gpu)
    return Nvml(None, machine.driver, "12.8", tuple(gpus))
