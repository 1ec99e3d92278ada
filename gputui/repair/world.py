"""What a repair acts on."""

from dataclasses import dataclass, replace
from pathlib import Path

from gputui.sources.clock import Clock
from gputui.sources.cluster import Cluster, ClusterError
from gputui.sources.collector import Collector
from gputui.sources.helm import Helm
from gputui.sources.host import Host, Unreachable
from gputui.stack.fleet import Fleet


@dataclass(frozen=True)
class World:
    collector: Collector
    state_folder: Path
    who: str
    read_only: bool = False
    # How long a proof must keep holding. The kubelet reports a node's resources every 10 seconds.
    steady_for: float = 12
    helm: Helm | None = None
    # A node, and the way to its host as it was when the work on that node began.
    bound: tuple[str, Host] | None = None

    def at(self, node: str) -> "World":
        """Bound once, so that a way in that closes meanwhile never turns into this machine."""
        if self.bound and self.bound[0] == node:
            return self
        return replace(self, bound=(node, self.collector.remotes.hosts.get(node) or self.collector.host))

    @property
    def cluster(self) -> Cluster:
        if self.collector.cluster is None:
            raise ClusterError(401, "there is no connection to a cluster")
        return self.collector.cluster

    @property
    def host(self) -> Host:
        """The planner has made sure that it is the node's, before any step uses it."""
        return self.bound[1] if self.bound else self.collector.host

    @property
    def clock(self) -> Clock:
        return self.collector.clock


def look_at(
    world: World,
    node: str,
    *,
    everywhere: bool = False,
    needs_cluster: bool = True,
    needs_host: bool = False,
    cached: bool = False,
) -> Fleet:
    """One fresh look. What could not be read must not pass for being well, so that is a transient error.

    A look that is repeated all through a rollout spares the server by taking `cached` pods.
    """
    fleet = world.collector.observe(focus=[node], only=None if everywhere else node, exact=not cached)
    evidence = fleet.evidence
    if needs_cluster and not {"Node", "Pod"} <= evidence.listed:
        raise ClusterError(0, evidence.gaps[0].why)
    if needs_host and node not in evidence.hosts:
        raise Unreachable(evidence.unreached.get(node) or f"the host of {node} was not seen")
    return fleet
