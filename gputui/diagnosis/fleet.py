"""Joins the verdicts on single nodes into one diagnosis."""

from collections.abc import Iterator
from typing import get_args

from msgspec.structs import replace

from gputui.diagnosis.findings import Confidence, Diagnosis, Finding, Severity
from gputui.diagnosis.library import Library
from gputui.diagnosis.verdict import Verdict
from gputui.evidence.objects import OBSERVED_KINDS, Pod
from gputui.evidence.snapshot import Gap
from gputui.evidence.text import count, plain, some
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView, remembered


def _merged(same: list[Finding]) -> Finding:
    """The details are the first node's, and the confidence that of the least certain."""
    first, nodes = same[0], tuple(name for each in same for name in each.nodes)
    differ = any(each.summary != first.summary for each in same)
    return replace(
        first,
        nodes=nodes,
        confidence=max((each.confidence for each in same), key=get_args(Confidence).index),
        summary=plain(f"On {nodes[0]}, for one: {first.summary}") if differ and nodes else first.summary,
    )


def _grouped(verdicts: list[Verdict]) -> list[Finding]:
    """One finding for each cause, unless its nodes need different treatment."""
    groups: dict[object, list[Finding]] = {}
    for finding in (finding for verdict in verdicts for finding in verdict.findings):
        cause = finding.summary if finding.cause == "unexplained" else finding.cause
        key = (cause, finding.severity, finding.confidence == "possible", finding.recommended)
        groups.setdefault(key, []).append(finding)
    return list(map(_merged, groups.values()))


def _crashes_unread(view: NodeView, pod: Pod) -> bool:
    ran = any(status.last_state.terminated and not status.last_state.terminated.message for status in pod.statuses)
    return ran and bool(view.failures(pod)) and not any(key in view.logs for key in view.current_logs(pod))


@remembered
def _crashing_unread(view: NodeView) -> list[str]:
    return [pod.full_name for pod in view.gpu_pods if _crashes_unread(view, pod)]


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
        yield Gap(f"whether {some(idle)} has GPUs", why, "If it should have some, name it with --node and --via.")
    if unseen := [v.name for v in views if not (v.host_seen or v.is_bystander or v.host_lost)]:
        how = "For its files, kernel log and GPUs, pass --via ssh or --via pod, or press o in the app."
        yield Gap(f"host {some(unseen)}", "it was not opened", how)
    if unread := [v.name for v in views if v.plugin and v.plugin.log is None and v.offers_all_gpus]:
        why = "logs are read only where something looks wrong"
        yield Gap(f"the plugin's log on {count(len(unread), 'node')}", why, "Open the node, or pass --node.")
    notable = [each for each in verdicts if each.findings or each.state != "healthy"]
    for verdict in (each for each in notable if each.state == "unknown" and each.view.pods_seen):
        if verdict.view.driver.is_in_doubt:
            yield Gap(f"GPUs on {verdict.view.name}", "NVML answers ERROR_UNKNOWN", "Run `nvidia-smi` there.")
        elif not (verdict.view.is_bystander or verdict.view.host_lost):
            yield Gap(f"GPUs on {verdict.view.name}", verdict.chain["plugin"].detail, "Check that this is meant.")
    crashing = [name for view in views for name in _crashing_unread(view)]
    if crashing:
        yield Gap(f"why {some(crashing)} crashes", "its log was not read", "Read it with `kubectl logs`.")
    guesses = {f.cause: None for verdict in notable for f in verdict.findings if f.confidence == "possible"}
    for how in dict.fromkeys(library.books[cause].decided_by for cause in guesses):
        causes = [cause for cause in guesses if library.books[cause].decided_by == how]
        yield Gap(f"what would confirm {some(causes)}", "the evidence fits more than one cause", how)


def summarise(fleet: Fleet, verdicts: list[Verdict], general: list[Finding], library: Library) -> Diagnosis:
    findings = _grouped(verdicts)
    told = {each.cause for each in findings} - {"unexplained"}
    findings += [f for f in general if f.cause not in told]
    findings.sort(key=lambda f: (get_args(Severity).index(f.severity), get_args(Confidence).index(f.confidence)))
    return Diagnosis(
        findings=tuple(findings),
        nodes={verdict.view.name: verdict.state for verdict in verdicts if verdict.view.name},
        not_seen=tuple(Gap(plain(g.what), plain(g.why), plain(g.how)) for g in _gaps(fleet, verdicts, library)),
    )
