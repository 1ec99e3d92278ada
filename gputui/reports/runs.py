"""The journal's runs, for reading."""

from collections.abc import Iterator
from pathlib import Path

from gputui.evidence.text import plain
from gputui.repair.journal import RunLog
from gputui.reports.layout import json_text, table

COLUMNS = ("RUN", "REMEDY", "NODE", "STATE", "CONTEXT", "BY")


def state_of(log: RunLog) -> str:
    """A repair that failed and rolled itself back is both."""
    judged = log.passes[0].judged if log.passes else None
    failed = judged and judged.outcome == "not fixed" and log.state.endswith("rolled back")
    return f"not fixed, {log.state}" if failed else log.state


def row(log: RunLog) -> tuple[str, ...]:
    if not log.passes:
        return (plain(log.id), "?", "?", log.state, "", "")
    began = log.passes[0].began
    request = began.plan.request
    return tuple(map(plain, (log.id, request.remedy, request.node, state_of(log), began.context, began.who)))


def story(log: RunLog) -> Iterator[str]:
    for each in log.passes:
        kind = "Rollback" if each.plan.undoing else "Repair"
        yield plain(f"{kind} at {each.began.at:%Y-%m-%d %H:%M:%S} UTC by {each.began.who}")
        for index, step in enumerate(each.plan.steps):
            state = "done" if index in each.done else "begun" if index in each.attempted else "not begun"
            yield plain(f"  {step.title}: {state}")
        if result := each.ended or each.judged:
            yield plain(f"  {result.outcome.capitalize()}. {' '.join(result.details)}")
    if log.damage:
        yield plain(log.damage)


def as_text(logs: list[RunLog], folder: Path) -> str:
    return table([COLUMNS, *map(row, logs)]) if logs else f"No runs in {folder}."


def as_json(logs: list[RunLog]) -> str:
    def entry(log: RunLog) -> dict[str, object]:
        fields: dict[str, object] = {"id": log.id, "state": log.state, "journal": str(log.folder)}
        if log.passes:
            first, last = log.passes[0], log.passes[-1].ended
            fields |= {
                "remedy": first.plan.request.remedy,
                "node": plain(first.plan.request.node),
                "context": plain(first.began.context),
                "by": plain(first.began.who),
                "started": first.began.at,
                "outcome": first.judged.outcome if first.judged else None,
                "details": last.details if last else (),
            }
        return fields

    return json_text({"version": 1, "runs": [entry(log) for log in logs]})
