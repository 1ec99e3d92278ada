"""Live figures of one node's GPUs."""

from collections.abc import Iterator
from datetime import datetime

from msgspec import Struct

from gputui.evidence.host import Gpu, MigDevice, Nvml
from gputui.evidence.objects import Time


class Claim(Struct, frozen=True, gc=False):
    """The kubelet gave a device, or one replica of it, to a pod."""

    device: str
    # Its UID, or NAMESPACE/NAME.
    pod: str


class Sample(Struct, frozen=True, gc=False):
    time: datetime
    utilization_pct: float | None
    memory_used_mib: float | None


class Track(Struct, frozen=True):
    """One device's recent past."""

    samples: tuple[Sample, ...] = ()
    # Set while every reading since then has shown no work, under the same holders.
    quiet_since: datetime | None = None
    working: bool = False


class Figures(Struct, frozen=True, omit_defaults=True):
    source: str
    taken: Time
    nvml: Nvml
    claims: tuple[Claim, ...] = ()
    # By GPU index, where the source tells; 0 is none.
    last_xids: dict[int, int] = {}
    # How old the source's own figures may have been when it gave them.
    lag_s: float = 0
    # For how long they may stand for the present.
    good_for_s: float = 0
    tracks: dict[str, Track] = {}


class Unread(Struct, frozen=True):
    why: str
    how: str = ""
    # An answer is on its way, or will come by itself.
    waiting: bool = False


def device_id(gpu: Gpu, mig: MigDevice | None = None) -> str:
    """The kubelet's name for it. dcgm-exporter does not tell a MIG device's UUID."""
    whole = gpu.uuid or str(gpu.index)
    return whole if mig is None else mig.uuid or f"{whole}/{mig.instance}"


def devices(nvml: Nvml) -> Iterator[tuple[Gpu, MigDevice | None]]:
    """Each GPU, followed by its MIG devices."""
    return ((gpu, mig) for gpu in nvml.gpus for mig in (None, *gpu.mig_devices))
