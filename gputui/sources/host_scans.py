"""Keeps the evidence of this host and of the opened ones current. No host waits for a slow one."""

import threading
from collections.abc import Callable, Container
from concurrent.futures import Future
from contextlib import nullcontext
from typing import NamedTuple

from gputui.evidence.objects import Node
from gputui.sources.background import started
from gputui.sources.collector import HOST_READERS, Collector, Hosts
from gputui.sources.host import Host
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView

# By whether it is this host or the one in view. A change that the cluster shows has it read at once.
_AGE = {True: 20.0, False: 120.0}
# After this long without an answer, what a host said before no longer passes for current.
_OVERDUE_S = 15.0
_LOCAL = ""


class _Scan(NamedTuple):
    host: Host
    state: object
    asked: float
    refreshes: int
    found: Future[Hosts]


def _outward_state(view: NodeView | None) -> object:
    """What the cluster shows of a host. When that changes, the host probably has too."""
    if view is None:
        return None
    pods = [(pod.metadata.uid, pod.ready) for pods in view.stack_pods.values() for pod in pods]
    return view.allocatable, view.ready, pods


class HostScans:
    """For one thread, which never waits in it."""

    def __init__(self, collector: Collector, changed: Callable[[], None]) -> None:
        self._collector, self._changed = collector, changed
        self._remote_readers = threading.Semaphore(HOST_READERS)
        self._running: dict[str, _Scan] = {}
        self._done: dict[str, _Scan] = {}

    def _ways(self) -> dict[str, Host]:
        return {_LOCAL: self._collector.host} | self._collector.remotes.hosts

    def known(self, nodes: Container[str] | None) -> Hosts:
        """Of those `nodes`, if the cluster has listed any. A scan's bug is raised here."""
        ways, ended = self._ways(), [name for name, scan in self._running.items() if scan.found.done()]
        scans = self._done | {name: self._running.pop(name) for name in ended}
        self._done = {name: scans[name] for name, host in ways.items() if name in scans and scans[name].host is host}
        found = (each for scan in self._done.values() for each in scan.found.result().items())
        return {name: seen for name, seen in found if nodes is None or name in nodes}

    @property
    def awaited(self) -> bool:
        now = self._collector.clock.monotonic()
        overdue = any(now - scan.asked > _OVERDUE_S for scan in self._running.values())
        return overdue or not self._ways().keys() <= self._done.keys()

    @property
    def refreshes(self) -> int:
        """How many had been asked for when the oldest scan began."""
        return min((scan.refreshes for scan in self._done.values()), default=0)

    def _scan(self, fleet: Fleet, name: str) -> Future[Hosts]:
        def read() -> Hosts:
            with nullcontext() if name == _LOCAL else self._remote_readers:
                return self._collector.scan_hosts(fleet, [name], local=name == _LOCAL)

        (found := started(read)).add_done_callback(lambda _: self._changed())
        return found

    def want(self, fleet: Fleet, focus: str | None, refreshes: int) -> None:
        """Starts the scans that are due."""
        ways, now = self._ways(), self._collector.clock.monotonic()
        local = self._collector.host.identity.among(fleet.evidence.all(Node))
        self._running = {name: scan for name, scan in self._running.items() if scan.host is ways.get(name)}
        for name in ways.keys() - self._running.keys():
            # While a way to this very node is open, its host is read through that.
            node = local.name if name == _LOCAL and local and local.name not in ways else name
            state, last = _outward_state(fleet.nodes.get(node)), self._done.get(name)
            aged = last and now - last.asked > _AGE[name in (_LOCAL, focus)]
            if last is None or aged or (last.state, last.refreshes) != (state, refreshes):
                self._running[name] = _Scan(ways[name], state, now, refreshes, self._scan(fleet, name))
