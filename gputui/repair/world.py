"""What a repair acts on."""

from dataclasses import dataclass
from pathlib import Path

from gputui.sources.clock import Clock
from gputui.sources.cluster import Cluster, ClusterError
from gputui.sources.collector import Collector
from gputui.sources.host import Host


@dataclass(frozen=True)
class World:
    collector: Collector
    state_folder: Path
    who: str
    read_only: bool = False
    # How long a proof must keep holding. The kubelet reports a node's resources every 10 seconds.
    steady_for: float = 12

    @property
    def cluster(self) -> Cluster:
        if self.collector.cluster is None:
            raise ClusterError(401, "there is no connection to a cluster")
        return self.collector.cluster

    @property
    def host(self) -> Host:
        return self.collector.host

    @property
    def clock(self) -> Clock:
        return self.collector.clock
