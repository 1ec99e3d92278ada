"""Joins the verdicts on single nodes into one diagnosis."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from gputui.diagnosis.findings import Confidence, Diagnosis, Finding, Severity
from gputui.diagnosis.library import Library
from gputui.diagnosis.verdict import Verdict
from gputui.evidence.objects import OBSERVED_KINDS
from gputui.evidence.snapshot import Gap
from gputui.evidence.text import count, plain, some
from gputui.stack.fleet import Fleet


def _grouped(verdicts: list[Verdict]) -> list[Finding]:
    groups: dict[object, list[Finding]] = {}
    for finding in (finding for verdict in verdicts for finding in verdict.findings):
        advice = tuple((each.id, each.status) for each in finding.remedies)
        key = (finding.cause, finding.severity, finding.confidence, finding.summary, advice, finding.next_steps)
        groups.setdefault(key, []).append(finding)
    return [replace(same[0], nodes=tuple(name for each in same for name in each.nodes)) for same in groups.values()]


def _gaps(fleet: Fleet, verdicts: list[Verdict], library: Library) -> Iterator[Gap]:
    evidence = fleet.evidence
    yield from evidence.gaps
    for error in library.errors:
        yield Gap("a site playbook", error, "Correct it, and check with `gputui playbooks`.")
    if not evidence.gaps and (unlisted := [kind for kind in OBSERVED_KINDS if kind not in evidence.listed]):
        yield Gap(f"objects of kind {some(unlisted, 7)}", "they were not recorded", "Diagnose the live cluster.")
    if "Node" in evidence.listed and not fleet.gpu_nodes:
        how = "Run gputui on a GPU node, where it can read the PCI bus, or choose another --context."
        yield Gap("a GPU node", "no node has GPU resources, GPU labels or a device plugin", how)
    views = [verdict.view for verdict in verdicts if not verdict.view.loose]
    if idle := [view.name for view in views if view.is_bystander and not view.host_seen]:
        why = "the plugin idles there and nothing shows a GPU"
        yield Gap(f"whether {some(idle)} has GPUs", why, "If it should have some, run gputui on that node.")
    if unseen := [view.name for view in views if not view.host_seen and not view.is_bystander]:
        how = "Run gputui on that node, as root, to add its files, kernel log and GPU readings."
        yield Gap(f"host {some(unseen)}", "only the local host can be read", how)
    if unread := [v.name for v in views if v.plugin and v.plugin.log is None and v.offers_all_gpus]:
        why = "logs are read only where something looks wrong"
        yield Gap(f"the plugin's log on {count(len(unread), 'node')}", why, "Open the node, or pass --node.")
    guesses = {f.cause: None for verdict in verdicts for f in verdict.findings if f.confidence == "possible"}
    for how in dict.fromkeys(library.books[cause].decided_by for cause in guesses):
        causes = [cause for cause in guesses if library.books[cause].decided_by == how]
        yield Gap(f"what would confirm {some(causes)}", "the evidence fits more than one cause", how)


def summarise(fleet: Fleet, verdicts: list[Verdict], general: list[Finding], library: Library) -> Diagnosis:
    findings = _grouped(verdicts) + [
        f for f in general if all(f.cause != g.cause for v in verdicts for g in v.findings)
    ]
    findings.sort(key=lambda f: (get_args(Severity).index(f.severity), get_args(Confidence).index(f.confidence)))
    return Diagnosis(
        findings=tuple(findings),
        nodes={verdict.view.name: verdict.state for verdict in verdicts if verdict.view.name},
        not_seen=tuple(Gap(plain(g.what), plain(g.why), plain(g.how)) for g in _gaps(fleet, verdicts, library)),
    )
