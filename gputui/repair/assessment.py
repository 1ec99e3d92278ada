"""A diagnosis whose remedies have been put to their guards."""

from collections.abc import Iterable
from dataclasses import dataclass
from dataclasses import replace as replace_field
from typing import get_args

from msgspec.structs import replace

from gputui.diagnosis.findings import Advice, Diagnosis, Status
from gputui.diagnosis.fleet import summarise
from gputui.diagnosis.matching import Verdict, judge
from gputui.diagnosis.playbook import builtin_playbooks
from gputui.evidence.text import plain
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.repair.remedies.base import Site
from gputui.stack.fleet import Fleet


def _guarded(advice: Iterable[Advice], fleet: Fleet, node: str) -> tuple[Advice, ...]:
    """Best first."""
    guarded = []
    for each in advice:
        last = REMEDIES[each.id].checks(Site(fleet.nodes[node], fleet, Request(each.id, node)))[-1]
        blocked = last.state == "blocked" and each.status != "blocked"
        guarded.append(Advice(each.id, "blocked", plain(f"{last}.")) if blocked else each)
    return tuple(sorted(guarded, key=lambda each: get_args(Status).index(each.status)))


@dataclass(frozen=True)
class Assessment:
    fleet: Fleet
    verdicts: dict[str, Verdict]
    diagnosis: Diagnosis

    def all_remedies(self, node: str) -> tuple[Advice, ...]:
        advice = {name: Advice(name, "possible", f"{remedy.title}.") for name, remedy in REMEDIES.items()}
        advice |= {each.id: each for finding in reversed(self.diagnosis.on(node)) for each in finding.remedies}
        return _guarded(advice.values(), self.fleet, node) if node in self.fleet.nodes else ()

    def is_conclusive(self, node: str | None = None) -> bool:
        """Whether enough was seen for an absence of findings to mean healthy."""
        if node:
            return self.verdicts[node].state == "healthy"
        states = {verdict.state for verdict in self.verdicts.values() if not verdict.view.is_bystander}
        return {"Node", "Pod"} <= self.fleet.evidence.listed and bool(states) and "unknown" not in states


def assess(fleet: Fleet, only: str | None = None, earlier: Assessment | None = None) -> Assessment:
    """Nodes whose view is that of `earlier` are not judged again."""
    books, known = builtin_playbooks(), earlier.verdicts if earlier else {}
    verdicts = {
        name: known[name] if name in known and known[name].view is view else judge(view, books)
        for name, view in ({only: fleet.nodes[only]} if only else fleet.gpu_nodes).items()
    }
    # Guards look at other nodes too, so they are asked anew.
    guarded = [
        replace_field(
            verdict,
            findings=tuple(replace(f, remedies=_guarded(f.remedies, fleet, f.nodes[0])) for f in verdict.findings),
        )
        for verdict in verdicts.values()
    ]
    return Assessment(fleet, verdicts, summarise(fleet, guarded, books))
