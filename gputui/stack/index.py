"""Nodes with their pods and events, kept sorted one change at a time."""

from collections import defaultdict
from typing import TypeVar

from gputui.evidence.objects import Event, Node, Object, Pod
from gputui.evidence.snapshot import Evidence
from gputui.stack.pods import HELPER_LABEL

# A pod's namespace and name, or None and a node's name.
Subject = tuple[str | None, str]
Group = TypeVar("Group")
Key = TypeVar("Key")
Item = TypeVar("Item")


def _discard(groups: dict[Group, dict[Key, Item]], group: Group, key: Key) -> None:
    groups[group].pop(key, None)
    if not groups[group]:
        del groups[group]


def _subject(event: Event) -> Subject:
    about = event.involved_object
    return (None if about.kind == "Node" else about.namespace, about.name)


class Index:
    def __init__(self) -> None:
        self.nodes: dict[str, Node] = {}
        # By node, with "" for the pods that have none yet.
        self.pods: dict[str, dict[Subject, Pod]] = defaultdict(dict)
        self.node_of: dict[Subject, str] = {}
        # Events in which a controller says that it may not create its pods.
        self.refusals: dict[int, Event] = {}
        self._events: dict[Subject, dict[int, Event]] = defaultdict(dict)
        # The nodes that a change has concerned. Whoever has caught up with them empties it.
        self.touched: set[str] = set()

    @classmethod
    def of(cls, evidence: Evidence) -> "Index":
        index = cls()
        for item in (*evidence.all(Node), *evidence.all(Pod), *evidence.all(Event)):
            index.add(item)
        return index

    def add(self, item: Object) -> None:
        if isinstance(item, Pod) and HELPER_LABEL not in item.metadata.labels:
            subject, node = (item.metadata.namespace, item.metadata.name), item.spec.node_name
            self.pods[node][subject], self.node_of[subject] = item, node
            self.touched.add(node)
        elif isinstance(item, Event):
            self._events[_subject(item)][id(item)] = item
            self._touch(_subject(item))
            if item.reason == "FailedCreate":
                self.refusals[id(item)] = item
        elif isinstance(item, Node):
            self.nodes[item.name] = item
            self.touched.add(item.name)

    def remove(self, item: Object) -> None:
        if isinstance(item, Pod):
            self._touch(subject := (item.metadata.namespace, item.name))
            _discard(self.pods, self.node_of.pop(subject, ""), subject)
        elif isinstance(item, Event):
            self._touch(_subject(item))
            _discard(self._events, _subject(item), id(item))
            self.refusals.pop(id(item), None)
        elif isinstance(item, Node):
            del self.nodes[item.name]
            self.touched.add(item.name)

    def _touch(self, subject: Subject) -> None:
        self.touched.add(subject[1] if subject[0] is None else self.node_of.get(subject, ""))

    def on(self, node: str) -> tuple[tuple[Pod, ...], tuple[Event, ...]]:
        """The node's pods in the order of their names, and the events on it and on them."""
        pods = self.pods.get(node, {})
        names = sorted(pods)
        told = (self._events[each] for each in ((None, node), *names) if each in self._events)
        return tuple([pods[name] for name in names]), tuple([event for events in told for event in events.values()])
