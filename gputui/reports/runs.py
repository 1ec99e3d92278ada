"""The journal's runs, for reading."""

from collections.abc import Iterator
from pathlib import Path

from gputui.evidence.text import count, plain
from gputui.repair.fleet.journal import AnyLog, FleetLog
from gputui.repair.journal import RunLog
from gputui.reports.layout import json_text, table

COLUMNS = ("RUN", "REMEDY", "NODE", "STATE", "CONTEXT", "BY")


def state_of(log: AnyLog) -> str:
    """A repair that failed and rolled itself back is both."""
    judged = log.passes[0].judged if isinstance(log, RunLog) and log.passes else None
    failed = judged and judged.outcome == "not fixed" and log.state.endswith("rolled back")
    return f"not fixed, {log.state}" if failed else log.state


def _entry(log: AnyLog) -> dict[str, object]:
    fields: dict[str, object] = {"id": log.id, "state": log.state, "journal": str(log.folder)}
    if not log.passes:
        return fields
    if isinstance(log, FleetLog):
        opened, outcome = log.passes[0], log.outcome
        first = (opened.request.each.remedy, count(len(opened.uids), "node"), opened.context, opened.who, opened.at)
        fields |= {"nodes": list(map(plain, opened.uids)), "parts": list(map(_entry, log.parts))}
    else:
        began, judged = log.passes[0].began, log.passes[0].judged
        first = (began.plan.request.remedy, began.plan.request.node, began.context, began.who, began.at)
        outcome = judged.outcome if judged else None
    fields |= dict(zip(("remedy", "node", "context", "by"), map(plain, first[:4]), strict=True))
    return fields | {"started": first[4], "outcome": outcome, "details": log.ended.details if log.ended else ()}


def row(log: AnyLog) -> tuple[str, ...]:
    fields = _entry(log) | {"state": state_of(log)}
    return tuple(plain(str(fields.get(name, "?"))) for name in ("id", "remedy", "node", "state", "context", "by"))


def _fleet_story(log: FleetLog) -> Iterator[str]:
    for index, each in enumerate(log.passes):
        kind = "Rollback" if each.undoing else "Resumed" if index else "Repair"
        yield f"{kind} at {each.at:%Y-%m-%d %H:%M:%S} UTC by {each.who}"
    if log.ended:
        yield f"  {log.state.capitalize()}. {' '.join(log.ended.details)}"
    latest = log.latest
    for first in log.passes[:1]:
        yield from (f"  {node}: {state_of(latest[node]) if node in latest else 'had no turn'}" for node in first.uids)
        yield from (f"  {node}: left out. {why}" for node, why in first.left_out.items())


def _node_story(log: RunLog) -> Iterator[str]:
    for each in log.passes:
        kind = "Rollback" if each.plan.undoing else "Repair"
        yield f"{kind} at {each.began.at:%Y-%m-%d %H:%M:%S} UTC by {each.began.who}"
        for index, step in enumerate(each.plan.steps):
            state = "done" if index in each.done else "begun" if index in each.attempted else "not begun"
            yield f"  {step.title}: {state}"
        if result := each.ended or each.judged:
            yield f"  {result.outcome.capitalize()}. {' '.join(result.details)}"


def story(log: AnyLog) -> Iterator[str]:
    yield from map(plain, _fleet_story(log) if isinstance(log, FleetLog) else _node_story(log))
    if log.damage:
        yield plain(log.damage)


def as_text(logs: list[AnyLog], folder: Path) -> str:
    return table([COLUMNS, *map(row, logs)]) if logs else f"No runs in {folder}."


def as_json(logs: list[AnyLog]) -> str:
    return json_text({"version": 1, "runs": [_entry(log) for log in logs]})
