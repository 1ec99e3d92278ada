"""What can be done with evidence alone, live or recorded."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace as replace_field
from typing import Protocol

from msgspec.structs import replace

from gputui.diagnosis.comparison import Comparison, compare, peers
from gputui.diagnosis.pod import account, nodes_that_matter
from gputui.diagnosis.signatures import PatternSet
from gputui.diagnosis.timeline import Timeline, timeline
from gputui.errors import GputuiError
from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Evidence, LogKey
from gputui.repair.assessment import Assessment, assess, library
from gputui.repair.planner import unknown_node
from gputui.sources.clock import Clock
from gputui.sources.meters import Meter, RecordedMeter
from gputui.sources.monitor import Reading
from gputui.stack.fleet import Fleet
from gputui.stack.gpu_faults import TELLING_PATTERNS
from gputui.stack.usage import Usage, metered

Publish = Callable[[Assessment, Reading], None]


class Watcher(Protocol):
    def run(self) -> None: ...

    def stop(self) -> None: ...

    def focus(self, node: str | None) -> None: ...

    def refresh(self) -> int: ...


class Viewer:
    context = ""
    # All that the kubeconfig names.
    contexts: tuple[str, ...] = ()
    demo: str | None = None
    read_only = True
    clock = Clock()
    meter: Meter

    def look(self, focus: Collection[str] = ()) -> Fleet:
        """Nodes in `focus` get their logs and hosts read, even if they look well."""
        raise NotImplementedError

    def observe(self, focus: Collection[str] = ()) -> Evidence:
        return self.look(focus).evidence

    def monitor(self, publish: Publish) -> Watcher:
        raise NotImplementedError

    def log(self, key: LogKey) -> str:
        raise NotImplementedError

    def reminders(self) -> list[str]:
        return []

    def _fleet_with(self, *nodes: str | None) -> Fleet:
        named = [node for node in nodes if node is not None]
        fleet = self.look(named)
        if unknown := [node for node in named if node not in fleet.nodes]:
            raise GputuiError(str(unknown_node(fleet.evidence, unknown[0])))
        return fleet

    def diagnose(self, node: str | None = None) -> Assessment:
        return assess(self._fleet_with(node or None), node)

    def _likest_peer(self, node: str) -> str:
        assessment = assess(self._fleet_with(node))
        for peer in peers(assessment.fleet.nodes[node], assessment.verdicts):
            if peer.state == "healthy":
                return peer.view.name
        raise GputuiError(f"no healthy GPU node was seen to compare {node} with; name any node with --peer")

    def compare(self, node: str, peer: str | None = None) -> Comparison:
        if peer == node:
            raise GputuiError(f"{node} cannot be its own peer; name another node")
        peer = self._likest_peer(node) if peer is None else peer
        fleet = self._fleet_with(node, peer)
        return compare(assess(fleet, node).verdicts[node], assess(fleet, peer).verdicts[peer], fleet.evidence.gaps)

    def timeline(self, node: str) -> Timeline:
        fleet = self._fleet_with(node)
        return timeline(assess(fleet, node).verdicts[node], fleet.evidence.gaps)

    def gpus(self, node: str | None = None, seconds: float = 0) -> tuple[list[Usage], Evidence]:
        """Reads the figures for that long."""
        fleet = self._fleet_with(node)
        self.meter.read(metered(fleet, node))
        if seconds:
            fleet = self._keep_reading(fleet, node, seconds)
        return [self.meter.usage(view) for view in metered(fleet, node)], fleet.evidence

    def _keep_reading(self, fleet: Fleet, node: str | None, seconds: float) -> Fleet:
        """It follows the cluster meanwhile, because driver work may begin, and pods come and go."""

        def follow(_: Assessment, reading: Reading) -> None:
            nonlocal fleet
            fleet = fleet if reading.scanning else reading.fleet

        watcher = self.monitor(follow)
        watcher.focus(node)
        with ThreadPoolExecutor(1) as pool:
            following, end = pool.submit(watcher.run), self.clock.monotonic() + seconds
            try:
                while (left := end - self.clock.monotonic()) > 0 and not following.done():
                    self.clock.sleep(min(left, 1))
                    self.meter.read(metered(fleet, node))
            finally:
                watcher.stop()
            following.result()
        return fleet

    def diagnose_pod(self, name: str) -> Assessment:
        evidence = self.observe()
        pods = evidence.all(Pod)
        matching = [pod for pod in pods if name in (pod.full_name, pod.name)]
        if len(matching) != 1:
            why = (
                "several namespaces have it"
                if matching
                else evidence.gaps[0].why
                if not pods and evidence.gaps
                else "none was seen"
            )
            raise GputuiError(f"cannot find pod {name}: {why}; give it as NAMESPACE/NAME")
        # Other waiting pods have their own reasons.
        alone = tuple(pod for pod in pods if pod.spec.node_name or pod is matching[0])
        fleet = Fleet(replace(evidence, objects=evidence.objects | {"Pod": alone}))
        assessment = assess(fleet)
        told = account(matching[0], assessment.situation)
        nodes = set(nodes_that_matter(matching[0], assessment.situation))
        waiting = not matching[0].spec.node_name
        findings = (f for f in assessment.diagnosis.findings if nodes & set(f.nodes) or (waiting and not f.nodes))
        return replace_field(assessment, diagnosis=replace(assessment.diagnosis, findings=tuple(findings), pod=told))


class _Still:
    def __init__(self, publish: Callable[[], None]) -> None:
        self._publish = publish

    def run(self) -> None:
        self._publish()

    def stop(self) -> None:
        """Nothing runs."""

    def focus(self, node: str | None) -> None:
        """All that there is has been read."""

    def refresh(self) -> int:
        """A recording does not change."""
        return 0


class Recording(Viewer):
    def __init__(self, source: str) -> None:
        from gputui.sources.recorded.reader import read_evidence  # Live sessions do without its imports.

        patterns = PatternSet([*library().all_patterns, *TELLING_PATTERNS])
        self._evidence = read_evidence(source, patterns.occurring, self.clock.now())
        self._fleet = Fleet(self._evidence)
        self.meter = RecordedMeter(self._evidence.figures)
        self.context = self._evidence.context or ("standard input" if source == "-" else source)

    def look(self, focus: Collection[str] = ()) -> Fleet:
        return self._fleet

    def monitor(self, publish: Publish) -> Watcher:
        return _Still(lambda: publish(assess(self._fleet), Reading(self._fleet)))

    def log(self, key: LogKey) -> str:
        if key not in self._evidence.logs:
            raise GputuiError("it was not recorded")
        return self._evidence.logs[key]
