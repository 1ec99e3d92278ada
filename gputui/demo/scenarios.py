"""The demo's scenarios, by name."""

from collections.abc import Callable
from pathlib import Path

from gputui.demo import exporter, incidents, manifests, misconfigurations
from gputui.demo.helm import DemoHelm
from gputui.demo.new_nodes import NEW_NODES
from gputui.demo.remote import simulation_hosts
from gputui.demo.simulation import Simulation
from gputui.demo.stage import INCIDENT_AGE, LOCAL
from gputui.repair.world import World
from gputui.sources.clock import Clock
from gputui.sources.collector import Collector

SCENARIOS: dict[str, Callable[[Clock], Simulation]] = {
    each.__name__.replace("_", "-"): each
    for each in (
        incidents.daemon_reload,
        incidents.xid,
        incidents.crun,
        incidents.validator_race,
        incidents.driver_conflict,
        incidents.blocked_drain,
        incidents.discovery,
        incidents.runtime_not_used,
        incidents.stale_cdi,
        incidents.bad_image,
        misconfigurations.unlabelled,
        misconfigurations.tainted,
        misconfigurations.left_paused,
        misconfigurations.upgrade_failed,
        misconfigurations.no_runtime_class,
        misconfigurations.wrong_containerd,
        misconfigurations.wrong_driver_root,
        misconfigurations.no_cgroups,
        misconfigurations.unread_drop_in,
        misconfigurations.cgroup_mismatch,
        misconfigurations.memory_limit,
        misconfigurations.fabric_manager,
        misconfigurations.gpu_replaced,
    )
}


def simulate(scenario: str, clock: Clock) -> Simulation:
    if scenario in NEW_NODES:
        return NEW_NODES[scenario](clock)
    simulation = SCENARIOS[scenario](clock)
    simulation.settle(INCIDENT_AGE)
    simulation.workloads.append(manifests.workload("reranker", 2))
    simulation.settle(INCIDENT_AGE / 2)
    exporter.install(simulation, "gpu-1", "gpu-2")
    return simulation


def world_of(simulation: Simulation, state_folder: Path, read_only: bool = False) -> World:
    collector = Collector(
        simulation.cluster, simulation.machines[LOCAL], simulation.clock, simulation_hosts(simulation)
    )
    return World(collector, state_folder, f"root@{LOCAL}", read_only, steady_for=2, helm=DemoHelm(simulation))
