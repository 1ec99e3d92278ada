"""The record of each run: one line of JSON for each event, on disk before the event's consequences."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from gputui.repair import ledger
from gputui.repair.ledger import JournalError, Ledger
from gputui.repair.plan import Plan, StoredStep

Outcome = Literal["fixed", "partly fixed", "not fixed", "rolled back", "partly rolled back", "stopped", "abandoned"]
_FILE = "journal.jsonl"


class Entry(msgspec.Struct, frozen=True, kw_only=True, tag_field="record", tag=str.lower):
    at: datetime


class Began(Entry, frozen=True, kw_only=True):
    """Starts a pass: the repair itself, or a rollback of it."""

    version: int = ledger.VERSION
    who: str
    context: str
    plan: Plan


class Intent(Entry, frozen=True, kw_only=True):
    index: int
    step: StoredStep


class Done(Entry, frozen=True, kw_only=True):
    index: int
    conflicts: tuple[str, ...] = ()


class Judged(Entry, frozen=True, kw_only=True):
    """The result is known; temporary steps remain to be undone."""

    outcome: Outcome
    details: tuple[str, ...]


class Released(Entry, frozen=True, kw_only=True):
    index: int


class Ended(Entry, frozen=True, kw_only=True):
    outcome: Outcome
    details: tuple[str, ...]
    # The terminal was gone by then, so nobody has seen the outcome.
    unattended: bool = False


Record = Began | Intent | Done | Judged | Released | Ended
_DECODER = msgspec.json.Decoder(Record)


@dataclass
class Pass:
    began: Began
    attempted: dict[int, StoredStep] = field(default_factory=dict)
    done: set[int] = field(default_factory=set)
    released: set[int] = field(default_factory=set)
    conflicts: list[str] = field(default_factory=list)
    judged: Judged | None = None
    ended: Ended | None = None

    @property
    def plan(self) -> Plan:
        return self.began.plan

    @property
    def unreleased(self) -> dict[int, StoredStep]:
        """The temporary steps that may still be in effect, last first."""
        steps = sorted(self.attempted.items(), reverse=True)
        return {index: step for index, step in steps if step.temporary and index not in self.released}

    @property
    def unfinished(self) -> bool:
        return self.ended is None or self.ended.outcome == "stopped"


@dataclass
class Logged:
    """What a node's run and a fleet's have in common."""

    id: str
    folder: Path
    running: bool = False
    damage: str | None = None

    @property
    def ended(self) -> Ended | None:
        raise NotImplementedError

    @property
    def state(self) -> str:
        """`running`, `interrupted`, `unreadable`, or the last outcome."""
        if self.damage:
            return "unreadable"
        return "running" if self.running else self.ended.outcome if self.ended else "interrupted"

    @property
    def needs_attention(self) -> bool:
        return self.state in ("interrupted", "stopped")


@dataclass
class RunLog(Logged):
    passes: list[Pass] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "RunLog | None":
        log = cls(folder.name, folder)
        log.running, log.damage = ledger.replay(folder / _FILE, _DECODER.decode, log.add)
        return log if log.passes or log.damage else None

    @property
    def ended(self) -> Ended | None:
        return self.passes[-1].ended if self.passes else None

    def add(self, record: Record) -> None:
        if isinstance(record, Began):
            self.passes.append(Pass(record))
            return
        current = self.passes[-1]
        current.ended = record if isinstance(record, Ended) else None
        if isinstance(record, Intent):
            current.attempted[record.index] = record.step
            current.done.discard(record.index)
            current.released.discard(record.index)
            current.judged = None
        elif isinstance(record, Done):
            current.done.add(record.index)
            current.conflicts += record.conflicts
        elif isinstance(record, Judged):
            current.judged = record
        elif isinstance(record, Released):
            current.released.add(record.index)


def is_over(path: str) -> bool:
    """A quick look at a journal's file. False says nothing."""
    with suppress(ValueError, msgspec.DecodeError):
        last = _DECODER.decode(ledger.last_record(path))
        return isinstance(last, Ended) and last.outcome != "stopped"
    return False


class RunWriter(Ledger):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder / _FILE)
        self.log = RunLog.read(folder) or RunLog(folder.name, folder)
        self.log.running = False

    def append(self, record: Record) -> None:
        self.write(record)
        self.log.add(record)

    def keep(self, name: str, text: str) -> None:
        path = self.folder / re.sub(r"[^\w.-]", "_", name)[-240:]
        with ledger.writing(self.folder), os.fdopen(ledger.open_private(path, os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(text.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())


class Journal:
    """The runs on single nodes, those that are parts of a fleet's included."""

    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "runs"

    def ids(self) -> list[str]:
        """Newest first."""
        try:
            return sorted(os.listdir(self.folder), reverse=True)  # noqa: PTH208 - names are all that is needed
        except FileNotFoundError:
            return []
        except OSError as error:
            raise JournalError(f"cannot read {self.folder}: {error.strerror}") from None

    def open_ids(self) -> list[str]:
        """Newest first, without those that are plainly over."""
        return [name for name in self.ids() if not is_over(f"{self.folder}/{name}/{_FILE}")]

    def unfinished(self) -> list[RunLog]:
        return [log for name in self.open_ids() if (log := RunLog.read(self.folder / name)) and log.needs_attention]

    def find(self, run: str) -> RunLog:
        log = RunLog.read(self.folder / run) if run in self.ids() else None
        if log is None or log.damage:
            raise JournalError(log.damage if log else f"no run {run} in {self.folder}")
        return log

    def new_folder(self, now: datetime, name: str | None = None) -> Path:
        with ledger.writing(self.folder):
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
            for attempt in count(1):
                folder = self.folder / ((name or f"{now:%Y%m%d-%H%M%S}") + (f"-{attempt}" if attempt > 1 else ""))
                try:
                    folder.mkdir(0o700)
                except FileExistsError:
                    continue
                break
        return folder
