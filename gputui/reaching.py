"""Opens other nodes' hosts, as the user has asked and consented."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from msgspec.structs import asdict, replace

from gputui.errors import READ_ONLY, Blocked, GputuiError
from gputui.repair.fleet.journal import AnyLog, FleetLog
from gputui.repair.world import World
from gputui.sources.collector import HOST_READERS
from gputui.sources.host import Host, Route, Survey


class Reach:
    def __init__(self, world: World, route: Route) -> None:
        """With a `via` in the route, the host of each node that is asked about is opened."""
        self._world, self._remotes = world, world.collector.remotes
        self.route = route

    def _open(self, nodes: Collection[str], route: Route) -> dict[str, Host]:
        if route.via == "pod" and self._world.read_only:
            raise Blocked(f"a helper pod is a change, and {READ_ONLY}; use --via ssh")
        return {node: self._remotes.reach(node, route) for node in nodes if route.via}

    def as_told(self, nodes: Collection[str]) -> None:
        self._open([node for node in nodes if node not in self._remotes.hosts], self.route)

    def as_before(self, log: AnyLog) -> None:
        """A run's hosts are reached over ssh as they were then. A helper pod needs consent each time."""
        plans = [part.passes[0].plan for part in (log.parts if isinstance(log, FleetLog) else [log])]
        routes = {plan.request.node: plan.route for plan in plans}
        # A node that has had no turn is reached as the others were.
        usual = next(filter(None, routes.values()), None)
        given = {name: value for name, value in asdict(self.route).items() if value != getattr(Route(), name)}
        for node in log.passes[0].uids if isinstance(log, FleetLog) else routes:
            route = replace(routes.get(node, usual) or Route(), **given)
            if node not in self._remotes.hosts and (route.via == "ssh" or self.route.via):
                self._open([node], route)

    def now(self, nodes: Collection[str], route: Route, log_in: bool = False) -> dict[str, GputuiError]:
        """Connects anew, and returns the failures. With `log_in` it may prompt, for one node after the other."""

        def connect(node: str, host: Host) -> GputuiError | None:
            try:
                if log_in and host.elevate() == "needs password":
                    host.log_in()
                host.survey(Survey())
                as_user = host.elevate() == "needs password"
            except GputuiError as error:
                self._remotes.leave(node, only=host)
                return error
            return GputuiError("sudo needs your password, so only some of it is read") if as_user else None

        for node in nodes:
            self._remotes.leave(node)
        hosts = self._open(nodes, route)
        with ThreadPoolExecutor(HOST_READERS) as pool:
            errors = list((map if log_in else pool.map)(connect, hosts, hosts.values()))
        return {node: error for node, error in zip(hosts, errors, strict=True) if error}

    def log_in(self, nodes: Collection[str]) -> bool:
        """Prompts on the terminal where that is needed, and says whether it was. One answer may serve all hosts."""
        needed = False
        for host in (self._world.at(node).host for node in nodes):
            with suppress(GputuiError):  # The next look says why.
                needed |= not host.is_root()
                if host.elevate() == "needs password":
                    host.log_in()
        return needed
