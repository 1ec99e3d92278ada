"""What a repair acts on."""

from dataclasses import dataclass
from pathlib import Path

from gputui.sources.clock import Clock
from gputui.sources.cluster import Cluster, ClusterError
from gputui.sources.collector import Collector
from gputui.sources.host import Host
from gputui.stack.fleet import Fleet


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


def look_at(world: World, node: str, *, everywhere: bool = False, needs_cluster: bool = True) -> Fleet:
    """One fresh look. Pods that could not be listed must not pass for no pods, so that is a transient error."""
    evidence = world.collector.observe(focus=[node], only=None if everywhere else node)
    if needs_cluster and not {"Node", "Pod"} <= evidence.listed:
        raise ClusterError(0, evidence.gaps[0].why)
    return Fleet(evidence)
