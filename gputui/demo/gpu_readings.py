"""What a simulated machine's GPUs report, and who holds them."""

import json
import math
from typing import TYPE_CHECKING

from gputui.evidence.host import THROTTLES, Gpu, GpuProcess, Nvml
from gputui.evidence.objects import Pod
from gputui.sources.gpu_holders import CHECKPOINT
from gputui.stack.pods import gpu_requests

if TYPE_CHECKING:
    from gputui.demo.machine import Machine

GPU_MODEL = "NVIDIA A100 80GB PCIe"
_FIRST_PID = 48211


def allocation(machine: "Machine") -> dict[int, Pod]:
    """By GPU index."""
    pods = (pod for pod in machine.pods if not pod.finished for _ in gpu_requests(pod).elements())
    return dict(zip(range(len(machine.uuids)), pods, strict=False))


def _works_on(index: int, pod: Pod | None) -> bool:
    """The embedder asks for three GPUs and uses the first."""
    return pod is not None and pod.ready and not (pod.name.startswith("embedder") and index)


def read(machine: "Machine") -> Nvml:
    seconds, held, gpus = machine.clock.now().timestamp(), allocation(machine), []
    for index, uuid in enumerate(machine.uuids):
        load = round(76 + 22 * math.sin(seconds / 3 + index)) if _works_on(index, held.get(index)) else 0
        gpu = Gpu(
            index,
            uuid,
            GPU_MODEL,
            f"00000000:{index + 1}7:00.0",
            memory_total_mib=81920,
            memory_used_mib=61210 if load else 0,
            utilization_pct=load,
            temperature_c=33 + load // 3,
            power_w=52 + 5 * load // 2,
            power_limit_w=300,
            clock_events=THROTTLES["sw_power_cap"] if load > 95 else 0,
            ecc_corrected=0,
            ecc_uncorrected=0,
            remapped_rows=0,
            processes=(GpuProcess(_FIRST_PID + index, 61200),) if load else (),
        )
        lost = Gpu(index, pci_bus_id=gpu.pci_bus_id, error="ERROR_GPU_IS_LOST")
        gpus.append(lost if index in machine.lost_gpus else gpu)
    return Nvml(None, machine.driver, "12.8", tuple(gpus))


def holders(machine: "Machine", paths: list[str]) -> str:
    """The kubelet's checkpoint and the processes' files, as grep prints them."""
    held = allocation(machine)
    entries = [{"PodUID": pod.metadata.uid, "DeviceIDs": {"0": [machine.uuids[index]]}} for index, pod in held.items()]
    files = {CHECKPOINT: json.dumps({"Data": {"PodDeviceEntries": entries}})}
    for index, pod in held.items():
        files[f"/proc/{_FIRST_PID + index}/comm"] = "python3"
        files[f"/proc/{_FIRST_PID + index}/cgroup"] = f"0::/kubepods.slice/kubepods-pod{pod.metadata.uid}.slice"
    return "".join(f"{path}:{files[path]}\n" for path in paths if path in files)
