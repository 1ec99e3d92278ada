"""One node's preview, as lines that each front end styles in its own way."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from gputui.evidence.text import plain
from gputui.repair.plan import Check, Preview
from gputui.repair.steps.base import Loss

Kind = Literal["heading", "passed", "not seen", "blocked", "step", "command", "diff", "loss", "item", "text"]


class Line(NamedTuple):
    kind: Kind
    text: str


def blocker_lines(blockers: Sequence[Check]) -> Iterator[Line]:
    if blockers:
        yield Line("heading", "Blocked")
    yield from (Line("blocked", str(check)) for check in blockers)


def loss_lines(losses: Sequence[Loss]) -> Iterator[Line]:
    if losses:
        yield Line("heading", "Needs your approval")
    for what, flag in dict.fromkeys((loss.what, loss.flag) for loss in losses):
        yield Line("loss", f"{what} (--{flag}):")
        yield from (Line("item", plain(item)) for loss in losses if loss.what == what for item in loss.items)


def change_lines(preview: Preview) -> Iterator[Line]:
    if preview.plan.conflicts:
        yield Line("heading", "Changed by someone else, and left alone")
        yield from (Line("text", conflict) for conflict in preview.plan.conflicts)
    if preview.steps:
        yield Line("heading", "Steps")
    for number, step in enumerate(preview.steps, 1):
        yield Line("step", f"{number}. {step.title}")
        yield from [Line("command", step.command)] if step.command else ()
        yield from [Line("diff", step.diff)] if step.diff else ()
    if others := [check for check in preview.checks if check.state != "blocked"]:
        yield Line("heading", "Guards")
        yield from (Line(c.state, str(c)) for c in others)
    sections = {
        "Cannot be undone": [] if preview.resuming else preview.permanent_effects,
        "Good to know": preview.notes,
        "Proof": [f"Within {preview.plan.timeout:g} s, {preview.proof}."] if preview.proof and preview.steps else [],
    }
    for heading, texts in sections.items():
        yield from [Line("heading", heading)] if texts else ()
        yield from (Line("text", text) for text in texts)


def lines(preview: Preview) -> Iterator[Line]:
    """What stops the plan or costs something comes first, then the change itself."""
    yield from blocker_lines(preview.blockers)
    yield from loss_lines(preview.plan.losses)
    yield from change_lines(preview)
