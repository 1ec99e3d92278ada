"""The record of each run: one line of JSON for each event, on disk before the event's consequences."""

import fcntl
import os
import re
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Literal

import msgspec

from gputui.errors import Blocked, GputuiError
from gputui.repair.plan import Plan, StoredStep

VERSION = 1
Outcome = Literal["fixed", "partly fixed", "not fixed", "rolled back", "partly rolled back", "stopped"]


class JournalError(GputuiError):
    pass


class _Record(msgspec.Struct, frozen=True, kw_only=True, tag_field="record", tag=str.lower):
    at: datetime


class Began(_Record, frozen=True, kw_only=True):
    """Starts a pass: the repair itself, or a rollback of it."""

    version: int = VERSION
    who: str
    context: str
    plan: Plan


class Intent(_Record, frozen=True, kw_only=True):
    index: int
    step: StoredStep


class Done(_Record, frozen=True, kw_only=True):
    index: int
    conflicts: tuple[str, ...] = ()


class Judged(_Record, frozen=True, kw_only=True):
    """The result is known; temporary steps remain to be undone."""

    outcome: Outcome
    details: tuple[str, ...]


class Released(_Record, frozen=True, kw_only=True):
    index: int


class Ended(_Record, frozen=True, kw_only=True):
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
class RunLog:
    id: str
    folder: Path
    passes: list[Pass] = field(default_factory=list)
    running: bool = False
    damage: str | None = None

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

    @property
    def state(self) -> str:
        """`running`, `interrupted`, `unreadable`, or the last outcome."""
        if self.damage:
            return "unreadable"
        ended = self.passes[-1].ended
        return "running" if self.running else ended.outcome if ended else "interrupted"

    @property
    def needs_attention(self) -> bool:
        return self.state in ("interrupted", "stopped")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JournalError(f"cannot write the journal in {folder}: {error.strerror}") from None


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _open_private(path: Path, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT | os.O_NOFOLLOW, 0o600)


def _read(folder: Path) -> RunLog | None:
    log = RunLog(folder.name, folder)
    try:
        with (folder / "journal.jsonl").open("rb") as file:
            content = file.read()
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                log.running = True
        # What follows the last newline is a torn write, whose consequences never began.
        for line in content.split(b"\n")[:-1]:
            record = _DECODER.decode(line)
            if isinstance(record, Began) and record.version > VERSION:
                raise ValueError(f"it has version {record.version}, from a newer gputui")
            log.add(record)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, IndexError, msgspec.DecodeError) as error:
        log.damage = f"cannot read the journal in {folder}: {error}"
    return log if log.passes or log.damage else None


def _lock(descriptor: int) -> bool:
    """Waits out readers, who hold the lock for an instant, but not another writer."""
    for _ in range(20):
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            time.sleep(0.02)
        else:
            return True
    return False


class RunWriter:
    """Holds a lock on the journal for as long as its process lives, which is how others know that it runs."""

    def __init__(self, folder: Path) -> None:
        with _writing(folder):
            self._file = _open_private(folder / "journal.jsonl", os.O_RDWR | os.O_APPEND)
        if not _lock(self._file):
            self.close()
            raise Blocked(f"run {folder.name} is still running")
        self.log = _read(folder) or RunLog(folder.name, folder)
        self.log.running = False
        self._found = self._length = os.pread(self._file, os.fstat(self._file).st_size, 0).rfind(b"\n") + 1

    def append(self, record: Record) -> None:
        line = msgspec.json.encode(record) + b"\n"
        with _writing(self.log.folder):
            os.ftruncate(self._file, self._length)
            written = 0
            while written < len(line):
                written += os.write(self._file, line[written:])
            os.fsync(self._file)
            if not self._length:
                _sync(self.log.folder)
                _sync(self.log.folder.parent)
        self._length += len(line)
        self.log.add(record)

    def keep(self, name: str, text: str) -> None:
        path = self.log.folder / re.sub(r"[^\w.-]", "_", name)[-240:]
        with _writing(self.log.folder), open(_open_private(path, os.O_WRONLY | os.O_TRUNC), "wb") as file:
            file.write(text.encode(errors="replace"))
            file.flush()
            os.fsync(file.fileno())

    def close(self) -> None:
        os.close(self._file)

    def withdraw(self) -> None:
        """Takes back what this writer has recorded, for a pass that could not start."""
        if self._found:
            with suppress(OSError):
                os.ftruncate(self._file, self._found)
        else:
            shutil.rmtree(self.log.folder, ignore_errors=True)


class Journal:
    def __init__(self, state_folder: Path) -> None:
        self.folder = state_folder / "runs"

    def _ids(self) -> list[str]:
        try:
            return sorted(os.listdir(self.folder), reverse=True)  # noqa: PTH208 - names are all that is needed
        except FileNotFoundError:
            return []
        except OSError as error:
            raise JournalError(f"cannot read {self.folder}: {error.strerror}") from None

    def runs(self) -> list[RunLog]:
        """Newest first."""
        return [log for name in self._ids() if (log := _read(self.folder / name))]

    def find(self, run: str) -> RunLog:
        names = (name for name in self._ids() if run in ("last", name))
        log = next(filter(None, (_read(self.folder / name) for name in names)), None)
        if log is None:
            missing = "no run" if run == "last" else f"no run {run}"
            raise JournalError(f"{missing} in {self.folder}; runs are kept where, and for whom, gputui ran")
        if log.damage:
            raise JournalError(log.damage)
        return log

    def start(self, now: datetime) -> RunWriter:
        with _writing(self.folder):
            self.folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.folder.mkdir(0o700, exist_ok=True)
            for attempt in count(1):
                folder = self.folder / (f"{now:%Y%m%d-%H%M%S}" + (f"-{attempt}" if attempt > 1 else ""))
                try:
                    folder.mkdir(0o700)
                except FileExistsError:
                    continue
                break
        return RunWriter(folder)
