"""Many nodes' previews as one: the canary's in full, and for the others only what differs."""

import difflib
import re
from collections.abc import Iterator

from gputui.evidence.text import count, plain, some
from gputui.repair.fleet.plan import FleetPreview
from gputui.repair.plan import Preview
from gputui.repair.steps.pods import RecreatePod
from gputui.reports.preview_lines import Line, blocker_lines, change_lines, loss_lines

_MOST_NAMES = 200


def _without_names(part: Preview) -> tuple[str, ...]:
    """That each node has a name and pods of its own is no difference."""
    names = {
        step.pod: f"{step.daemonset.name}-…" for step in part.plan.steps if isinstance(step, RecreatePod) and step.pod
    }
    names[part.plan.request.node] = "NODE"
    pattern = re.compile("|".join(rf"(?<![a-z0-9]){re.escape(name)}(?![\w-])" for name in names))
    texts = (line.text for line in change_lines(part) if line.kind != "heading")
    return tuple(row for text in texts for row in pattern.sub(lambda name: names[name[0]], text).split("\n"))


def _differences(preview: FleetPreview) -> Iterator[Line]:
    canary, alike = _without_names(preview.parts[0]), dict[tuple[str, ...], list[str]]()
    for part in preview.parts[1:]:
        alike.setdefault(_without_names(part), []).append(part.plan.request.node)
    for rows, nodes in sorted(alike.items(), key=lambda group: group[0] != canary):
        yield Line(
            "step", plain(f"{some(nodes, _MOST_NAMES)}: {'the same' if rows == canary else 'the same, but for'}")
        )
        changed = [row for row in list(difflib.unified_diff(canary, rows, n=0))[2:] if not row.startswith("@@")]
        if changed:
            yield Line("diff", "\n".join(f"{'not:' if row[0] == '-' else 'but:'} {row[1:]}" for row in changed))


def _order(preview: FleetPreview) -> str:
    canary, rest = preview.nodes[0], len(preview.parts) - 1
    then = f" Then {count(rest, 'node')}, {min(preview.request.max_unavailable, rest)} at a time." if rest else ""
    return plain(
        f"{canary} goes first, alone.{then} Guards run again at each turn, and the first failure stops the run."
    )


def lines(preview: FleetPreview) -> Iterator[Line]:
    yield from blocker_lines(preview.blockers)
    yield from loss_lines([loss for part in preview.parts for loss in part.plan.losses])
    if preview.left_out:
        yield Line("heading", "Left out")
    reasons: dict[str, list[str]] = {}
    for node, why in preview.left_out.items():
        reasons.setdefault(re.sub(rf"\b{re.escape(node)}(?![\w-])", "the node", why), []).append(node)
    yield from (Line("blocked", plain(f"{some(nodes, _MOST_NAMES)}: {why}")) for why, nodes in reasons.items())
    order = [_order(preview)] if preview.parts else []
    order += [plain(f"Healthy, and left alone: {some(preview.needless, 20)}.")] * bool(preview.needless)
    yield from [Line("heading", "Order")] * bool(order or preview.notes)
    yield from (Line("text", text) for text in (*order, *map(plain, preview.notes)))
    if preview.parts:
        for line in change_lines(preview.parts[0]):
            yield Line("heading", plain(f"{line.text}, on {preview.nodes[0]}")) if line.kind == "heading" else line
    if preview.parts[1:]:
        yield Line("heading", "On the other nodes")
        yield from _differences(preview)
