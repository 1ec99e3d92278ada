"""A preview and a result, as lines that each front end styles in its own way."""

import textwrap
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gputui.evidence.text import plain
from gputui.repair.executor import Result
from gputui.repair.plan import Preview
from gputui.reports.layout import wrapped

Kind = Literal["heading", "passed", "not seen", "blocked", "step", "command", "diff", "loss", "item", "text"]


class Line(NamedTuple):
    kind: Kind
    text: str


def lines(preview: Preview) -> Iterator[Line]:
    """What stops the plan or costs something comes first, then the change itself."""
    if preview.blockers:
        yield Line("heading", "Blocked")
        yield from (Line("blocked", str(check)) for check in preview.blockers)
    if preview.plan.losses:
        yield Line("heading", "Needs your approval")
    for loss in preview.plan.losses:
        yield Line("loss", f"{loss.what} (--{loss.flag}):")
        yield from (Line("item", plain(item)) for item in loss.items)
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


def as_text(preview: Preview) -> str:
    marks = {
        "passed": "  [ok] ",
        "not seen": "  [not seen] ",
        "blocked": "  [BLOCKED] ",
        "item": "    - ",
        "text": "  - ",
    }
    out = [plain(f"{preview.title}, in context {preview.context or '(none)'}")]
    for kind, text in lines(preview):
        if kind == "heading":
            out.append(f"\n{text}")
        elif kind in ("command", "diff"):
            out.append(textwrap.indent(f"$ {text}" if kind == "command" else text, "     "))
        else:
            out.append(wrapped(text, marks.get(kind, "  "), "    "))
    return "\n".join(out) + "\n"


def result_as_text(result: Result) -> str:
    out = [result.outcome.upper(), *(wrapped(detail, "  ") for detail in result.details)]
    if result.outcome == "stopped":
        out.append(f"Continue with `gputui resume {result.run}`, or undo with `gputui rollback {result.run}`.")
    elif result.outcome.endswith("ly fixed") or result.outcome == "fixed":
        out.append(f"Run {result.run}. To undo it: gputui rollback {result.run}")
    else:
        out.append(f"Run {result.run}.")
    return "\n".join(out)
