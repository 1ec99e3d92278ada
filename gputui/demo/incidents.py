"""Things that happen to a node that worked, each beside its look-alike."""

from gputui.demo import host_files, manifests
from gputui.demo.machine import GPUS
from gputui.demo.simulation import Simulation
from gputui.demo.stage import LOCAL, delete, edit, plugin_withdraws, pod_of, working_cluster
from gputui.evidence.objects import Ref
from gputui.sources.clock import Clock
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.toolkit import HOST_CONFIG


def daemon_reload(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.journal = machine.log_line(simulation.now, f"{LOCAL} systemd[1]: Reloading.")
    plugin_withdraws(
        simulation,
        GPUS,
        "inotify: /var/lib/kubelet/device-plugins/kubelet.sock created, restarting.",
        "Starting Plugins.",
        "Registered device plugin for 'nvidia.com/gpu' with Kubelet",
        *(f"Marking device {uuid} as unhealthy: Unknown Error" for uuid in machine.uuids),
    )
    return simulation


def xid(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.lost_gpus.add(3)
    machine.kernel_log = machine.log_line(simulation.now, "NVRM: Xid (PCI:0000:47:00): 79, GPU has fallen off the bus.")
    plugin_withdraws(
        simulation, 1, f"XidCriticalError: Xid=79 on Device={machine.uuids[3]}; marking device as unhealthy."
    )
    return simulation


def crun(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.16.1"), engine="cri-o://1.30.14")
    machine.write(HOST_CONFIG, host_files.toolkit_config(runtimes='"crun"'))
    delete(simulation, "nvidia-device-plugin")
    return simulation


def validator_race(clock: Clock) -> Simulation:
    simulation, _ = working_cluster(clock, manifests.cluster_policy("v1.11.1", "v0.12.2", driver=False))
    plugin = pod_of(simulation, "nvidia-device-plugin")
    key = (plugin.name, plugin.spec.containers[0].name)
    simulation.store.logs[key] = simulation.store.logs[key].replace('Root": "/"', f'Root": "{CONTAINER_ROOT}"')
    simulation.plugins[plugin.metadata.uid] = (GPUS, CONTAINER_ROOT)
    delete(simulation, "nvidia-operator-validator")
    return simulation


def driver_conflict(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.cluster_policy("v1.10.1", "v0.11.0", driver=True))
    machine.install_driver("", "550.163.01")
    machine.write(HOST_CONFIG, host_files.toolkit_config())
    delete(simulation, "nvidia-driver", "nvidia-device-plugin", "nvidia-operator-validator")
    return simulation


def blocked_drain(clock: Clock) -> Simulation:
    simulation, _ = working_cluster(clock, manifests.cluster_policy("v23.9.1", "v0.14.3", driver=True))
    edit(simulation, Ref("ClusterPolicy", "cluster-policy"), ("spec", "driver", "version"), "580.95.05")
    delete(simulation, "nvidia-driver", "nvidia-device-plugin", "nvidia-operator-validator")
    return simulation


def discovery(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.helm_plugin("v0.18.0"))
    machine.toolkit_version = "1.18.0"
    delete(simulation, "nvidia-device-plugin")
    return simulation


def runtime_not_used(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.18.0"))
    machine.write("/etc/containerd/config.toml", host_files.containerd_config("runc"))
    machine.start_engine()
    delete(simulation, "nvidia-device-plugin")
    return simulation


def stale_cdi(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.write(HOST_CONFIG, host_files.toolkit_config(mode="cdi"))
    machine.write("/etc/cdi/nvidia.yaml", host_files.cdi_spec(machine.uuids, "550.163.01"))
    delete(simulation, "nvidia-device-plugin")
    return simulation


def bad_image(clock: Clock) -> Simulation:
    """Three nodes come back from a new OS image, whose CDI spec names an older driver."""
    simulation, _ = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    for name in ("gpu-1", "gpu-2", "gpu-4"):
        machine = simulation.machines[name]
        machine.write(HOST_CONFIG, host_files.toolkit_config(mode="cdi"))
        machine.write("/etc/cdi/nvidia.yaml", host_files.cdi_spec(machine.uuids, "550.163.01"))
        simulation.store.remove(Ref.to(pod_of(simulation, "nvidia-device-plugin", name)))
    return simulation
