"""The record of a fleet's run. What happened on each node is in that node's own journal, beside it."""

from dataclasses import dataclass, field
from pathlib import Path

import msgspec
from msgspec.structs import replace

from gputui.repair import ledger
from gputui.repair.fleet.plan import FleetRequest
from gputui.repair.journal import Ended, Entry, Journal, Logged, Outcome, RunLog
from gputui.repair.ledger import JournalError

FILE = "fleet.jsonl"
# Between the id of a fleet's run and the number of one of its parts.
PART = "."


class Opened(Entry, frozen=True, kw_only=True):
    """Starts a pass: the repair, a resumption or a rollback."""

    version: int = ledger.VERSION
    who: str
    context: str
    request: FleetRequest
    undoing: bool
    # Each node's UID, in the order of their turns.
    uids: dict[str, str]
    left_out: dict[str, str]


_DECODER = msgspec.json.Decoder(Opened | Ended)


@dataclass
class FleetLog(Logged):
    passes: list[Opened] = field(default_factory=list)
    last_word: Ended | None = None
    # How the repair itself ended.
    outcome: Outcome | None = None
    # Oldest first.
    parts: list[RunLog] = field(default_factory=list)

    def add(self, record: Opened | Ended) -> None:
        self.last_word = record if isinstance(record, Ended) else None
        self.passes += [record] if isinstance(record, Opened) else []
        if isinstance(record, Ended) and not self.passes[-1].undoing:
            self.outcome = record.outcome

    @property
    def ended(self) -> Ended | None:
        """Its parts may have been rolled back one by one."""
        if self.last_word and self.last_word.outcome in ("fixed", "partly fixed"):
            undone = [part.state == "rolled back" for part in self.latest.values()]
            if undone and all(undone):
                return replace(self.last_word, outcome="rolled back", details=())
            return replace(self.last_word, outcome="partly fixed") if any(undone) else self.last_word
        return self.last_word

    @property
    def latest(self) -> dict[str, RunLog]:
        """Each node's last attempt."""
        return {part.passes[0].plan.request.node: part for part in self.parts if part.passes}


def read_fleet(folder: Path, names: list[str]) -> FleetLog | None:
    """`names` are those of all runs, newest first."""
    log = FleetLog(folder.name, folder)
    log.running, log.damage = ledger.replay(folder / FILE, _DECODER.decode, log.add)
    if not (log.passes or log.damage):
        return None
    parts = (RunLog.read(folder.parent / name) for name in reversed(names) if name.startswith(log.id + PART))
    log.parts = list(filter(None, parts))
    log.damage = log.damage or next((part.damage for part in log.parts if part.damage), None)
    return log


AnyLog = RunLog | FleetLog


class History:
    """The runs as people see them, with a fleet's parts folded into it."""

    def __init__(self, state_folder: Path) -> None:
        self._journal = Journal(state_folder)
        self.folder = self._journal.folder

    def _read(self, name: str, names: list[str]) -> AnyLog | None:
        return RunLog.read(self.folder / name) or read_fleet(self.folder / name, names)

    def runs(self) -> list[AnyLog]:
        """Newest first."""
        names = self._journal.ids()
        return [log for name in names if PART not in name and (log := self._read(name, names))]

    def newest(self) -> AnyLog | None:
        names = self._journal.ids()
        return next((log for name in names if PART not in name and (log := self._read(name, names))), None)

    def unfinished(self) -> list[AnyLog]:
        names, doubtful = self._journal.ids(), (name for name in self._journal.open_ids() if PART not in name)
        return [log for name in doubtful if (log := self._read(name, names)) and log.needs_attention]

    def find(self, run: str) -> AnyLog:
        names = self._journal.ids()
        wanted = (name for name in names if name == run or (run == "last" and PART not in name))
        log = next(filter(None, (self._read(name, names) for name in wanted)), None)
        if log is None:
            missing = "no run" if run == "last" else f"no run {run}"
            raise JournalError(f"{missing} in {self.folder}; runs are kept where, and for whom, gputui ran")
        if log.damage:
            raise JournalError(log.damage)
        return log
