"""Sorts evidence by node."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from datetime import timedelta
from functools import cached_property
from itertools import cycle
from typing import TypeVar, cast

from gputui.evidence.host import UNSEEN_HOST
from gputui.evidence.objects import (
    ClusterPolicy,
    ConfigMap,
    DaemonSet,
    Metadata,
    Node,
    NVIDIADriver,
    Pod,
    RuntimeClass,
)
from gputui.evidence.snapshot import Evidence, LogKey
from gputui.stack.index import Index
from gputui.stack.node import NodeView, Shared, remembered
from gputui.stack.pods import HELPER_LABEL, asks_for_gpus, gpu_amounts
from gputui.stack.roles import Role, is_operator, role_of

Result = TypeVar("Result")
# A controller that is refused tries again at least this often.
_RETRIED = timedelta(minutes=20)
# Time alone can make a node overdue, so views grow old. Not all at once, which would stall a large fleet's screen.
_AGES = [timedelta(seconds=seconds) for seconds in range(60, 120, 3)]


def _shared(evidence: Evidence, index: Index) -> Shared:
    daemonsets: dict[Role, list[DaemonSet]] = {}
    for daemonset in evidence.all(DaemonSet):
        if role := role_of(daemonset.spec.template.metadata, daemonset.spec.template.spec):
            daemonsets.setdefault(role, []).append(daemonset)
    return Shared(
        evidence.listed,
        daemonsets,
        next(iter(evidence.all(ClusterPolicy)), None),
        {each.name: each for each in evidence.all(RuntimeClass) if HELPER_LABEL not in each.metadata.labels},
        any(any(gpu_amounts(node.status.allocatable).values()) for node in evidence.all(Node)),
        tuple(
            event
            for event in index.refusals.values()
            if not (event.last_seen and evidence.taken - event.last_seen > _RETRIED)
        ),
        {each.full_name: each for each in evidence.all(ConfigMap)},
        {each.name: each for each in evidence.all(NVIDIADriver)},
    )


def _seen_of(view: NodeView) -> tuple[object, ...]:
    return view.node, view.pods, view.events, view.logs, view.host, view.host_lost


@remembered
def _operator_pods(view: NodeView) -> list[Pod]:
    return [pod for pod in view.pods if is_operator(pod) and not pod.finished]


class Fleet:
    def __init__(self, evidence: Evidence, earlier: "Fleet | None" = None, index: Index | None = None) -> None:
        """A node that is as it was in `earlier` keeps its view, and with it all that was worked out.

        Given an `index` that has followed the changes since then, only the nodes that they touched are compared.
        """
        self.evidence = evidence
        self._judgements: dict[Hashable, object] = {}
        index = index or Index.of(evidence)
        self.shared = _shared(evidence, index)
        self._unscheduled = list(index.pods.get("", {}).values())
        known: dict[str, NodeView] = {}
        if earlier and earlier.shared == self.shared:
            self.shared, known = earlier.shared, earlier.nodes
        logs: dict[str, dict[LogKey, str]] = defaultdict(dict)
        for key, text in evidence.logs.items():
            logs[index.node_of.get(key[:2], "")][key] = text

        # Without the right to list nodes, they are still known by the pods on them.
        by_pods = () if "Node" in evidence.listed else filter(None, index.pods)
        names = sorted(dict.fromkeys((*index.nodes, *evidence.hosts, *evidence.loose, *by_pods)))
        lost = evidence.unreached
        self._with_extras: set[str] = {*logs, *evidence.hosts, *lost}
        doubtful = {*index.touched, *self._with_extras, *(earlier._with_extras if earlier else ())}
        index.touched.clear()
        oldest = cycle([evidence.taken - age for age in _AGES])
        self.nodes: dict[str, NodeView] = {}
        for name, limit in zip(names, oldest, strict=False):
            view = known.get(name)
            if view is None or view.now <= limit or name in doubtful:
                node = index.nodes.get(name) or Node(Metadata(name=name))
                seen = (node, *index.on(name), logs[name], evidence.hosts.get(name, UNSEEN_HOST), name in lost)
                if not view or view.now <= limit or _seen_of(view) != seen:
                    view = NodeView(*seen, self.shared, evidence.loose.get(name), evidence.taken)
            self.nodes[name] = view

    @cached_property
    def gpu_nodes(self) -> dict[str, NodeView]:
        """Nodes that have GPUs, or on which the stack looks for some."""
        return {name: view for name, view in self.nodes.items() if view.has_gpus or view.stack_pods}

    @cached_property
    def waiting_pods(self) -> list[Pod]:
        return [pod for pod in self._unscheduled if not pod.finished and asks_for_gpus(pod)]

    @cached_property
    def operator_pods(self) -> list[Pod]:
        """Those that have a node, which often has no GPUs."""
        return [pod for view in self.nodes.values() for pod in _operator_pods(view)] if self.shared.policy else []

    def running(self, daemonset: DaemonSet) -> list[NodeView]:
        """The nodes that a change to the DaemonSet reaches."""
        name = daemonset.full_name
        return self.once(("running", name), lambda: [v for v in self.nodes.values() if name in v.daemonset_names])

    def once(self, key: Hashable, work: Callable[[], Result]) -> Result:
        """For a judgement on many nodes that each of those nodes asks for."""
        if key not in self._judgements:
            self._judgements[key] = work()
        return cast(Result, self._judgements[key])
