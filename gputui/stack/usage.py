"""Who holds a node's GPUs, and what they do with them. The shapes are those of `gputui gpus -o json`."""

from collections import Counter
from datetime import datetime

from msgspec import Struct

from gputui.evidence.figures import Figures, Sample, Unread, device_id, devices
from gputui.evidence.host import Gpu, MigDevice
from gputui.evidence.objects import Pod
from gputui.stack.activity import Activity, activity, quiet_for
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView
from gputui.stack.pods import gpu_requests, short_status
from gputui.stack.xid_log import Xid, kernel_log_seen, logged_xids, noted


class Process(Struct, frozen=True):
    pid: int
    name: str | None
    memory_mib: float | None
    # Empty outside any pod.
    pod: str | None


class Device(Struct, frozen=True, kw_only=True):
    """A GPU, or one of its MIG devices. Whatever is None is not known."""

    # The GPU's index; for a MIG device, followed by a slash and its GPU instance.
    id: str
    uuid: str | None
    model: str | None
    is_mig: bool
    mig_devices: int | None
    faults: tuple[str, ...]
    activity: Activity
    quiet_s: float | None
    utilization_pct: float | None
    memory_used_mib: float | None
    memory_total_mib: float | None
    # These, down to the Xids, are those of the whole GPU.
    temperature_c: float | None
    power_w: float | None
    power_limit_w: float | None
    throttling: tuple[str, ...] | None
    ecc_corrected: int | None
    ecc_uncorrected: int | None
    remapped_rows: int | None
    xids: tuple[Xid, ...] | None
    pods: tuple[str, ...] | None
    processes: tuple[Process, ...] | None
    history: tuple[Sample, ...]


class Holder(Struct, frozen=True):
    pod: str
    status: str
    # 0 for a pod that reaches GPUs past the scheduler.
    gpus: int
    devices: tuple[str, ...]
    activity: Activity
    idle_gpus: int
    # Another pod has one of its devices too, so the figures are not its alone.
    shared: bool


class Usage(Struct, frozen=True, kw_only=True):
    node: str
    source: str | None = None
    age_s: float | None = None
    lag_s: float | None = None
    stale: bool = False
    recorded: bool = False
    unread: Unread | None = None
    allocatable: int | None
    devices: tuple[Device, ...] = ()
    holders: tuple[Holder, ...] | None
    # Those that belong to none of the devices, as when a GPU has vanished.
    other_xids: tuple[Xid, ...] = ()
    # GPUs that the node should have, and that the source leaves out.
    missing_gpus: int = 0


def _faults(gpu: Gpu) -> tuple[str, ...]:
    found = {
        (gpu.error or "").removeprefix("ERROR_").removeprefix("GPU_IS_").replace("_", " ").lower(): gpu.error,
        "remap failed": gpu.remap_failed,
        "remap pending": gpu.remap_pending,
        "ECC errors": gpu.ecc_uncorrected,
    }
    return tuple("error" if name == "unknown" else name for name, present in found.items() if present)


class _Node:
    def __init__(self, view: NodeView, figures: Figures | None, stale: bool) -> None:
        self.view, self.figures, self.stale = view, figures, stale
        self.xids = logged_xids(view)
        self.holding = [pod for pod in view.gpu_pods if not pod.finished]
        # A static pod runs under the UID that its mirror's annotation gives.
        self.names = {
            key: pod.full_name
            for pod in view.pods
            for key in (pod.full_name, pod.metadata.uid, pod.metadata.annotations.get("kubernetes.io/config.mirror"))
            if key and not pod.finished
        }
        # The kubelet's record outlasts a pod, so only claims of present ones count.
        self.claims = Counter(
            (claim.device, self.names[claim.pod])
            for claim in (figures.claims if figures else ())
            if claim.pod in self.names
        )
        self.asked = {pod.full_name: sum(gpu_requests(pod).values()) for pod in self.holding}
        known = {device_id(*each) for each in devices(figures.nvml)} if figures else set()
        placed = Counter(pod for device, pod in self.claims.elements() if device in known)
        self.all_placed = view.pods_seen and all(placed[pod] >= gpus for pod, gpus in self.asked.items())

    def _processes(self, gpu: Gpu, mig: MigDevice | None) -> tuple[Process, ...] | None:
        if gpu.processes is None or (mig and mig.instance is None):
            return None
        return tuple(
            Process(each.pid, each.name, each.memory_mib, each.pod_uid and self.names.get(each.pod_uid))
            for each in gpu.processes
            if mig is None or each.instance == mig.instance
        )

    def _xids(self, gpu: Gpu, figures: Figures) -> tuple[Xid, ...] | None:
        found, last = tuple(xid for xid in self.xids if xid.is_on(gpu)), figures.last_xids.get(gpu.index)
        if last and all(xid.code != last for xid in found):
            found += (noted(last, device_id(gpu), figures.source),)
        return found if found or last == 0 or (kernel_log_seen(self.view) and gpu.pci_bus_id) else None

    def device(self, gpu: Gpu, mig: MigDevice | None, figures: Figures) -> Device:
        name, part, processes = device_id(gpu, mig), mig or gpu, self._processes(gpu, mig)
        track, divided = figures.tracks[name], bool(gpu.mig_enabled and mig is None)
        pods = [pod for device, pod in self.claims if device == name]
        pods += [each.pod for each in processes or () if each.pod and not divided]
        unsure = self.stale or gpu.error or divided
        return Device(
            id=f"{gpu.index}/{'?' if mig.instance is None else mig.instance}" if mig else str(gpu.index),
            uuid=part.uuid or None,
            model=mig.profile if mig else gpu.name,
            is_mig=mig is not None,
            mig_devices=len(gpu.mig_devices) if divided else None,
            faults=_faults(gpu),
            activity="unknown" if unsure else activity(track, bool(processes), figures.lag_s),
            quiet_s=None if unsure else quiet_for(track),
            utilization_pct=part.utilization_pct,
            memory_used_mib=part.memory_used_mib,
            memory_total_mib=part.memory_total_mib,
            temperature_c=gpu.temperature_c,
            power_w=gpu.power_w,
            power_limit_w=gpu.power_limit_w,
            throttling=gpu.throttling,
            ecc_corrected=gpu.ecc_corrected,
            ecc_uncorrected=gpu.ecc_uncorrected,
            remapped_rows=gpu.remapped_rows,
            xids=self._xids(gpu, figures),
            pods=tuple(dict.fromkeys(pods)) if pods or self.all_placed else None,
            processes=processes,
            history=track.samples,
        )

    def holder(self, pod: Pod, read: list[tuple[str, Device]]) -> Holder:
        name, gpus = pod.full_name, self.asked[pod.full_name]
        held = [(self.claims[key, name], device) for key, device in read if name in (device.pods or ())]
        idle = min(gpus, sum(max(claimed, 1) for claimed, device in held if device.activity == "idle"))
        states = {device.activity for _, device in held}
        if not held or sum(max(claimed, 1) for claimed, _ in held) < gpus:
            states.add("unknown")
        order: tuple[Activity, ...] = ("busy", "unknown", "quiet", "idle")
        return Holder(
            name,
            short_status(pod),
            gpus,
            tuple(device.id for _, device in held),
            next(state for state in order if state in states),
            idle,
            any(len(device.pods or ()) > 1 for _, device in held),
        )


def _expected_gpus(view: NodeView) -> int:
    on_bus = [each for each in view.driver.pci_gpus or () if view.driver.pci_driver(each) != "vfio-pci"]
    label, product = (view.labels.get(f"nvidia.com/gpu.{name}", "") for name in ("count", "product"))
    # With the single MIG strategy, the label counts instances.
    return len(on_bus) or (int(label) if label.isdecimal() and "MIG" not in product else 0)


def metered(fleet: Fleet, node: str | None) -> list[NodeView]:
    """That node, or all that have GPUs."""
    if node is not None:
        return [fleet.nodes[node]] if node in fleet.nodes else []
    return [view for view in fleet.gpu_nodes.values() if view.name and view.has_gpus]


def usage(view: NodeView, read: Figures | Unread, now: datetime) -> Usage:
    figures = read if isinstance(read, Figures) else None
    age = max((now - figures.taken).total_seconds(), 0) if figures else 0
    node = _Node(view, figures, stale=bool(figures and age > figures.good_for_s))
    found = [(device_id(*each), node.device(*each, figures)) for each in devices(figures.nvml)] if figures else []
    gpus = figures.nvml.gpus if figures else ()
    return Usage(
        node=view.name,
        source=figures.source if figures else None,
        age_s=round(age, 1) if figures else None,
        lag_s=figures.lag_s if figures else None,
        stale=node.stale,
        unread=read if isinstance(read, Unread) else None,
        allocatable=sum(view.allocatable.values()) if view.in_cluster else None,
        devices=tuple(device for _, device in found),
        holders=tuple(node.holder(pod, found) for pod in node.holding) if view.pods_seen else None,
        other_xids=tuple(xid for xid in node.xids if not any(map(xid.is_on, gpus))),
        missing_gpus=max(_expected_gpus(view) - len(gpus), 0) if figures else 0,
    )
