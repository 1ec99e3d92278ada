"""Closes a run that can neither be finished nor undone, as when its node is gone. Only the journal changes."""

from contextlib import closing
from datetime import datetime

from gputui.errors import Blocked
from gputui.evidence.text import plain
from gputui.repair.fleet.journal import FILE, AnyLog, FleetLog
from gputui.repair.journal import Ended, RunLog, RunWriter
from gputui.repair.ledger import Ledger


def _unfinished(log: AnyLog) -> list[RunLog]:
    return [part for part in (log.parts if isinstance(log, FleetLog) else [log]) if part.needs_attention]


def left_behind(log: AnyLog) -> list[str]:
    """What the run had begun, and nobody will now finish or take back."""
    if not log.needs_attention:
        raise Blocked(f"run {log.id} is {log.state}; only one that was interrupted or stopped can be abandoned")
    return [
        plain(f"{each.plan.request.node}: {step.title}")
        for part in _unfinished(log)
        for each in part.passes
        for index, step in each.attempted.items()
        if index not in each.released
    ]


def abandon(log: AnyLog, who: str, now: datetime) -> None:
    ended = Ended(at=now, outcome="abandoned", details=(plain(f"Given up by {who}."),))
    for part in _unfinished(log):
        with closing(RunWriter(part.folder)) as writer:
            writer.append(ended)
    if isinstance(log, FleetLog):
        with closing(Ledger(log.folder / FILE)) as ledger:
            ledger.write(ended)
