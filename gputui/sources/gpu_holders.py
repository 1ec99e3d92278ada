"""Which pods and processes hold a host's GPUs, in one command."""

import re
from collections import defaultdict

import msgspec
from msgspec.structs import replace

from gputui.evidence.figures import Claim
from gputui.evidence.host import GpuProcess, Nvml
from gputui.evidence.text import plain
from gputui.sources.host import Host

# It also knows of a pod that has opened none of its GPUs.
CHECKPOINT = "/var/lib/kubelet/device-plugins/kubelet_internal_checkpoint"
_POD_CGROUP = re.compile(r"[-/]pod(?!man)([\w-]+)")
_MOST_PROCESSES = 256


class _Entry(msgspec.Struct):
    pod: str = msgspec.field(name="PodUID")
    # By NUMA node; a plain list before Kubernetes 1.20.
    devices: dict[str, list[str]] | list[str] | None = msgspec.field(name="DeviceIDs", default=None)


class _Data(msgspec.Struct):
    entries: list[_Entry] | None = msgspec.field(name="PodDeviceEntries", default=None)


class _Checkpoint(msgspec.Struct):
    data: _Data = msgspec.field(name="Data")


def _claims(checkpoint: str) -> tuple[Claim, ...]:
    try:
        entries = msgspec.json.decode(checkpoint, type=_Checkpoint).data.entries or []
    except msgspec.DecodeError:
        return ()
    # An init container hands its devices on, so they are listed twice.
    given = {
        (device, entry.pod)
        for entry in entries
        for devices in (entry.devices.values() if isinstance(entry.devices, dict) else [entry.devices or []])
        for device in devices
    }
    return tuple(Claim(device.partition("::")[0], pod) for device, pod in sorted(given))


def with_holders(host: Host, nvml: Nvml) -> tuple[Nvml, tuple[Claim, ...]]:
    """What cannot be read stays unknown."""
    pids = sorted({each.pid for gpu in nvml.gpus for each in gpu.processes or ()})[:_MOST_PROCESSES]
    paths = [CHECKPOINT, *(f"/proc/{pid}/{name}" for pid in pids for name in ("comm", "cgroup"))]
    files: dict[str, list[str]] = defaultdict(list)
    for line in host.run(["grep", "-H", "-s", "-a", "^", *paths]).stdout.split("\n"):
        path, _, text = line.partition(":")
        files[path].append(text)

    def identified(process: GpuProcess) -> GpuProcess:
        cgroups = files[f"/proc/{process.pid}/cgroup"]
        uid = ["", *_POD_CGROUP.findall("\n".join(cgroups))][-1].replace("_", "-") if cgroups else None
        return replace(process, name=plain(" ".join(files[f"/proc/{process.pid}/comm"])) or None, pod_uid=uid)

    gpus = (replace(gpu, processes=gpu.processes and tuple(map(identified, gpu.processes))) for gpu in nvml.gpus)
    return replace(nvml, gpus=tuple(gpus)), _claims("\n".join(files[CHECKPOINT]))
