"""Takes one node's GPU figures from the best source that may be used now."""

from datetime import datetime

from msgspec.structs import replace

from gputui.errors import GputuiError
from gputui.evidence.figures import Figures, Unread
from gputui.evidence.host import Nvml
from gputui.evidence.objects import Ref
from gputui.sources import exporter, host_scan
from gputui.sources.cluster import ClusterError
from gputui.sources.collector import Collector
from gputui.sources.gpu_holders import with_holders
from gputui.stack.node import NodeView
from gputui.stack.operator import work_under_way
from gputui.stack.roles import Role

_USE_HOST = "To read the host, pass --node and --via, or press o in the app."
_REFUSAL_HOLDS_S = 60


def answered(source: str, taken: datetime, nvml: Nvml) -> Figures | Unread:
    if nvml.error or not nvml.gpus:
        return Unread(f"{source} answers {nvml.error or 'with no GPUs'}", "See the node's findings.")
    return Figures(source, taken, nvml)


def _with_mig_utilization(own: Figures, exported: Figures) -> Figures:
    """NVML has no such figure for a MIG device."""
    known = {(g.uuid, mig.instance): mig.utilization_pct for g in exported.nvml.gpus for mig in g.mig_devices}
    gpus = tuple(
        replace(
            g, mig_devices=tuple(replace(m, utilization_pct=known.get((g.uuid, m.instance))) for m in g.mig_devices)
        )
        for g in own.nvml.gpus
    )
    source = f"{own.source} and {exported.source}"
    return replace(own, source=source, nvml=replace(own.nvml, gpus=gpus), lag_s=exported.lag_s)


class GpuSources:
    def __init__(self, collector: Collector) -> None:
        self._collector = collector
        # By namespace, so that a missing right is not tried on each of a thousand nodes.
        self._refused: dict[str, float] = {}

    def read(self, view: NodeView) -> Figures | Unread:
        own = self._from_host(view)
        if isinstance(own, Figures) and not any(gpu.mig_devices for gpu in own.nvml.gpus):
            return own
        exported = self._from_exporter(view)
        if isinstance(own, Figures):
            return _with_mig_utilization(own, exported) if isinstance(exported, Figures) else own
        # Where the driver itself reports an error, an exporter may go on serving its last figures.
        return own if own and not (own.waiting and isinstance(exported, Figures)) else exported

    def _from_host(self, view: NodeView) -> Figures | Unread | None:
        """None where there is no way to the host."""
        collector, host = self._collector, self._collector.host_of(view.node)
        if host is None and view.host_seen and not view.in_cluster:
            host = collector.host  # Without a cluster, the only host in sight is this one.
        if host is None or not view.host_seen:
            return None
        if work := work_under_way(view):
            return Unread(f"paused during {work}, which NVML could block", waiting=True)
        via = host.via
        try:
            nvml, taken = host_scan.read_gpus(host, view.host), collector.clock.now()
            if nvml is None and via and view.driver.loaded:
                return Unread("the host has no nvidia-smi, or its driver has just been unloaded", waiting=True)
            if nvml is None:
                return Unread("the driver is not loaded, and asking would load it", "See the node's findings.")
            read = answered(f"nvidia-smi via {via}" if via else "NVML", taken, nvml)
            if isinstance(read, Unread):
                return read
            nvml, claims = with_holders(host, nvml)
        except (GputuiError, OSError) as error:
            return Unread(f"the host does not answer: {error}", waiting=True)
        return replace(read, nvml=nvml, claims=claims)

    def _from_exporter(self, view: NodeView) -> Figures | Unread:
        cluster, clock, pod = self._collector.cluster, self._collector.clock, view.pod(Role.EXPORTER)
        if cluster is None or pod is None:
            return Unread("no dcgm-exporter runs there" if view.pods_seen else "its pods were not seen", _USE_HOST)
        if view.ready is False or not pod.ready:
            return Unread(f"the {'node' if view.ready is False else exporter.SOURCE} is not ready", _USE_HOST)
        namespace = pod.metadata.namespace
        forbidden = Unread("reading dcgm-exporter is forbidden", f"Ask for get on pods/proxy in {namespace}.")
        if clock.monotonic() < self._refused.get(namespace, float("-inf")):
            return forbidden
        try:
            page = cluster.proxy(Ref.to(pod), exporter.port_of(pod), "/metrics")
            return exporter.parse(page, clock.now(), exporter.lag_of(pod))
        except GputuiError as error:
            if isinstance(error, ClusterError) and error.status == 403:
                self._refused[namespace] = clock.monotonic() + _REFUSAL_HOLDS_S
                return forbidden
            return Unread(f"dcgm-exporter cannot be read: {error}", _USE_HOST)
