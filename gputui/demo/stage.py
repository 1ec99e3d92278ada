"""A working cluster, and the means to break gpu-3, the node that gputui appears to run on."""

from datetime import timedelta

from gputui.demo import host_files, manifests
from gputui.demo.containers import klog
from gputui.demo.machine import GPUS, Machine
from gputui.demo.simulation import Simulation
from gputui.evidence.objects import Pod, Ref
from gputui.repair.edits import Edit, json_patch, patched
from gputui.sources.clock import Clock
from gputui.sources.cluster import Json
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.toolkit import HOST_CONFIG

LOCAL = "gpu-3"
INCIDENT_AGE = timedelta(minutes=40)


def working_cluster(
    clock: Clock, install: Json, *others: Json, engine: str = "containerd://1.7.27"
) -> tuple[Simulation, Machine]:
    machines = [Machine(number, clock, engine) for number in (1, 2, 3, 4)]
    simulation = Simulation(clock, machines)
    for machine in machines:
        simulation.store.put(manifests.node(machine, install["kind"] == "ClusterPolicy"), simulation.now)
        if install["spec"].get("driver", {}).get("enabled"):
            machine.remove_driver()
            machine.write(HOST_CONFIG, host_files.toolkit_config(cli=f'root = "{CONTAINER_ROOT}"'))
    for item in (install, *others):
        simulation.store.put(item, simulation.now)
    simulation.settle(timedelta(days=3))
    simulation.workloads += [
        manifests.workload("pretrain", 4, "gpu-1"),
        manifests.workload("embedder", 3, "gpu-2"),
        manifests.workload("finetune", 2, LOCAL, scratch=True),
        manifests.workload("whisper", 3, "gpu-4"),
    ]
    simulation.settle(timedelta(days=2))
    simulation.now = clock.now() - INCIDENT_AGE
    return simulation, simulation.machines[LOCAL]


def pod_of(simulation: Simulation, daemonset: str, node: str = LOCAL) -> Pod:
    return next(pod for pod in simulation.pods(node) if pod.controller and pod.controller.name == daemonset)


def delete(simulation: Simulation, *daemonsets: str) -> None:
    for daemonset in daemonsets:
        simulation.store.remove(Ref.to(pod_of(simulation, daemonset)))


def edit(simulation: Simulation, ref: Ref, path: tuple[str, ...], value: object) -> None:
    item = simulation.store.objects[ref]
    simulation.store.put(patched(item, json_patch(item, [Edit(path, value)])), simulation.now)


def plugin_withdraws(simulation: Simulation, gpus: int, *lines: str) -> None:
    pod = pod_of(simulation, "nvidia-device-plugin")
    simulation.store.logs[pod.name, pod.spec.containers[0].name] += klog(simulation.now, *lines)
    simulation.plugins[pod.metadata.uid] = (GPUS - gpus, "/")
