"""Keeps evidence current: the cluster's objects, and logs and hosts only where they matter."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from gputui.evidence.objects import OBSERVED_KINDS, Node
from gputui.sources.cluster import ClusterError
from gputui.sources.collector import LOG_READERS, Collector, Hosts
from gputui.sources.details import AGE_IN_VIEW, Details
from gputui.sources.mirror import Mirror
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView

# By whether it is this host or the one in view. A change that the cluster shows has it read at once.
_HOST_AGE = {True: 20.0, False: 120.0}
_GATHER_S = 0.33


@dataclass(frozen=True)
class Reading:
    fleet: Fleet
    # Lists, logs or the host are still on their way, so findings may be missing.
    scanning: bool = False
    # Set while the cluster's objects are those of an earlier time.
    stale_since: datetime | None = None
    # Some kinds have not answered yet.
    listing: bool = False
    stale_because: ClusterError | None = None
    # How many of the refreshes that were asked for are done.
    refreshes: int = 0


def _outward_state(view: NodeView | None) -> object:
    """What the cluster shows of a host. When that changes, the host probably has too."""
    if view is None:
        return None
    pods = [(pod.metadata.uid, pod.ready) for pods in view.stack_pods.values() for pod in pods]
    return view.allocatable, view.ready, pods


class Monitor:
    """All threads are daemons: a hung server or GPU must not keep the program from ending."""

    def __init__(self, collector: Collector, publish: Callable[[Reading], None]) -> None:
        self._collector = collector
        self._publish = publish
        self._changed = threading.Event()
        self._stopped = threading.Event()
        self._host_due = threading.Event()
        self._nodes_shown = threading.Event()
        self._mirror = Mirror(collector, self._changed, self._stopped)
        self._details = Details(collector, self._changed.set)
        self._refreshes = self._host_refreshes = 0
        self._hosts: Hosts | None = None
        self._fleet: Fleet | None = None
        # For each host, with "" for the local one: what the cluster showed of it when it was read, and the time.
        self._scanned: dict[str, tuple[object, float]] = {}
        self._focus: str | None = None
        self._kinds = list(OBSERVED_KINDS) if collector.cluster else []

    def run(self) -> None:
        """Publishes readings until `stop`. A bug in any thread is raised here, so that nothing stale looks live."""
        failures: list[Exception] = []

        def guarded(work: Callable[..., None], *arguments: str) -> None:
            try:
                work(*arguments)
            except Exception as error:
                failures.append(error)
                self._changed.set()

        jobs = [
            *((self._follow, kind) for kind in self._kinds),
            *[(self._details.serve,)] * LOG_READERS,
            (self._scan_hosts,),
        ]
        for job in jobs:
            threading.Thread(target=guarded, args=job, daemon=True).start()
        starting = True
        while not self._stopped.is_set():
            self._changed.clear()
            if failures:
                raise failures[0]
            began = time.thread_time()
            self._publish(reading := self._reading())
            starting = starting and reading.scanning
            # A change after a quiet spell shows at once. A stream of them is gathered, the longer the more it costs.
            self._stopped.wait(0.01 if starting else min(0.02 + 100 * (time.thread_time() - began), _GATHER_S))
            if "Node" in self._mirror.lists:
                self._nodes_shown.set()
            self._changed.wait(AGE_IN_VIEW if self._focus else 10)
        # Its threads live on until their watches end, and must not keep a whole cluster in memory.
        self._mirror.forget()
        self._details.forget()
        self._fleet, self._publish = None, lambda _: None

    def stop(self) -> None:
        for event in (self._stopped, self._changed, self._host_due):
            event.set()
        self._details.stop()

    def focus(self, node: str | None) -> None:
        self._focus = node
        # The screen that has just opened is drawn first.
        threading.Timer(0.08, self._changed.set).start()

    def refresh(self) -> int:
        """Has hosts and logs read again. They have been once a reading's `refreshes` reaches the answer."""
        self._refreshes += 1
        self._changed.set()
        return self._refreshes

    def _follow(self, kind: str) -> None:
        if kind == "Pod":
            # Decoding them would take half the interpreter from drawing the node table.
            self._nodes_shown.wait(0.3)
        self._mirror.follow(kind)

    def _due_hosts(self, fleet: Fleet) -> dict[str, object]:
        local = self._collector.host.identity.among(fleet.evidence.all(Node))
        views = {name: fleet.nodes.get(name) for name in self._collector.remotes.hosts}
        views[""] = fleet.nodes[local.name] if local else None
        now, due = self._collector.clock.monotonic(), {}
        for name, view in views.items():
            state, last = _outward_state(view), self._scanned.get(name)
            if last is None or last[0] != state or now - last[1] > _HOST_AGE[name in ("", self._focus)]:
                due[name] = state
        return due

    def _scan_hosts(self) -> None:
        collector = self._collector
        while self._host_due.wait() and not self._stopped.is_set():
            self._host_due.clear()
            if (refreshes := self._refreshes) > self._host_refreshes:
                self._scanned = {}
            if (fleet := self._fleet) and (due := self._due_hosts(fleet)):
                self._scanned |= {name: (state, collector.clock.monotonic()) for name, state in due.items()}
                known, reached = (self._hosts or {}).items(), collector.remotes.hosts
                kept = {name: seen for name, seen in known if name in reached or "" not in due}
                self._hosts = kept | collector.scan_hosts(fleet, due, local="" in due)
                self._host_refreshes = refreshes
                self._changed.set()

    def _reading(self) -> Reading:
        self._mirror.catch_up()
        lists, stale = self._mirror.lists, self._mirror.stale_since
        host_refreshes, hosts, known = self._host_refreshes, self._hosts, self._details.known()
        evidence = self._collector.assemble(lists, known.logs, hosts or {}, known.referred)
        self._fleet = Fleet(evidence, self._fleet, self._mirror.index)
        listing = len(lists) < len(self._kinds)
        if not listing:
            self._host_due.set()
            if not stale:
                self._details.want(self._fleet, self._focus, self._refreshes)
        awaited = (name for name in self._collector.remotes.hosts if name in self._fleet.nodes)
        unscanned = hosts is None or any(name not in hosts for name in awaited)
        scanning = not stale and (listing or unscanned or self._details.awaited_beyond(known))
        because = self._mirror.last_error if stale else None
        return Reading(self._fleet, scanning, stale, listing, because, min([host_refreshes, *known.refreshes.values()]))
