"""Following changes one at a time gives what a fresh look would, and costs only what they touch."""

import threading
from datetime import timedelta
from types import SimpleNamespace

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks import objects
from benchmarks.cluster import FAULTS
from gputui.evidence.objects import OBSERVED_KINDS
from gputui.evidence.snapshot import Evidence
from gputui.repair.assessment import assess
from gputui.sources.cluster import Change, ClusterError, Listing
from gputui.sources.mirror import Mirror
from gputui.stack.fleet import Fleet
from tests.simulated import VirtualClock

NODES, PLUGIN, TRAINER = 3, 2, objects.TRAINERS[0]
STALE_SPEC = FAULTS["cdi-spec-stale"][1]


class Followed:
    def __init__(self, nodes=NODES):
        self.clock, self.truth = VirtualClock(), {kind: {} for kind in OBSERVED_KINDS}
        self.mirror = Mirror(SimpleNamespace(clock=self.clock), threading.Event(), threading.Event())
        self.latest = None
        pods = (objects.pod(number, index) for number in range(nodes) for index in (PLUGIN, TRAINER))
        for item in (*objects.daemonsets(nodes), *map(objects.node, range(nodes)), *pods):
            self.change("ADDED", item, told=False)
        for kind in OBSERVED_KINDS:
            self.list(kind)

    def list(self, kind):
        self.mirror._tell(kind, Listing(list(self.truth[kind].values()), "1"))

    def change(self, change, item, told=True):
        kind, typed = item["kind"], msgspec.convert(item, OBSERVED_KINDS[item["kind"]])
        self.truth[kind][typed.full_name] = typed
        if change == "DELETED":
            del self.truth[kind][typed.full_name]
        if told:
            self.mirror._tell(kind, Change(change, typed))

    def _evidence(self, lists):
        return Evidence(self.clock.now(), objects=dict(lists), listed=frozenset(lists))

    def look(self):
        self.mirror.catch_up()
        fleet = Fleet(self._evidence(self.mirror.lists), self.latest and self.latest.fleet, self.mirror.index)
        self.latest = assess(fleet, earlier=self.latest)
        return self.latest

    def fresh_look(self):
        return assess(Fleet(self._evidence({kind: tuple(items.values()) for kind, items in self.truth.items()})))

    def judged_again(self):
        before = self.latest.verdicts
        return [name for name, verdict in self.look().verdicts.items() if verdict is not before[name]]


def moved(pod, number):
    return pod | {"spec": pod["spec"] | {"nodeName": objects.node_name(number)}}


numbers = st.integers(0, NODES)
pods = st.builds(objects.pod, numbers, st.sampled_from([PLUGIN, TRAINER]), st.sampled_from([None, STALE_SPEC]))
items = st.one_of(
    st.builds(objects.node, numbers, st.sampled_from([0, 8])),
    pods,
    st.builds(moved, pods, numbers),
    st.builds(objects.event, pods, st.just("2027-01-02T03:00:00Z")),
    st.just(objects.waiting_pod(3)),
)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sampled_from(["MODIFIED", "DELETED"]), items, st.booleans()), max_size=8))
def test_after_any_changes_it_agrees_with_a_fresh_look(changes):
    cluster = Followed()
    cluster.look()
    for change, item, watched in changes:
        cluster.change(change, item, watched)
        if not watched:
            cluster.list(item["kind"])
        followed, fresh = cluster.look(), cluster.fresh_look()

        assert followed.fleet.nodes == fresh.fleet.nodes
        assert followed.fleet.waiting_pods == fresh.fleet.waiting_pods
        assert followed.diagnosis == fresh.diagnosis


def test_only_the_node_that_changed_is_judged_again():
    cluster = Followed()
    cluster.look()
    daemonset = next(objects.daemonsets(NODES))
    daemonset["metadata"]["resourceVersion"], daemonset["status"]["numberReady"] = "9", 2
    budget = {"kind": "PodDisruptionBudget", "metadata": {"name": "web"}, "status": {"disruptionsAllowed": 1}}

    for item in (objects.pod(1, PLUGIN, STALE_SPEC), daemonset, budget):
        cluster.change("MODIFIED", item)
    cluster.list("Node")

    assert cluster.judged_again() == ["node-0001"]


def test_time_alone_has_every_node_judged_again_but_not_all_at_once():
    cluster = Followed(nodes=40)
    cluster.look()
    rounds = []
    for _ in range(12):
        cluster.clock.sleep(10)
        rounds.append(cluster.judged_again())

    assert len({name for names in rounds for name in names}) == 40
    assert max(map(len, rounds)) <= 10


def test_a_lost_kind_is_stale_from_its_first_error_until_it_is_listed_again():
    cluster = Followed()
    cluster.look()
    for _ in range(2):
        cluster.mirror._tell("Pod", ClusterError(0, "no answer"))
        cluster.mirror.catch_up()
        cluster.clock.sleep(5)
    assert cluster.mirror.stale_since == cluster.clock.now() - timedelta(seconds=10)

    cluster.list("Pod")
    cluster.mirror.catch_up()
    assert cluster.mirror.stale_since is None


def test_a_hasty_assessment_calls_no_node_healthy_and_still_names_what_is_plain():
    cluster = Followed()
    cluster.change("MODIFIED", objects.pod(1, PLUGIN, STALE_SPEC))

    hasty = assess(cluster.look().fleet, hasty=True)

    assert list(hasty.diagnosis.nodes.values()) == ["unknown", "broken", "unknown"]
    assert list(cluster.latest.diagnosis.nodes.values()) == ["healthy", "broken", "healthy"]
