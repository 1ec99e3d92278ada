"""The demo's incidents. Each breaks gpu-3, the node that gputui appears to run on."""

from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from gputui.demo import host_files, manifests
from gputui.demo.containers import klog
from gputui.demo.machine import GPUS, Machine
from gputui.demo.simulation import Simulation
from gputui.evidence.objects import Pod, Ref
from gputui.repair.edits import Edit, json_patch, patched
from gputui.repair.world import World
from gputui.sources.clock import Clock
from gputui.sources.cluster import Json
from gputui.sources.collector import Collector
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.toolkit import HOST_CONFIG

LOCAL = "gpu-3"
_INCIDENT_AGE = timedelta(minutes=40)


def _working_cluster(clock: Clock, install: Json, engine: str = "containerd://1.7.27") -> tuple[Simulation, Machine]:
    machines = [Machine(number, clock, engine) for number in (1, 2, 3, 4)]
    simulation = Simulation(clock, machines)
    for machine in machines:
        simulation.store.put(manifests.node(machine, install["kind"] == "ClusterPolicy"), simulation.now)
        if install["spec"].get("driver", {}).get("enabled"):
            machine.remove_driver()
    simulation.store.put(install, simulation.now)
    simulation.settle(timedelta(days=3))
    simulation.workloads += [
        manifests.workload("pretrain", 4, "gpu-1"),
        manifests.workload("embedder", 3, "gpu-2"),
        manifests.workload("finetune", 2, LOCAL, scratch=True),
        manifests.workload("whisper", 3, "gpu-4"),
    ]
    simulation.settle(timedelta(days=2))
    simulation.now = clock.now() - _INCIDENT_AGE
    return simulation, simulation.machines[LOCAL]


def _pod(simulation: Simulation, daemonset: str) -> Pod:
    return next(pod for pod in simulation.pods(LOCAL) if pod.controller and pod.controller.name == daemonset)


def _delete(simulation: Simulation, *daemonsets: str) -> None:
    for daemonset in daemonsets:
        simulation.store.remove(Ref.to(_pod(simulation, daemonset)))


def _edit(simulation: Simulation, ref: Ref, path: tuple[str, ...], value: object) -> None:
    item = simulation.store.objects[ref]
    simulation.store.put(patched(item, json_patch(item, [Edit(path, value)])), simulation.now)


def _plugin_withdraws(simulation: Simulation, gpus: int, *lines: str) -> None:
    pod = _pod(simulation, "nvidia-device-plugin")
    simulation.store.logs[pod.name, pod.spec.containers[0].name] += klog(simulation.now, *lines)
    simulation.plugins[pod.metadata.uid] = (GPUS - gpus, "/")


def daemon_reload(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.journal = machine.log_line(simulation.now, f"{LOCAL} systemd[1]: Reloading.")
    _plugin_withdraws(
        simulation,
        GPUS,
        "inotify: /var/lib/kubelet/device-plugins/kubelet.sock created, restarting.",
        "Starting Plugins.",
        "Registered device plugin for 'nvidia.com/gpu' with Kubelet",
        *(f"Marking device {uuid} as unhealthy: Unknown Error" for uuid in machine.uuids),
    )
    return simulation


def xid(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.lost_gpus.add(3)
    machine.kernel_log = machine.log_line(simulation.now, "NVRM: Xid (PCI:0000:47:00): 79, GPU has fallen off the bus.")
    _plugin_withdraws(
        simulation, 1, f"XidCriticalError: Xid=79 on Device={machine.uuids[3]}; marking device as unhealthy."
    )
    return simulation


def crun(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.static_plugin("v0.16.1"), "cri-o://1.30.14")
    machine.write(HOST_CONFIG, host_files.toolkit_config(runtimes='"crun"'))
    _delete(simulation, "nvidia-device-plugin")
    return simulation


def validator_race(clock: Clock) -> Simulation:
    simulation, _ = _working_cluster(clock, manifests.cluster_policy("v1.11.1", "v0.12.2", driver=False))
    plugin = _pod(simulation, "nvidia-device-plugin")
    key = (plugin.name, plugin.spec.containers[0].name)
    simulation.store.logs[key] = simulation.store.logs[key].replace('Root": "/"', f'Root": "{CONTAINER_ROOT}"')
    simulation.plugins[plugin.metadata.uid] = (GPUS, CONTAINER_ROOT)
    _delete(simulation, "nvidia-operator-validator")
    return simulation


def driver_conflict(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.cluster_policy("v1.10.1", "v0.11.0", driver=True))
    machine.install_driver("", "550.163.01")
    _delete(simulation, "nvidia-driver", "nvidia-device-plugin", "nvidia-operator-validator")
    return simulation


def blocked_drain(clock: Clock) -> Simulation:
    simulation, _ = _working_cluster(clock, manifests.cluster_policy("v23.9.1", "v0.14.3", driver=True))
    _edit(simulation, Ref("ClusterPolicy", "cluster-policy"), ("spec", "driver", "version"), "580.95.05")
    _delete(simulation, "nvidia-driver", "nvidia-device-plugin", "nvidia-operator-validator")
    return simulation


def discovery(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.helm_plugin("v0.18.0"))
    machine.toolkit_version = "1.18.0"
    _delete(simulation, "nvidia-device-plugin")
    return simulation


def runtime_not_used(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.static_plugin("v0.18.0"))
    machine.write("/etc/containerd/config.toml", host_files.containerd_config("runc"))
    machine.start_engine()
    _delete(simulation, "nvidia-device-plugin")
    return simulation


def stale_cdi(clock: Clock) -> Simulation:
    simulation, machine = _working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.write(HOST_CONFIG, host_files.toolkit_config(mode="cdi"))
    machine.write("/etc/cdi/nvidia.yaml", host_files.cdi_spec(machine.uuids, "550.163.01"))
    _delete(simulation, "nvidia-device-plugin")
    return simulation


SCENARIOS: dict[str, Callable[[Clock], Simulation]] = {
    each.__name__.replace("_", "-"): each
    for each in (
        daemon_reload,
        xid,
        crun,
        validator_race,
        driver_conflict,
        blocked_drain,
        discovery,
        runtime_not_used,
        stale_cdi,
    )
}


def simulate(scenario: str, clock: Clock) -> Simulation:
    simulation = SCENARIOS[scenario](clock)
    simulation.settle(_INCIDENT_AGE)
    simulation.workloads.append(manifests.workload("reranker", 2))
    simulation.settle(_INCIDENT_AGE / 2)
    return simulation


def world_of(simulation: Simulation, state_folder: Path, read_only: bool = False) -> World:
    collector = Collector(simulation.cluster, simulation.machines[LOCAL], simulation.clock)
    return World(collector, state_folder, f"root@{LOCAL}", read_only, steady_for=2)
