"""Keeps GPU figures fresh for as long as someone asks for them."""

import threading
from collections import deque
from collections.abc import Collection, Sequence
from typing import Protocol

from msgspec.structs import replace

from gputui.evidence.figures import Figures, Unread
from gputui.evidence.snapshot import Evidence
from gputui.sources.collector import Collector
from gputui.sources.gpu_sources import GpuSources, answered
from gputui.stack.activity import followed
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView
from gputui.stack.usage import Usage, usage

READERS = 8
_NODES_A_SECOND = 20
_EVERY_S = {"NVML": 2}
_FURTHER_AWAY_EVERY_S = 5
_ROUND_LIMIT_S = 30


class Meter(Protocol):
    def want(self, views: Sequence[NodeView]) -> None:
        """Starts reading those that are due, drops what was asked for before, and returns at once."""

    def read(self, views: Sequence[NodeView]) -> None:
        """As `want`, but waits for the answers, within a limit."""

    def usage(self, view: NodeView) -> Usage:
        """From what has been read so far."""


class RecordedMeter:
    def __init__(self, figures: dict[str, Figures]) -> None:
        self._figures = figures

    def want(self, views: Sequence[NodeView]) -> None:
        """A recording has all that it will ever have."""

    def read(self, views: Sequence[NodeView]) -> None:
        """There is nothing to wait for."""

    def usage(self, view: NodeView) -> Usage:
        read: Figures | Unread | None = self._figures.get(view.name)
        if read is None and view.host.nvml:
            read = answered("the host", view.now, view.host.nvml)
        if isinstance(read, Figures):
            return replace(usage(view, followed(None, read), read.taken), recorded=True)
        return usage(view, read or Unread("they were not recorded", "Capture the node with --node."), view.now)


class LiveMeter:
    """It has no timer: when nobody calls `want`, nothing is read. Its threads are daemons, as a GPU can hang."""

    def __init__(self, collector: Collector) -> None:
        self._clock = collector.clock
        self._sources = GpuSources(collector)
        self._changed = threading.Condition()
        self._due: deque[NodeView] = deque()
        self._reading: set[str] = set()
        self._readers = 0
        self._spread_s = 0.0
        self._latest: dict[str, tuple[float, Figures | Unread]] = {}
        self._bug: Exception | None = None

    def _every(self, read: Figures | Unread) -> float:
        every = _EVERY_S.get(read.source if isinstance(read, Figures) else "", _FURTHER_AWAY_EVERY_S)
        return max(every, self._spread_s)

    def _due_at(self, view: NodeView) -> float:
        known = self._latest.get(view.name)
        return known[0] + self._every(known[1]) if known else float("-inf")

    def want(self, views: Sequence[NodeView]) -> None:
        with self._changed:
            if self._bug:
                raise self._bug
            if views:
                self._spread_s = len(views) / _NODES_A_SECOND
            now = self._clock.monotonic()
            due = (view for view in views if view.name not in self._reading and self._due_at(view) <= now)
            self._due = deque(sorted(due, key=self._due_at))
            for _ in range(min(len(self._due), READERS - self._readers)):
                self._readers += 1
                threading.Thread(target=self._work, daemon=True).start()

    def read(self, views: Sequence[NodeView]) -> None:
        self.want(views)
        with self._changed:
            self._changed.wait_for(lambda: not self._readers, _ROUND_LIMIT_S)
        self.want(())

    def _next(self) -> NodeView | None:
        with self._changed:
            if self._due and not self._bug:
                self._reading.add(self._due[0].name)
                return self._due.popleft()
            self._readers -= 1
            self._changed.notify_all()
            return None

    def _work(self) -> None:
        while view := self._next():
            try:
                self._keep(view.name, self._sources.read(view))
            except Exception as bug:
                self._bug = bug  # Raised to whoever asks next, so that nothing frozen looks live.
            with self._changed:
                self._reading.discard(view.name)

    def _keep(self, node: str, read: Figures | Unread) -> None:
        if isinstance(read, Figures):
            earlier = self._latest.get(node, (0, None))[1]
            read = replace(read, good_for_s=self._every(read) + _ROUND_LIMIT_S)
            read = followed(earlier if isinstance(earlier, Figures) else None, read)
        self._latest[node] = (self._clock.monotonic(), read)

    def usage(self, view: NodeView) -> Usage:
        read = self._latest.get(view.name, (0, Unread("no answer yet", waiting=True)))[1]
        return usage(view, read, self._clock.now())

    def with_figures(self, evidence: Evidence, nodes: Collection[str]) -> Evidence:
        """Adds one reading of those nodes, and of all whose hosts were read."""
        views = [view for view in Fleet(evidence).gpu_nodes.values() if view.name in nodes or view.host_seen]
        self.read(views)
        latest = {view.name: self._latest[view.name][1] for view in views if view.name in self._latest}
        figures = {name: replace(read, tracks={}) for name, read in latest.items() if isinstance(read, Figures)}
        return replace(evidence, figures=figures)
