"""Previews and results as text."""

import textwrap
from collections.abc import Iterator

from gputui.evidence.text import plain
from gputui.repair.executor import Result
from gputui.repair.fleet.plan import AnyPreview, FleetPreview
from gputui.reports import fleet_preview, preview_lines
from gputui.reports.layout import wrapped


def lines(preview: AnyPreview) -> Iterator[preview_lines.Line]:
    return fleet_preview.lines(preview) if isinstance(preview, FleetPreview) else preview_lines.lines(preview)


def as_text(preview: AnyPreview) -> str:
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


def result_as_text(result: Result, options: str = "") -> str:
    """`options` are those that a later command needs too."""
    out, run = [result.outcome.upper(), *(wrapped(detail, "  ") for detail in result.details)], result.run + options
    if result.outcome == "stopped":
        out.append(f"Continue with `gputui resume {run}`, or undo with `gputui rollback {run}`.")
    elif result.outcome.endswith("ly fixed") or result.outcome == "fixed":
        out.append(f"Run {result.run}. To undo it: gputui rollback {run}")
    else:
        out.append(f"Run {result.run}.")
    return "\n".join(out)
