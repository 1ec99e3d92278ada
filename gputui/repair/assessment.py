"""A diagnosis whose remedies have been put to their guards."""

from collections.abc import Iterable
from dataclasses import dataclass
from dataclasses import replace as replace_field
from functools import cache
from typing import get_args

from msgspec.structs import replace

from gputui.config import playbook_folders
from gputui.diagnosis.findings import Advice, Diagnosis, Finding, Status
from gputui.diagnosis.fleet import summarise
from gputui.diagnosis.library import Library, playbook_files
from gputui.diagnosis.matching import match_cluster
from gputui.diagnosis.verdict import Verdict, glance, judge
from gputui.evidence.text import plain
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.repair.remedies.base import Site
from gputui.stack.fleet import Fleet
from gputui.stack.waiting import Situation


@cache
def library() -> Library:
    return Library(REMEDIES, [file for folder in playbook_folders() for file in playbook_files(folder)])


def _guard(advice: Advice, fleet: Fleet, node: str | None) -> Advice:
    if node is None or advice.status == "blocked":
        return advice
    view = fleet.nodes[node]
    last = REMEDIES[advice.id].checks(Site(view, fleet, Request(advice.id, node)))[-1]
    if last.state != "blocked":
        return advice
    if view.pods_seen and view.in_cluster:
        return Advice(advice.id, "blocked", plain(f"{last}."))
    return Advice(advice.id, "possible", f"{advice.reason} Its guards need to see the live cluster.")


def _guarded(advice: Iterable[Advice], fleet: Fleet, node: str | None) -> tuple[Advice, ...]:
    """Best first."""
    guarded = (_guard(each, fleet, node) for each in advice)
    return tuple(sorted(guarded, key=lambda each: get_args(Status).index(each.status)))


@dataclass(frozen=True)
class Assessment:
    fleet: Fleet
    situation: Situation
    verdicts: dict[str, Verdict]
    diagnosis: Diagnosis
    _own: dict[str, tuple[Finding, ...]]

    def on(self, node: str) -> list[Finding]:
        """The diagnosis's findings that concern a node, each with that node's own details."""
        own = {finding.cause: finding for finding in self._own.get(node, ())}
        return [own.get(finding.cause, finding) for finding in self.diagnosis.findings if node in finding.nodes]

    def unread_hosts(self, nodes: Iterable[str]) -> list[str]:
        return [name for name in nodes if name in self.fleet.nodes and not self.fleet.nodes[name].host_seen]

    def all_remedies(self, node: str) -> tuple[Advice, ...]:
        advice = {name: Advice(name, "possible", f"{remedy.title}.") for name, remedy in REMEDIES.items()}
        advice |= {each.id: each for finding in reversed(self.on(node)) for each in finding.remedies}
        return _guarded(advice.values(), self.fleet, node) if node in self.fleet.nodes else ()

    def is_conclusive(self, node: str | None = None) -> bool:
        """Whether enough was seen for an absence of findings to mean healthy."""
        if self.diagnosis.pod:
            return self.diagnosis.pod.well
        if any(name in ([node] if node else self.verdicts) for name in self.fleet.evidence.unreached):
            return False
        if node:
            return self.verdicts[node].state == "healthy"
        states = {verdict.state for verdict in self.verdicts.values() if not verdict.view.is_bystander}
        evidence = self.fleet.evidence
        return {"Node", "Pod"} <= evidence.listed and not evidence.partial and bool(states) and "unknown" not in states


def assess(fleet: Fleet, only: str | None = None, earlier: Assessment | None = None, hasty: bool = False) -> Assessment:
    """Nodes whose view is that of `earlier` are not judged again. A `hasty` one calls no node healthy."""
    judged = glance if hasty else judge
    books, known = library(), earlier.verdicts if earlier else {}
    verdicts = {
        name: known[name] if name in known and known[name].view is view else judged(view, books)
        for name, view in ({only: fleet.nodes[only]} if only else fleet.gpu_nodes).items()
    }
    # Guards look at other nodes too, so they are asked anew.
    guarded = [
        replace_field(
            verdict,
            findings=tuple(
                replace(f, remedies=_guarded(f.remedies, fleet, verdict.view.name)) for f in verdict.findings
            ),
        )
        if verdict.findings
        else verdict
        for verdict in verdicts.values()
    ]
    situation = Situation(fleet, frozenset(name for name, verdict in verdicts.items() if verdict.is_unwell))
    # What concerns no single node is tried on any that has GPUs.
    general = [
        replace(match.finding, remedies=_guarded(match.finding.remedies, fleet, next(iter(verdicts), None)))
        for match in ([] if only else match_cluster(situation, books))
    ]
    own = {verdict.view.name: verdict.findings for verdict in guarded if verdict.findings}
    return Assessment(fleet, situation, verdicts, summarise(fleet, guarded, general, books), own)
