"""The demo's other machines, which either transport reaches at once."""

from gputui.demo.simulation import Simulation
from gputui.sources.host import Host, Route, Unreachable
from gputui.sources.remotes import Open


def simulation_hosts(simulation: Simulation) -> Open:
    def open_host(node: str, route: Route) -> Host:
        if node not in simulation.machines:
            raise Unreachable(f"there is no node {node}")
        simulation.machines[node].via = route.via
        return simulation.machines[node]

    return open_host
