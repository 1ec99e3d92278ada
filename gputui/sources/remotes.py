"""The other nodes whose hosts the user has asked for."""

import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from gputui.errors import Blocked
from gputui.sources.host import Host, Route

Open = Callable[[str, Route], Host]


class Remotes:
    def __init__(self, open_host: Open) -> None:
        self._open = open_host
        self._changing = threading.Lock()
        self._closed = False
        # Replaced and never changed, so that any thread may read them.
        self.hosts: dict[str, Host] = {}
        self.routes: dict[str, Route] = {}

    def reach(self, node: str, route: Route) -> Host:
        if self.routes.get(node) != route:
            self.leave(node)
        with self._changing:
            if self._closed:
                raise Blocked(f"the host of {node} is not opened, as gputui has left this cluster")
            if node not in self.hosts:
                self.hosts, self.routes = self.hosts | {node: self._open(node, route)}, self.routes | {node: route}
            return self.hosts[node]

    def leave(self, node: str, only: Host | None = None) -> None:
        """With `only`, a newer way to the node stays open."""
        with self._changing:
            host = self.hosts.get(node)
            if only and host is not only:
                return
            self.hosts = {name: each for name, each in self.hosts.items() if name != node}
            self.routes = {name: each for name, each in self.routes.items() if name != node}
        if host:
            host.close()

    def leave_all(self) -> None:
        with ThreadPoolExecutor(32) as pool:
            list(pool.map(self.leave, self.hosts))

    def close(self) -> None:
        """For good: a preview that is still at work must not start a helper pod that nothing would remove."""
        with self._changing:
            self._closed = True
        self.leave_all()

    @contextmanager
    def closed_if_interrupted(self) -> Iterator[None]:
        """After Ctrl-C, threads that are still at work must start no more helper pods."""
        try:
            yield
        except KeyboardInterrupt:
            self.close()
            raise
