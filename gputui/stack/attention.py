"""Which logs are worth reading: only where something is wrong, or where the user is looking."""

from collections.abc import Iterator

from gputui.evidence.objects import Pod, Ref
from gputui.evidence.snapshot import LogKey
from gputui.stack.node import NodeView
from gputui.stack.operator import MIG_LABEL
from gputui.stack.roles import Role, telling_container

_READ = (Role.DRIVER, Role.TOOLKIT, Role.PLUGIN, Role.VALIDATOR, Role.VALIDATION_JOB, Role.MIG_MANAGER, Role.MPS_DAEMON)
_MOST_WORKLOADS = 8


def wanted_logs(view: NodeView, focused: bool) -> list[LogKey]:
    if view.ready is False:
        return []  # The kubelet serves logs, so each request would wait for its time-out.
    stack = [pod for role in _READ if (pod := view.pod(role)) and pod.status.phase != "Succeeded"]
    unwell = [pod for pod in stack if not pod.ready or view.failures(pod)]
    if view.plugin and (focused or not (view.offers_all_gpus or view.is_bystander)) and view.plugin.pod not in unwell:
        unwell.append(view.plugin.pod)
    if view.labels.get(MIG_LABEL) == "failed":
        unwell += view.stack_pods.get(Role.MIG_MANAGER, [])
    workloads = [pod for pod in view.gpu_pods if not pod.ready and not view.is_history(pod)][:_MOST_WORKLOADS]
    return [key for pod in unwell + workloads for key in view.current_logs(pod)]


def referred_objects(view: NodeView) -> Iterator[Ref]:
    """The plugin's ConfigMaps, and the NVIDIADriver behind the driver pod."""
    if plugin := view.plugin:
        mounted = (volume.config_map for volume in plugin.pod.spec.volumes)
        yield from (Ref("ConfigMap", each.name, plugin.pod.metadata.namespace) for each in mounted if each)
    pod = view.pod(Role.DRIVER)
    owner = daemonset.controller if pod and (daemonset := view.daemonset_of(pod)) else None
    if owner and owner.kind == "NVIDIADriver":
        yield Ref(owner.kind, owner.name)


def most_telling_log(view: NodeView, pod_name: str | None) -> tuple[Pod, str] | None:
    """The pod and container to show first: a failing one, lowest in the stack, or else the plugin."""
    pods = [pod for role in _READ for pod in view.stack_pods.get(role, [])]
    failing = [pod for pod in pods + view.gpu_pods if view.failures(pod) and not view.is_history(pod)]
    named = [pod for pod in view.pods if pod.full_name == pod_name]
    pod = next(iter(named + failing + view.stack_pods.get(Role.PLUGIN, []) + pods), None)
    if pod is None:
        return None
    return pod, telling_container(pod)
