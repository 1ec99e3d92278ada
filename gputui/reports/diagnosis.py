"""A diagnosis as text, JSON or Markdown."""

import re
import shlex
from collections import Counter
from collections.abc import Iterator

from gputui.diagnosis.findings import Finding, PodAccount
from gputui.evidence.text import count, plain, some
from gputui.repair.assessment import Assessment
from gputui.reports.layout import json_text, wrapped


def totals(assessment: Assessment) -> list[str]:
    views = [verdict.view for verdict in assessment.verdicts.values()]
    # What a node that is down last reported is not on offer.
    offered = sum(sum(view.allocatable.values()) for view in views if view.ready)
    total = sum(view.gpu_total for view in views)
    parts = [f"{offered}/{total} GPUs allocatable"] if any(view.in_cluster for view in views) else []
    parts.append(count(len(assessment.diagnosis.problems), "finding"))
    if waiting := len(assessment.fleet.waiting_pods):
        parts.append(f"{count(waiting, 'pod')} waiting")
    return parts


def _headline(assessment: Assessment) -> str:
    return plain(f"{assessment.fleet.evidence.context or 'No cluster'}: {', '.join(totals(assessment))}")


def _node_states(assessment: Assessment) -> str:
    states = assessment.diagnosis.nodes
    parts = [
        f"{number} {state}" + ("" if state == "healthy" else f" ({some([n for n in states if states[n] == state])})")
        for state, number in Counter(states.values()).items()
    ]
    return plain(f"GPU nodes: {', '.join(parts) or 'none seen'}")


def fix_command(finding: Finding) -> str | None:
    if not finding.recommended or not finding.nodes:
        return None
    nodes = (word for node in finding.nodes for word in ("--node", node))
    return " ".join(map(plain, map(shlex.quote, ["gputui", "fix", finding.recommended, *nodes])))


def pod_lines(pod: PodAccount) -> list[str]:
    held = [f"the GPUs of {node} are held by {', '.join(pods)}" for node, pods in pod.holders.items()]
    return [f"{clue.source}: {clue.text}" for clue in pod.reasons] + held


def _finding_as_text(finding: Finding, options: str) -> Iterator[str]:
    where = f" on {plain(some(finding.nodes))}" if finding.nodes else ""
    yield f"\n{finding.severity.upper()}  {finding.cause}{where} ({finding.confidence})"
    yield wrapped(finding.summary, "  ")
    yield f"  Evidence{f' from {plain(finding.nodes[0])}' if finding.nodes[1:] else ''}:"
    source = None
    for clue in finding.evidence:
        if clue.source != source:
            yield f"    {(source := clue.source)}"
        yield f"      | {clue.text}".replace("\n", "\n      | ")
    if finding.remedies:
        yield "  Remedies:"
        yield from (wrapped(f"{each.id} ({each.status}): {each.reason}", "    - ") for each in finding.remedies)
    if finding.next_steps:
        yield "  By hand:"
        yield from (wrapped(step, "    - ") for step in finding.next_steps)
    if command := fix_command(finding):
        yield f"  Preview the fix: {command}{plain(options)}"


def as_text(assessment: Assessment, options: str = "") -> str:
    """`options` are those that a later command needs too."""
    diagnosis = assessment.diagnosis
    lines = [_headline(assessment), wrapped(_node_states(assessment), "", "  ")]
    if pod := diagnosis.pod:
        lines += [f"\nPod {pod.name} is {pod.status}.", *(wrapped(line, "  - ") for line in pod_lines(pod))]
    lines += [line for finding in diagnosis.findings for line in _finding_as_text(finding, options)]
    if diagnosis.not_seen:
        lines.append("\nNot seen:")
        lines += [wrapped(f"{gap.what}: {gap.why}. {gap.how}", "  - ") for gap in diagnosis.not_seen]
    return "\n".join(lines)


def as_json(assessment: Assessment) -> str:
    return json_text(assessment.diagnosis)


def _escaped(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&#|~!@])", r"\\\1", " ".join(plain(text).split()))


def as_markdown(assessment: Assessment) -> str:
    diagnosis, taken = assessment.diagnosis, assessment.fleet.evidence.taken
    parts = [
        f"# {_escaped(_headline(assessment))}",
        f"{_escaped(_node_states(assessment))}. Seen {taken:%Y-%m-%d %H:%M %Z}.",
    ]
    if pod := diagnosis.pod:
        parts += [
            f"## {_escaped(f'Pod {pod.name} is {pod.status}')}",
            "\n".join(f"- {_escaped(x)}" for x in pod_lines(pod)),
        ]
    for finding in diagnosis.findings:
        where = _escaped(", ".join(finding.nodes) or "no known node")
        evidence = "\n".join(f"{clue.source}: {clue.text}" for clue in finding.evidence)
        parts += [
            f"## {_escaped(finding.summary)}",
            f"`{finding.cause}` on {where}: {finding.severity}, {finding.confidence}.",
            # An indented block, which nothing inside can end.
            "\n".join(f"    {line}" for line in evidence.split("\n")),
            "\n".join(
                [f"- `{each.id}` ({each.status}): {_escaped(each.reason)}" for each in finding.remedies]
                + [f"- {_escaped(step)}" for step in finding.next_steps]
            ),
        ]
    if diagnosis.not_seen:
        parts += ["## Not seen", "\n".join(f"- {_escaped(f'{g.what}: {g.why}. {g.how}')}" for g in diagnosis.not_seen)]
    return "\n\n".join(filter(None, parts))
