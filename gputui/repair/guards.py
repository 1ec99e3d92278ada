"""Guards that several remedies share. They judge evidence alone."""

from collections.abc import Iterator

from gputui.evidence.objects import Pod, PodDisruptionBudget
from gputui.evidence.snapshot import Evidence
from gputui.evidence.text import count, some
from gputui.repair.plan import Check
from gputui.stack import device_access, operator
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


def require(name: str, holds: object, otherwise: str, passed: str = "") -> Check:
    return Check(name, "passed", passed) if holds else Check(name, "blocked", otherwise)


def node_is_up(view: NodeView) -> Check:
    why = f"{view.name} is not Ready" if view.in_cluster else f"{view.name} was not seen in a cluster"
    return require("Node is up", view.ready and view.pods_seen, why if not view.ready else "its pods were not seen")


def nobody_else_at_work(views: list[NodeView]) -> Check:
    name = "No upgrade under way"
    for view in views:
        if work := operator.advancing_work(view):
            return Check(name, "blocked", f"{work} is advancing on {view.name}; let it finish or stall first")
    return Check(name, "passed", "")


def no_gpu_fault(views: list[NodeView]) -> Check:
    """Any restart makes the plugin forget which GPUs it has withdrawn."""
    name = "No faulty GPU"
    for view in views:
        if faults := gpu_faults(view):
            why = f"a new plugin on {view.name} would advertise a faulty GPU again: {faults[0].text}"
            return Check(name, "blocked", why)
        plugin = view.plugin if view.withheld and view.ready else None
        if plugin and plugin.pod.ready and plugin.log is None and view.host.output("kernel-log") is None:
            why = f"{view.name} withholds GPUs, and neither the plugin's log nor the kernel's could be read"
            return Check(name, "blocked", why)
    if unseen := [view.name for view in views if not view.host_seen or view.host.output("kernel-log") is None]:
        return Check(name, "not seen", f"the cluster shows none; no kernel log from {some(unseen, 3)}")
    return Check(name, "passed", "no Xid or NVML fault")


def driver_works(view: NodeView) -> Check:
    name, pod = "Driver works", view.pod(Role.DRIVER)
    smi = view.host.probes.get("nvidia-smi")
    if pod and not pod.ready:
        return Check(name, "blocked", f"the driver pod {pod.full_name} is not Ready")
    if view.driver.working():
        return Check(name, "passed", "the GPUs answer on the host")
    if view.driver.loaded is False:
        return Check(name, "blocked", "no nvidia module is loaded")
    if smi and smi.exit not in (0, 127):
        return Check(name, "blocked", f"nvidia-smi fails on the host: {smi.complaint}")
    return Check(name, "not seen", f"{view.name}'s GPUs were not read")


def plugin_can_be_recreated(view: NodeView) -> Iterator[Check]:
    name, plugin = "Plugin comes back", view.plugin
    if plugin is None or plugin.daemonset is None:
        yield Check(name, "blocked", f"no DaemonSet runs a device plugin pod on {view.name}")
    elif paused := operator.paused_labels(view):
        yield Check(name, "blocked", f"the operands are paused: {paused[0].text}")
    elif (
        any(each.name == "toolkit-validation" for each in plugin.pod.spec.init_containers)
        and view.host.exists(f"{operator.VALIDATIONS}/toolkit-ready") is False
    ):
        yield Check(name, "blocked", "the toolkit has not been validated, so a new pod would wait in Init")
    else:
        yield Check(name, "passed", f"DaemonSet {plugin.daemonset.full_name} recreates it")


def new_plugin_gets_devices(view: NodeView) -> Check:
    name = "New container gets the GPUs"
    if not device_access.plugin_protected(view) and (crun := device_access.crun_denies(view)):
        return Check(name, "blocked", f"crun would deny them again: {crun[0].text}")
    if not device_access.plugin_protected(view) and view.toolkit.no_cgroups:
        return Check(name, "blocked", "the toolkit is set to no-cgroups")
    return Check(name, "passed", "") if view.host_seen else Check(name, "not seen", "the host's runtime was not read")


def budgets_allow(evidence: Evidence, pods: list[Pod]) -> Check:
    name = "Disruption budgets"
    if "PodDisruptionBudget" not in evidence.listed:
        return Check(name, "not seen", "not listed; the API server still enforces them")
    for budget in evidence.all(PodDisruptionBudget):
        selector = budget.spec.selector
        covered = [
            pod
            for pod in pods
            if selector
            and pod.metadata.namespace == budget.metadata.namespace
            and selector.matches(pod.metadata.labels)
        ]
        if budget.status.disruptions_allowed < 1 and any(pod.ready for pod in covered):
            return Check(name, "blocked", f"{budget.full_name} allows no eviction of {covered[0].full_name}")
    return Check(name, "passed", f"none forbids evicting {count(len(pods), 'pod')}")
