"""Gathers evidence from a cluster, the local host and the remote ones that were asked for."""

from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import msgspec

from gputui.errors import GputuiError
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import OBSERVED_KINDS, REFERRED_KINDS, Metadata, Node, Object, Ref
from gputui.evidence.snapshot import Evidence, Gap, LogKey
from gputui.evidence.text import count, some
from gputui.sources import host_scan
from gputui.sources.clock import Clock
from gputui.sources.cluster import Cluster, ClusterError, Listing
from gputui.sources.host import Host
from gputui.sources.remotes import Open, Remotes
from gputui.stack.attention import referred_objects, wanted_logs
from gputui.stack.fleet import Fleet
from gputui.stack.index import Index
from gputui.stack.operator import advancing_work

LOG_READERS = 8
HOST_READERS = 8
Lists = dict[str, tuple[Object, ...] | ClusterError]
Logs = dict[LogKey, str | ClusterError]
Hosts = dict[str, HostEvidence | GputuiError]


def _list_gaps(errors: dict[str, ClusterError]) -> Iterable[Gap]:
    forbidden = [kind for kind, error in errors.items() if error.status == 403]
    if forbidden:
        how = "Ask for get, list and watch on them in all namespaces, as in the gputui-view role."
        yield Gap(f"objects of kind {', '.join(forbidden)}", "forbidden", how)
    if failed := [kind for kind in errors if kind not in forbidden]:
        error = errors[failed[0]]
        what = "the cluster" if len(failed) == len(OBSERVED_KINDS) else f"objects of kind {', '.join(failed)}"
        how = "Log in again." if error.status == 401 else "Check the API server and the network, or pass --context."
        yield Gap(what, str(error), how)


def _log_gaps(errors: list[ClusterError]) -> Iterable[Gap]:
    # 400 and 404: the container has not run yet, or its pod is gone.
    if failed := [error for error in errors if error.status not in (400, 404)]:
        how = "Ask for get on pods/log." if failed[0].status == 403 else "Check that the node's kubelet can be reached."
        yield Gap(count(len(failed), "log"), str(failed[0]), how)


class Collector:
    def __init__(self, cluster: Cluster | Gap, host: Host, clock: Clock, open_remote: Open) -> None:
        """`cluster` is a Gap when there is no way to connect."""
        self.cluster = None if isinstance(cluster, Gap) else cluster
        self._no_cluster = (cluster,) if isinstance(cluster, Gap) else ()
        self.host = host
        self.clock = clock
        self.remotes = Remotes(open_remote)

    @property
    def context(self) -> str:
        return self.cluster.context if self.cluster else ""

    def host_of(self, node: Node) -> Host | None:
        """The way to a node's host, if there is one."""
        return self.remotes.hosts.get(node.name) or (self.host if self.host.identity.among([node]) else None)

    def list(self, kind: str, fields: str = "", exact: bool = True) -> Listing:
        assert self.cluster
        try:
            return self.cluster.list(kind, fields, exact)
        except ClusterError as error:
            if error.status == 404 and kind == "ClusterPolicy":
                return Listing([], "")  # No GPU Operator.
            raise

    def read_log(self, key: LogKey) -> str | ClusterError:
        assert self.cluster
        try:
            return self.cluster.log(key)
        except ClusterError as error:
            return error

    def _host_gaps(self, hosts: Hosts) -> Iterable[Gap]:
        remotes, partly = self.remotes.hosts, "kernel log, journal and engine"
        for name, found in hosts.items():
            if isinstance(found, GputuiError):
                yield Gap(f"host {name}", str(found).rstrip("."), "See `gputui diagnose --help` for the other ways in.")
            elif name not in remotes and not self.host.is_root():
                yield Gap(f"this host's {partly}", "not root", "Run gputui as root.")
        seen = (name for name, found in hosts.items() if isinstance(found, HostEvidence))
        if as_user := [name for name in seen if name in remotes and not remotes[name].is_root()]:
            how = "Log in as root, or as a user whom sudo lets run anything."
            yield Gap(f"the {partly} of {some(as_user)}", "not root there", how)

    def assemble(self, lists: Lists, logs: Logs, hosts: Hosts, referred: Iterable[Object] = ()) -> Evidence:
        objects = {kind: found for kind, found in lists.items() if isinstance(found, tuple)}
        listed = frozenset(objects)
        for item in referred:
            objects[type(item).__name__] = (*objects.get(type(item).__name__, ()), item)
        gaps = [
            *self._no_cluster,
            *_list_gaps({kind: found for kind, found in lists.items() if isinstance(found, ClusterError)}),
            *_log_gaps([found for found in logs.values() if isinstance(found, ClusterError)]),
            *self._host_gaps(hosts),
        ]
        seen = {name: found for name, found in hosts.items() if isinstance(found, HostEvidence)}
        texts = {key: found for key, found in logs.items() if isinstance(found, str)}
        return Evidence(self.clock.now(), self.context, objects, listed, texts, seen, tuple(gaps))

    def local_node(self, fleet: Fleet) -> Node | None:
        """With no nodes to match, any machine with a GPU counts."""
        if "Node" in fleet.evidence.listed:
            return self.host.identity.among(fleet.evidence.all(Node))
        return Node(Metadata(name=self.host.identity.hostname)) if host_scan.has_gpu(self.host) else None

    def scan_hosts(self, fleet: Fleet, remote: Collection[str], local: bool = True) -> Hosts:
        """Of the `remote` nodes, only those are read to which a way has been opened."""
        reached, here = self.remotes.hosts, self.local_node(fleet) if local else None
        targets = [(here, self.host)] if here and here.name not in reached else []
        for name in (name for name in remote if name in reached):
            # A mistyped name must not be logged in to.
            if name in fleet.nodes or "Node" not in fleet.evidence.listed:
                targets.append((fleet.nodes[name].node if name in fleet.nodes else Node(Metadata(name)), reached[name]))

        def scan(node: Node, host: Host) -> HostEvidence | GputuiError:
            view = fleet.nodes.get(node.name)
            try:
                seen = host_scan.scan(
                    host, node, touch_driver=not (view and advancing_work(view)), with_pod_logs=not (view and view.pods)
                )
                # The cluster may not have answered when the connection was made.
                host.identity.check(node)
            except GputuiError as error:
                return error
            return seen

        with ThreadPoolExecutor(HOST_READERS) as pool:
            scans = {node.name: pool.submit(scan, node, host) for node, host in targets}
        return {name: each.result() for name, each in scans.items()}

    def fetch(self, ref: Ref) -> Object | None:
        """It only adds detail, so one that cannot be read is no gap."""
        with suppress(ClusterError, msgspec.ValidationError):
            if self.cluster and (item := self.cluster.get(ref)):
                return msgspec.convert(item, REFERRED_KINDS[ref.kind])
        return None

    def observe(self, focus: Collection[str] = (), only: str | None = None, exact: bool = True) -> Fleet:
        """One fresh look. Nodes in `focus` get their logs and hosts read; `only` leaves all other nodes out.

        A change must rest on an `exact` look.
        """
        fields = {"Node": f"metadata.name={only}", "Pod": f"spec.nodeName={only}"} if only else {}

        def listed(kind: str) -> tuple[Object, ...] | ClusterError:
            try:
                return tuple(self.list(kind, fields.get(kind, ""), exact).items)
            except ClusterError as error:
                return error

        with ThreadPoolExecutor(LOG_READERS + 1) as pool, self.remotes.closed_if_interrupted():
            kinds = OBSERVED_KINDS if self.cluster else {}
            lists = dict(zip(kinds, pool.map(listed, kinds), strict=True))
            evidence = self.assemble(lists, {}, {})
            fleet = Fleet(evidence, index=(index := Index.of(evidence)))
            hosts = pool.submit(self.scan_hosts, fleet, focus)
            notable = (view for view in fleet.nodes.values() if view.name in focus or not view.offers_all_gpus)
            referred = pool.map(self.fetch, {ref for view in notable for ref in referred_objects(view)})
            reading = {
                key: pool.submit(self.read_log, key)
                for name, view in fleet.gpu_nodes.items()
                for key in wanted_logs(view, name in focus)
            }
            logs = {key: log.result() for key, log in reading.items()}
            return Fleet(self.assemble(lists, logs, hosts.result(), filter(None, referred)), fleet, index)
