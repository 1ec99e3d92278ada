"""A file of JSON lines, each on disk before its consequences, that one process at a time may add to."""

import fcntl
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from gputui.errors import Blocked, GputuiError

VERSION = 1
_TAIL = 4096
Record = TypeVar("Record")


class StillRunning(Blocked):
    def __init__(self, run: str) -> None:
        super().__init__(f"run {run} is still running; wait for it, or stop it with Ctrl-C where it runs")


class JournalError(GputuiError):
    pass


class Condition(NamedTuple):
    running: bool = False
    damage: str | None = None


@contextmanager
def writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise JournalError(f"cannot write the journal in {folder}: {error.strerror}") from None


def open_private(path: Path, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT | os.O_NOFOLLOW, 0o600)


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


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


def replay(path: Path, decode: Callable[[bytes], Record], add: Callable[[Record], None]) -> Condition:
    """A file that does not exist has no records."""
    running = False
    try:
        with path.open("rb") as file:
            content = file.read()
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                running = True
        # What follows the last newline is a torn write, whose consequences never began.
        for record in map(decode, content.split(b"\n")[:-1]):
            if (version := getattr(record, "version", VERSION)) > VERSION:
                raise ValueError(f"it has version {version}, from a newer gputui")
            add(record)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, ValueError, IndexError, msgspec.DecodeError) as error:
        return Condition(running, f"cannot read the journal in {path.parent}: {error}")
    return Condition(running)


def last_record(path: str) -> bytes:
    """The last whole line, if it is near the end. It spares reading each of thousands of finished runs."""
    try:
        descriptor = os.open(path, os.O_RDONLY)
    except OSError:
        return b""
    try:
        lines = os.pread(descriptor, _TAIL, max(os.fstat(descriptor).st_size - _TAIL, 0)).rsplit(b"\n", 2)
    except OSError:
        return b""
    finally:
        os.close(descriptor)
    return lines[1] if len(lines) == 3 else b""


class Ledger:
    """Holds a lock on its file for as long as its process lives, which is how others know that it runs."""

    def __init__(self, path: Path) -> None:
        self.folder = path.parent
        with writing(self.folder):
            self._file = open_private(path, os.O_RDWR | os.O_APPEND)
        if not _lock(self._file):
            self.close()
            raise StillRunning(self.folder.name)
        self._found = self._length = os.pread(self._file, os.fstat(self._file).st_size, 0).rfind(b"\n") + 1

    def write(self, record: msgspec.Struct) -> None:
        line = msgspec.json.encode(record) + b"\n"
        with writing(self.folder):
            os.ftruncate(self._file, self._length)
            written = 0
            while written < len(line):
                written += os.write(self._file, line[written:])
            os.fsync(self._file)
            if not self._length:
                _sync(self.folder)
                _sync(self.folder.parent)
        self._length += len(line)

    def close(self) -> None:
        os.close(self._file)

    def withdraw(self) -> None:
        """Takes back what this writer has recorded, for a pass that could not start."""
        if self._found:
            with suppress(OSError):
                os.ftruncate(self._file, self._found)
        else:
            shutil.rmtree(self.folder, ignore_errors=True)
