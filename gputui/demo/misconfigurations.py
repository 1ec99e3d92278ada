"""Nodes on which one setting is wrong."""

from gputui.demo import host_files, manifests
from gputui.demo.simulation import Simulation, crashed
from gputui.demo.stage import LOCAL, delete, edit, pod_of, working_cluster
from gputui.evidence.objects import Ref
from gputui.sources.clock import Clock
from gputui.stack.distributions import RKE2
from gputui.stack.driver import CONTAINER_ROOT, FABRIC_MANAGER
from gputui.stack.operator import DEPLOY, UPGRADE_LABEL
from gputui.stack.toolkit import HOST_CONFIG, OPERATOR_CONFIG, OPERATOR_FOLDER

_NODE = Ref("Node", LOCAL)
_PLUGIN = "nvidia-device-plugin"
_CONTAINERD = "/etc/containerd/config.toml"


def unlabelled(clock: Clock) -> Simulation:
    plugin = manifests.helm_plugin("v0.17.4")
    plugin["spec"]["template"]["spec"]["nodeSelector"] = {"nvidia.com/gpu.present": "true"}
    simulation, _ = working_cluster(clock, plugin)
    edit(simulation, _NODE, ("metadata", "labels", "nvidia.com/gpu.present"), None)
    return simulation


def tainted(clock: Clock) -> Simulation:
    simulation, _ = working_cluster(clock, manifests.helm_plugin("v0.17.4"))
    edit(simulation, _NODE, ("spec", "taints"), [{"key": "team", "value": "vision", "effect": "NoSchedule"}])
    return simulation


def left_paused(clock: Clock) -> Simulation:
    simulation, _ = working_cluster(clock, manifests.cluster_policy("v24.6.2", "v0.16.2", driver=True))
    for operand in ("device-plugin", "operator-validator"):
        edit(simulation, _NODE, ("metadata", "labels", DEPLOY + operand), "paused-for-driver-upgrade")
    return simulation


def upgrade_failed(clock: Clock) -> Simulation:
    simulation, _ = working_cluster(clock, manifests.cluster_policy("v24.6.2", "v0.16.2", driver=True))
    edit(simulation, _NODE, ("metadata", "labels", UPGRADE_LABEL), "upgrade-failed")
    return simulation


def no_runtime_class(clock: Clock) -> Simulation:
    plugin = manifests.helm_plugin("v0.17.4")
    plugin["spec"]["template"]["spec"]["runtimeClassName"] = "nvidia"
    simulation, _ = working_cluster(clock, plugin, manifests.RUNTIME_CLASS)
    simulation.store.remove(Ref("RuntimeClass", "nvidia"))
    delete(simulation, _PLUGIN)
    return simulation


def wrong_containerd(clock: Clock) -> Simulation:
    policy = manifests.cluster_policy("v24.6.2", "v0.16.2", driver=False, toolkit=True)
    simulation, machine = working_cluster(clock, policy)
    for name in simulation.machines:
        edit(simulation, Ref("Node", name), ("status", "nodeInfo", "kubeletVersion"), "v1.30.4+rke2r1")
    machine.socket = RKE2.socket
    delete(simulation, "nvidia-container-toolkit")
    return simulation


def wrong_driver_root(clock: Clock) -> Simulation:
    policy = manifests.cluster_policy("v24.6.2", "v0.16.2", driver=False, toolkit=True)
    simulation, machine = working_cluster(clock, policy)
    machine.write(_CONTAINERD, host_files.containerd_config("nvidia", folder=OPERATOR_FOLDER))
    machine.write(f"{OPERATOR_FOLDER}/nvidia-container-runtime", "#!/bin/sh\n")
    machine.start_engine()
    machine.write(OPERATOR_CONFIG, host_files.toolkit_config(cli=f'root = "{CONTAINER_ROOT}"'))
    delete(simulation, _PLUGIN)
    return simulation


def no_cgroups(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.write(HOST_CONFIG, host_files.toolkit_config(cli="no-cgroups = true"))
    delete(simulation, _PLUGIN)
    return simulation


def unread_drop_in(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.18.0"))
    machine.write("/etc/containerd/config.d/99-nvidia.toml", host_files.containerd_config("nvidia"))
    machine.write(_CONTAINERD, 'version = 2\nimports = ["/etc/containerd/conf.d/*.toml"]\n')
    machine.start_engine()
    delete(simulation, _PLUGIN)
    return simulation


def cgroup_mismatch(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.write(_CONTAINERD, host_files.containerd_config("nvidia").replace("true, Binary", "false, Binary"))
    machine.start_engine()
    delete(simulation, _PLUGIN)
    return simulation


def memory_limit(clock: Clock) -> Simulation:
    plugin = manifests.helm_plugin("v0.17.4")
    plugin["spec"]["template"]["spec"]["containers"][0]["resources"] = {"limits": {"memory": "64Mi"}}
    simulation, machine = working_cluster(clock, plugin)
    machine.plugin_memory = 100 << 20
    delete(simulation, _PLUGIN)
    return simulation


def fabric_manager(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    machine.write("/sys/bus/pci/devices/0000:07:00.0/vendor", "0x10de")
    machine.write("/sys/bus/pci/devices/0000:07:00.0/class", "0x068000")
    machine.units.append(FABRIC_MANAGER)
    return simulation


def gpu_replaced(clock: Clock) -> Simulation:
    simulation, machine = working_cluster(clock, manifests.static_plugin("v0.17.4"))
    error = f"nvidia-container-cli: device error: unknown device id: {machine.uuids[0].replace('GPU-3', 'GPU-9')}"
    status = {"name": "finetune", **crashed(simulation.now, error)}
    edit(
        simulation,
        Ref.to(pod_of(simulation, "finetune")),
        ("status",),
        {"phase": "Running", "containerStatuses": [status]},
    )
    return simulation
