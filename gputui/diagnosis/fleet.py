"""Joins the verdicts on single nodes into one diagnosis."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from gputui.diagnosis.findings import Confidence, Diagnosis, Finding, Severity
from gputui.diagnosis.matching import Verdict
from gputui.diagnosis.playbook import Playbook
from gputui.evidence.objects import OBSERVED_KINDS
from gputui.evidence.snapshot import Clue, Gap
from gputui.evidence.text import count, plain, some
from gputui.stack.fleet import Fleet
from gputui.stack.roles import Role


def _grouped(verdicts: list[Verdict]) -> list[Finding]:
    groups: dict[object, list[Finding]] = {}
    for finding in (finding for verdict in verdicts for finding in verdict.findings):
        advice = tuple((each.id, each.status) for each in finding.remedies)
        key = (finding.cause, finding.severity, finding.confidence, finding.summary, advice, finding.next_steps)
        groups.setdefault(key, []).append(finding)
    return [replace(same[0], nodes=tuple(each.nodes[0] for each in same)) for same in groups.values()]


def _nothing_serves_waiting_pods(fleet: Fleet, book: Playbook) -> list[Finding]:
    if fleet.gpu_nodes or not fleet.waiting_pods or not {"Node", "DaemonSet"} <= fleet.evidence.listed:
        return []
    waiting = Clue("pods waiting for GPUs", plain(some([pod.full_name for pod in fleet.waiting_pods])))
    if fleet.shared.daemonsets.get(Role.PLUGIN) or fleet.shared.policy:
        summary = "Pods wait for GPUs, but the installed stack runs on no node."
        return [Finding("unexplained", (), "critical", "confirmed", summary, (waiting,))]
    steps = tuple(step.do for step in book.next_steps)
    return [Finding(book.cause, (), "critical", "likely", book.summary, (waiting,), (), steps)]


def _gaps(fleet: Fleet, verdicts: list[Verdict], books: dict[str, Playbook]) -> Iterator[Gap]:
    evidence = fleet.evidence
    yield from evidence.gaps
    if not evidence.gaps and (unlisted := [kind for kind in OBSERVED_KINDS if kind not in evidence.listed]):
        yield Gap(f"objects of kind {some(unlisted, 7)}", "they were not recorded", "Diagnose the live cluster.")
    if "Node" in evidence.listed and not fleet.gpu_nodes:
        how = "Run gputui on a GPU node, where it can read the PCI bus, or choose another --context."
        yield Gap("a GPU node", "no node has GPU resources, GPU labels or a device plugin", how)
    views = [verdict.view for verdict in verdicts]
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
    for cause in guesses:
        yield Gap(f"what would confirm {cause}", "the evidence fits more than one cause", books[cause].decided_by)


def summarise(fleet: Fleet, verdicts: list[Verdict], books: dict[str, Playbook]) -> Diagnosis:
    findings = _grouped(verdicts) + _nothing_serves_waiting_pods(fleet, books["plugin-missing"])
    findings.sort(key=lambda f: (get_args(Severity).index(f.severity), get_args(Confidence).index(f.confidence)))
    return Diagnosis(
        findings=tuple(findings),
        nodes={verdict.view.name: verdict.state for verdict in verdicts},
        not_seen=tuple(Gap(plain(g.what), plain(g.why), plain(g.how)) for g in _gaps(fleet, verdicts, books)),
    )
