"""One node, with everything that was observed about it."""

import re
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property, wraps
from typing import Any, TypeVar

from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import (
    ClusterPolicy,
    ConfigMap,
    DaemonSet,
    Event,
    Node,
    NVIDIADriver,
    Pod,
    RuntimeClass,
    condition,
)
from gputui.evidence.snapshot import Clue, LogKey
from gputui.stack import pods as pod_state
from gputui.stack.cdi import Cdi
from gputui.stack.driver import Driver
from gputui.stack.engine import Engine
from gputui.stack.plugin import Plugin
from gputui.stack.roles import ROLES, Role, main_container, role_of
from gputui.stack.toolkit import Toolkit
from gputui.stack.versions import image_version

Result = TypeVar("Result")
GRACE = timedelta(minutes=15)
UPGRADE_EVENT = "GPUDriverUpgrade"
_GPU_LABELS = ("nvidia.com/gpu.product", "cloud.google.com/gke-accelerator", "k8s.amazonaws.com/accelerator")
_VENDOR_LABELS = ("karpenter.k8s.aws/instance-gpu-manufacturer", "kubernetes.azure.com/accelerator")
# On AWS, Azure and Google Cloud, without those that carry AMD's GPUs.
_GPU_MACHINE = re.compile(r"[gp]\d+(?!ad)[\w-]*\.|Standard_N[CD](?!.*MI300)|a[234]-|g[24]-")


@dataclass(frozen=True)
class Shared:
    """The cluster-wide objects that bear on every node."""

    listed: frozenset[str]
    daemonsets: dict[Role, list[DaemonSet]]
    policy: ClusterPolicy | None
    runtime_classes: dict[str, RuntimeClass]
    some_node_offers_gpus: bool
    # Recent events in which a controller says that it may not create its pods.
    refusals: tuple[Event, ...]
    config_maps: dict[str, ConfigMap]
    drivers: dict[str, NVIDIADriver]

    @cached_property
    def daemonsets_by_name(self) -> dict[str, DaemonSet]:
        return {each.full_name: each for group in self.daemonsets.values() for each in group}


@dataclass(frozen=True)
class NodeView:
    node: Node
    pods: tuple[Pod, ...]
    events: tuple[Event, ...]
    logs: dict[LogKey, str]
    host: HostEvidence
    # The host was asked for, and did not answer.
    host_lost: bool
    shared: Shared
    loose: Clue | None
    now: datetime
    # What others have worked out from all this, which holds as long as the view does.
    known: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def name(self) -> str:
        return self.node.name

    @property
    def labels(self) -> dict[str, str]:
        return self.node.metadata.labels

    @property
    def in_cluster(self) -> bool:
        """False for a host whose Node object was not seen."""
        return bool(self.node.metadata.uid or self.node.status.conditions)

    @cached_property
    def pods_seen(self) -> bool:
        return (self.in_cluster or bool(self.pods)) and "Pod" in self.shared.listed

    @property
    def is_text_only(self) -> bool:
        """Loose text stands in for the pods."""
        return bool(self.loose and not self.pods)

    @cached_property
    def host_seen(self) -> bool:
        return bool(self.host.looked_at or self.host.probes or self.host.nvml)

    @cached_property
    def ready(self) -> bool | None:
        ready = condition(self.node.status.conditions, "Ready")
        return ready.status == "True" if ready else None

    @property
    def is_booting(self) -> bool:
        """Whether it joined or rebooted recently."""
        times = [event.last_seen for event in self.events if event.reason == "Rebooted"]
        return any(time and self.now - time < GRACE for time in (*times, self.node.metadata.creation_timestamp))

    @cached_property
    def capacity(self) -> dict[str, int]:
        return pod_state.gpu_amounts(self.node.status.capacity)

    @cached_property
    def allocatable(self) -> dict[str, int]:
        return pod_state.gpu_amounts(self.node.status.allocatable)

    @cached_property
    def gpu_total(self) -> int:
        """By the PCI bus, where the kubelet has never been told of any."""
        return sum(self.capacity.values()) or len(self.driver.pci_gpus or ())

    @cached_property
    def used(self) -> Counter[str]:
        return sum((pod_state.gpu_requests(pod) for pod in self.gpu_pods if not pod.finished), Counter())

    @cached_property
    def withheld(self) -> dict[str, int]:
        """GPUs that the kubelet knows of and does not offer."""
        short = {name: total - self.allocatable.get(name, 0) for name, total in self.capacity.items()}
        return {name: missing for name, missing in short.items() if missing > 0}

    @cached_property
    def offers_all_gpus(self) -> bool:
        return any(self.allocatable.values()) and not self.withheld

    @cached_property
    def has_gpus(self) -> bool:
        """Whether anything shows a GPU. A plugin pod does not: the static manifest runs on every node."""
        return bool(
            self.capacity
            or self.loose
            or _GPU_MACHINE.match(self.labels.get("node.kubernetes.io/instance-type", ""))
            or any(self.labels.get(label) == "nvidia" for label in _VENDOR_LABELS)
            or self.driver.pci_gpus
            or self.driver.loaded
            or self.labels.get("nvidia.com/gpu.present") == "true"
            or any(label in self.labels for label in _GPU_LABELS)
            or any(k.startswith("feature.node.kubernetes.io/pci-") and "10de" in k for k in self.labels)
        )

    @cached_property
    def is_bystander(self) -> bool:
        """The plugin idles here, nothing shows a GPU, and it works elsewhere: most likely a CPU node."""
        idle = self.plugin is not None and self.plugin.pod.ready and not self.has_gpus
        return idle and (self.shared.some_node_offers_gpus or self.driver.pci_gpus == [])

    @cached_property
    def stack_pods(self) -> dict[Role, list[Pod]]:
        """Newest first, and terminating pods last."""
        found: dict[Role, list[Pod]] = {}
        for pod in self.pods:
            if role := role_of(pod.metadata, pod.spec):
                found.setdefault(role, []).append(pod)
        for pods in (pods for pods in found.values() if len(pods) > 1):
            pods.sort(
                key=lambda p: (not p.metadata.deletion_timestamp, p.metadata.creation_timestamp or self.now),
                reverse=True,
            )
        return {role: found[role] for role in ROLES if role in found}

    def pod(self, role: Role) -> Pod | None:
        return self.stack_pods[role][0] if role in self.stack_pods else None

    @cached_property
    def gpu_pods(self) -> list[Pod]:
        """Workloads that use GPUs, finished ones included."""
        return [p for p in self.pods if pod_state.uses_gpus(p) and not role_of(p.metadata, p.spec)]

    def daemonset_of(self, pod: Pod) -> DaemonSet | None:
        owner = pod.controller
        if owner is None or owner.kind != "DaemonSet":
            return None
        return self.shared.daemonsets_by_name.get(f"{pod.metadata.namespace}/{owner.name}")

    @cached_property
    def daemonset_names(self) -> set[str]:
        """Those that run the stack's pods here."""
        owners = (self.daemonset_of(pod) for pods in self.stack_pods.values() for pod in pods)
        return {each.full_name for each in owners if each}

    @cached_property
    def plugin(self) -> Plugin | None:
        pod = self.pod(Role.PLUGIN)
        if pod is None:
            return None
        key = LogKey.of(pod, main_container(pod.spec).name)
        log = self.logs.get(key)
        if not log and self.failures(pod):
            log = self.logs.get(key._replace(previous=True), log)
        return Plugin(pod, self.daemonset_of(pod), log)

    @cached_property
    def driver(self) -> Driver:
        return Driver(self.host)

    @cached_property
    def engine(self) -> Engine:
        return Engine(self.node, self.host)

    @cached_property
    def toolkit(self) -> Toolkit:
        pod = self.pod(Role.TOOLKIT)
        return Toolkit(self.host, self.engine, image_version(main_container(pod.spec).image) if pod else None)

    @cached_property
    def cdi(self) -> Cdi:
        return Cdi(self.host, self.toolkit.spec_folders)

    def handler_of(self, pod: Pod) -> str:
        """The runtime handler that the pod names; empty for the engine's default."""
        name = pod.spec.runtime_class_name
        return known.handler if (known := self.shared.runtime_classes.get(name)) else name

    def under_nvidia_runtime(self, pod: Pod) -> bool | None:
        handler, runtimes = self.handler_of(pod), self.engine.runtimes
        if runtimes:
            return runtimes.is_nvidia(handler or runtimes.default)
        return "nvidia" in handler if handler else None

    def failures(self, pod: Pod) -> list[Clue]:
        """What the kubelet says is wrong with the pod now."""
        if pod.metadata.deletion_timestamp:
            return []
        if pod.status.phase == "Failed" and pod.status.message:
            return [Clue(f"pod {pod.full_name}", f"{pod.status.reason}: {pod.status.message}")]
        return [
            Clue(f"pod {pod.full_name} ({status.name})", why)
            for status in pod.statuses
            if (why := pod_state.failure(status, self.now))
        ]

    def warnings(self, pod: Pod) -> list[Clue]:
        """Recent warning events of a pod that is not well."""
        if pod.ready or pod.finished:
            return []
        return [
            Clue(f"event on {pod.full_name}", f"{event.reason}: {event.message.strip()}")
            for event in self.events
            if event.type == "Warning"
            and event.reason not in ("BackOff", "FailedScheduling")
            and (event.involved_object.namespace, event.involved_object.name) == (pod.metadata.namespace, pod.name)
            and event.involved_object.uid in ("", pod.metadata.uid)
            and (event.last_seen is None or self.now - event.last_seen < GRACE)
        ]

    def complaints(self, pod: Pod) -> list[Clue]:
        """All that the cluster says against the pod, without its logs."""
        return self.failures(pod) + self.warnings(pod)

    def is_history(self, pod: Pod) -> bool:
        """A pod that ended well, or failed over an hour ago. A rejected one that nothing replaces stays news."""
        if pod.status.phase != "Failed":
            return pod.finished
        if pod.status.reason == "UnexpectedAdmissionError" and pod.controller is None:
            return False
        ready = condition(self.node.status.conditions, "Ready")
        # After a reboot, old pods are admitted anew.
        rejected = ready.last_transition_time if ready and not pod.statuses else None
        ended = max(filter(None, (pod_state.last_progress(pod), rejected)), default=None)
        return ended is not None and (self.now - ended > 4 * GRACE or self._is_replaced(pod, ended))

    def _is_replaced(self, pod: Pod, ended: datetime) -> bool:
        newer = (each for each in self.gpu_pods if each.ready and each.controller == pod.controller)
        return pod.controller is not None and any((pod_state.last_progress(each) or ended) >= ended for each in newer)

    def current_logs(self, pod: Pod) -> list[LogKey]:
        """The logs that describe the pod's present, read or not."""
        keys = []
        for status in pod.statuses:
            failing = pod_state.failure(status, self.now)
            if failing or status.state.running:
                keys.append(LogKey.of(pod, status.name))
            if failing and status.restart_count and not status.state.terminated:
                keys.append(LogKey.of(pod, status.name, previous=True))
        return keys

    def said_by(self, pod: Pod) -> list[Clue]:
        """The pod's failures, warnings and whole current logs."""
        logs = [Clue(str(key), self.logs[key]) for key in self.current_logs(pod) if key in self.logs]
        return self.complaints(pod) + logs

    @cached_property
    def all_pods_complaints(self) -> list[Clue]:
        """What the kubelet says of every pod: with NVIDIA's as the default runtime, its faults reach them all."""
        pods = (pod for pod in self.pods if not pod.ready and not self.is_history(pod))
        return [clue for pod in pods for clue in self.complaints(pod)]

    @cached_property
    def advancing(self) -> bool:
        """Whether the node or one of the stack's pods started something recently."""
        ready = condition(self.node.status.conditions, "Ready")
        times = [pod_state.last_progress(pod) for pods in self.stack_pods.values() for pod in pods]
        times.append(ready.last_transition_time if ready and self.ready else self.node.metadata.creation_timestamp)
        times += [taint.time_added for taint in self.node.spec.taints]
        steps = (event for event in self.events if event.reason in ("NodeNotSchedulable", UPGRADE_EVENT))
        times += [event.last_seen for event in steps if event.type != "Warning"]
        times += [daemonset.metadata.creation_timestamp for daemonset in self.shared.daemonsets.get(Role.PLUGIN, [])]
        return any(time and self.now - time < GRACE for time in times)


def remembered(work: Callable[[NodeView], Result]) -> Callable[[NodeView], Result]:
    """For what is asked of every node each time that any of them changes."""

    @wraps(work)
    def recall(view: NodeView) -> Any:
        if work not in view.known:
            view.known[work] = work(view)
        return view.known[work]

    return recall
