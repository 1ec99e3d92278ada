"""Sorts evidence by node."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import timedelta
from functools import cached_property
from typing import TypeVar, cast

from gputui.evidence.host import UNSEEN_HOST
from gputui.evidence.objects import (
    ClusterPolicy,
    ConfigMap,
    DaemonSet,
    Event,
    Metadata,
    Node,
    NVIDIADriver,
    Pod,
    PodDisruptionBudget,
    RuntimeClass,
)
from gputui.evidence.snapshot import Evidence, LogKey
from gputui.stack.node import NodeView, Shared
from gputui.stack.pods import HELPER_LABEL, gpu_amounts, gpu_requests
from gputui.stack.roles import Role, role_of

Result = TypeVar("Result")
# A controller that is refused tries again at least this often.
_RETRIED = timedelta(minutes=20)


def _shared(evidence: Evidence) -> Shared:
    daemonsets: dict[Role, list[DaemonSet]] = {}
    for daemonset in evidence.all(DaemonSet):
        if role := role_of(daemonset.spec.template.metadata, daemonset.spec.template.spec):
            daemonsets.setdefault(role, []).append(daemonset)
    return Shared(
        evidence.listed,
        daemonsets,
        next(iter(evidence.all(ClusterPolicy)), None),
        {each.name: each for each in evidence.all(RuntimeClass) if HELPER_LABEL not in each.metadata.labels},
        evidence.all(PodDisruptionBudget),
        any(any(gpu_amounts(node.status.allocatable).values()) for node in evidence.all(Node)),
        tuple(
            event
            for event in evidence.all(Event)
            if event.reason == "FailedCreate" and not (event.last_seen and evidence.taken - event.last_seen > _RETRIED)
        ),
        {each.full_name: each for each in evidence.all(ConfigMap)},
        {each.name: each for each in evidence.all(NVIDIADriver)},
    )


class Fleet:
    def __init__(self, evidence: Evidence, earlier: "Fleet | None" = None) -> None:
        """A node that is as it was in `earlier` keeps its view, and with it all that was worked out."""
        self.evidence = evidence
        self._judgements: dict[Hashable, object] = {}
        self.shared = _shared(evidence)
        if earlier and earlier.shared == self.shared:
            self.shared = earlier.shared

        pods: dict[str, list[Pod]] = defaultdict(list)
        node_of: dict[tuple[str, str], str] = {}
        for pod in (pod for pod in evidence.all(Pod) if HELPER_LABEL not in pod.metadata.labels):
            pods[pod.spec.node_name].append(pod)
            node_of[pod.metadata.namespace, pod.name] = pod.spec.node_name
        events: dict[str, list[Event]] = defaultdict(list)
        for event in evidence.all(Event):
            about = event.involved_object
            events[about.name if about.kind == "Node" else node_of.get((about.namespace, about.name), "")].append(event)
        logs: dict[str, dict[LogKey, str]] = defaultdict(dict)
        for key, text in evidence.logs.items():
            logs[node_of.get((key.namespace, key.pod), "")][key] = text

        # Without the right to list nodes, they are still known by the pods on them.
        names = [*evidence.hosts, *evidence.loose, *(() if "Node" in evidence.listed else filter(None, pods))]
        nodes = {name: Node(Metadata(name=name)) for name in names}
        nodes |= {node.name: node for node in evidence.all(Node)}
        self._unscheduled = pods.pop("", [])
        self.nodes: dict[str, NodeView] = {}
        for name in sorted(nodes):
            host = evidence.hosts.get(name, UNSEEN_HOST)
            seen = (nodes[name], tuple(pods[name]), tuple(events[name]), logs[name], host, self.shared)
            old = earlier.nodes.get(name) if earlier else None
            recent = old and (evidence.taken - old.now).total_seconds() < 60
            if old and recent and (old.node, old.pods, old.events, old.logs, old.host, old.shared) == seen:
                self.nodes[name] = old
            else:
                self.nodes[name] = NodeView(*seen, evidence.loose.get(name), evidence.taken)

    @cached_property
    def gpu_nodes(self) -> dict[str, NodeView]:
        """Nodes that have GPUs, or on which the stack looks for some."""
        return {name: view for name, view in self.nodes.items() if view.has_gpus or view.stack_pods}

    @cached_property
    def waiting_pods(self) -> list[Pod]:
        return [pod for pod in self._unscheduled if not pod.finished and gpu_requests(pod)]

    def running(self, daemonset: DaemonSet) -> list[NodeView]:
        """The nodes that a change to the DaemonSet reaches."""
        return self._nodes_by_daemonset.get(daemonset.full_name, [])

    @cached_property
    def _nodes_by_daemonset(self) -> dict[str, list[NodeView]]:
        found: dict[str, dict[str, NodeView]] = defaultdict(dict)
        for view in self.nodes.values():
            for pod in (pod for pods in view.stack_pods.values() for pod in pods):
                if daemonset := view.daemonset_of(pod):
                    found[daemonset.full_name][view.name] = view
        return {name: list(views.values()) for name, views in found.items()}

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """For a judgement on many nodes that each of those nodes asks for."""
        if key not in self._judgements:
            self._judgements[key] = work()
        return cast(Result, self._judgements[key])
