"""A copy of the cluster's objects: one list for each kind, and then a watch."""

import threading
from collections import deque
from datetime import datetime

from msgspec.structs import replace

from gputui.evidence.objects import Object
from gputui.sources.cluster import Change, ClusterError, Listing
from gputui.sources.collector import Collector, Lists
from gputui.stack.index import Index

_LONGEST_BACK_OFF = 8


def _says_the_same(old: Object, new: Object) -> bool:
    """Most writes change only fields that gputui does not read."""
    bookkeeping = {"resource_version": old.metadata.resource_version, "managed_fields": old.metadata.managed_fields}
    return replace(new, metadata=replace(new.metadata, **bookkeeping)) == old


class Mirror:
    """`follow` runs in a thread for each kind. All else belongs to the one thread that calls `catch_up`."""

    def __init__(self, collector: Collector, changed: threading.Event, stopped: threading.Event) -> None:
        self._collector, self._changed, self._stopped = collector, changed, stopped
        self._news: deque[tuple[str, Listing | Change | ClusterError]] = deque()
        self._objects: dict[str, dict[str, Object]] = {}
        self._lost: dict[str, datetime] = {}
        self.lists: Lists = {}
        self.last_error: ClusterError | None = None
        self.index = Index()

    @property
    def stale_since(self) -> datetime | None:
        return min(self._lost.values(), default=None)

    def _tell(self, kind: str, news: Listing | Change | ClusterError) -> None:
        self._news.append((kind, news))
        self._changed.set()

    def _list(self, kind: str) -> str:
        self._tell(kind, listing := self._collector.list(kind, exact=False))
        return listing.version

    def follow(self, kind: str) -> None:
        assert self._collector.cluster
        delay = 0.5
        while not self._stopped.is_set():
            try:
                version = self._list(kind)
                while version and not self._stopped.is_set():
                    for change in self._collector.cluster.watch(kind, version):
                        version, delay = change.item.metadata.resource_version, 0.5
                        if change.type != "BOOKMARK":
                            self._tell(kind, change)
                    self._stopped.wait(0.1)
                self._stopped.wait(60)  # The kind is not installed, for now.
            except ClusterError as error:
                # 410: the server has forgotten our place, which a new list mends.
                if error.status != 410:
                    self._tell(kind, error)
                self._stopped.wait(30 if error.status == 403 else delay)
                delay = min(2 * delay, _LONGEST_BACK_OFF)

    def _drop(self, known: dict[str, Object], name: str) -> None:
        if old := known.pop(name, None):
            self.index.remove(old)

    def _put(self, known: dict[str, Object], name: str, item: Object) -> None:
        if old := known.get(name):
            if _says_the_same(old, item):
                return
            self.index.remove(old)
        known[name] = item
        self.index.add(item)

    def _apply(self, kind: str, news: Listing | Change) -> None:
        known = self._objects.setdefault(kind, {})
        if isinstance(news, Listing):
            self._lost.pop(kind, None)
            listed = {item.full_name: item for item in news.items}
            for name in known.keys() - listed.keys():
                self._drop(known, name)
            for name, item in listed.items():
                self._put(known, name, item)
        elif news.type == "DELETED":
            self._drop(known, news.item.full_name)
        else:
            self._put(known, news.item.full_name, news.item)

    def forget(self) -> None:
        self._objects, self.lists, self.index = {}, {}, Index()

    def catch_up(self) -> None:
        changed = set()
        for _ in range(len(self._news)):
            kind, news = self._news.popleft()
            if not isinstance(news, ClusterError):
                self._apply(kind, news)
                changed.add(kind)
            elif kind in self._objects:
                self._lost.setdefault(kind, self._collector.clock.now())
                self.last_error = news
            else:
                self.lists[kind] = news
        self.lists |= {kind: tuple(self._objects[kind].values()) for kind in changed}
