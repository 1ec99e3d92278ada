"""Keeps evidence current: the cluster's objects, and logs and hosts only where they matter."""

import threading
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from gputui.evidence.objects import OBSERVED_KINDS
from gputui.sources.cluster import ClusterError
from gputui.sources.collector import LOG_READERS, Collector
from gputui.sources.details import AGE_IN_VIEW, Details
from gputui.sources.host_scans import HostScans
from gputui.sources.mirror import Mirror
from gputui.stack.fleet import Fleet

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


class Monitor:
    """All threads are daemons: a hung server or GPU must not keep the program from ending."""

    def __init__(self, collector: Collector, publish: Callable[[Reading], None]) -> None:
        self._collector = collector
        self._publish = publish
        self._changed = threading.Event()
        self._stopped = threading.Event()
        self._nodes_shown = threading.Event()
        self._mirror = Mirror(collector, self._changed, self._stopped)
        self._details = Details(collector, self._changed.set)
        self._hosts = HostScans(collector, self._changed.set)
        self._refreshes = 0
        self._fleet: Fleet | None = None
        # The nodes that have a finding, as whoever judges the readings tells.
        self.troubled: Collection[str] = ()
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

        jobs = [*((self._follow, kind) for kind in self._kinds), *[(self._details.serve,)] * LOG_READERS]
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
        for event in (self._stopped, self._changed):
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

    def _reading(self) -> Reading:
        self._mirror.catch_up()
        lists, stale = self._mirror.lists, self._mirror.stale_since
        hosts = self._hosts.known(self._mirror.index.nodes if isinstance(lists.get("Node"), tuple) else None)
        known = self._details.known()
        evidence = self._collector.assemble(lists, known.logs, hosts, known.referred)
        self._fleet = Fleet(evidence, self._fleet, self._mirror.index)
        listing = len(lists) < len(self._kinds)
        if not listing:
            self._hosts.want(self._fleet, self._focus, self._refreshes)
            if not stale:
                self._details.want(self._fleet, self._focus, self.troubled, self._refreshes)
        scanning = not stale and (listing or self._hosts.awaited or self._details.awaited_beyond(known))
        refreshes = min([self._hosts.refreshes, *known.refreshes.values()])
        return Reading(self._fleet, scanning, stale, listing, self._mirror.last_error if stale else None, refreshes)
