"""Nodes that have never run a GPU pod."""

from collections.abc import Callable
from datetime import timedelta

from gputui.demo import host_files, manifests
from gputui.demo.machine import Machine
from gputui.demo.simulation import Simulation
from gputui.sources.clock import Clock
from gputui.stack.system import LOCKDOWN, OS_RELEASE
from gputui.stack.toolkit import HOST_CONFIG


def _new_machine(clock: Clock) -> Machine:
    """The one that gputui appears to run on, with a driver and the toolkit's packages."""
    machine = Machine(3, clock)
    machine.write(OS_RELEASE, 'PRETTY_NAME="Ubuntu 24.04.3 LTS"\nID=ubuntu\nVERSION_ID="24.04"\n')
    machine.write(LOCKDOWN, "[none] integrity confidentiality\n")
    machine.write("/etc/containerd/config.toml", host_files.PLAIN_CONTAINERD)
    machine.start_engine()
    return machine


def _cluster(clock: Clock, new: Machine, *working: Machine) -> Simulation:
    simulation = Simulation(clock, [*working, new])
    for machine in (*working, new):
        node = manifests.node(machine, with_operator=False)
        node["status"]["nodeInfo"]["kubeletVersion"] = "v1.34.1"
        if machine is new:
            node["metadata"]["labels"] = {"kubernetes.io/arch": "amd64"}
        simulation.store.put(node, simulation.now)
    if working:
        plugin = manifests.helm_plugin("v0.17.4")
        plugin["spec"]["template"]["spec"]["nodeSelector"] = {"nvidia.com/gpu.present": "true"}
        simulation.store.put(plugin, simulation.now)
    simulation.settle(timedelta(hours=1))
    return simulation


def with_packages(clock: Clock) -> Simulation:
    return _cluster(clock, _new_machine(clock))


def bare(clock: Clock) -> Simulation:
    machine = _new_machine(clock)
    machine.remove_driver()
    for path in ("/usr/bin/nvidia-ctk", "/usr/bin/nvidia-container-runtime", HOST_CONFIG):
        del machine.files[path]
    for path in machine.find("/sys/bus/pci/*/uevent"):
        machine.write(path)
    return _cluster(clock, machine)


def joining(clock: Clock) -> Simulation:
    return _cluster(clock, _new_machine(clock), Machine(1, clock), Machine(2, clock))


NEW_NODES: dict[str, Callable[[Clock], Simulation]] = {
    "setup": with_packages,
    "setup-bare": bare,
    "setup-join": joining,
}
