"""Runs a command and measures it."""

import fcntl
import os
import pty
import re
import select
import statistics
import struct
import subprocess
import termios
import time
from pathlib import Path
from typing import NamedTuple

import pyte

RUNS = 5
_PATIENCE = 180
# The emulator does not know them, and would print a part.
_KEYBOARD_MODES = re.compile(rb"\x1b\[(?:[<=>][\d;]*[um]|\?[\d;]*(?:\$p|[umn]))")


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:.2f} s, {self.megabytes:.0f} MB"


def _memory(pid, field):
    return int(re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def to_the_end(argv, statuses=(0, 1)):
    """A child's peak memory starts at its parent's, so the small `time` starts it."""
    started = time.monotonic()
    done = subprocess.run(["time", "-f", "%M", *argv], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    assert done.returncode in statuses and b"Traceback" not in done.stderr, (argv, done.stderr)
    return Cost(time.monotonic() - started, int(done.stderr.split()[-1]) / 1024)


class App:
    """A program in an 80x24 terminal."""

    def __init__(self, *argv):
        self._ours, self._theirs = pty.openpty()
        fcntl.ioctl(self._theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self._theirs)
        self._screen = pyte.Screen(80, 24)
        self._emulator = pyte.ByteStream(self._screen)
        self.sent = 0
        self.started = self._last_sent = time.monotonic()
        environment = os.environ | {"TERM": "xterm-256color"}
        self._process = subprocess.Popen(["setsid", "--ctty", *argv], env=environment, **streams)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.kill()
        self._process.wait()
        os.close(self._ours)
        os.close(self._theirs)

    def _read(self, seconds):
        assert self._process.poll() is None, f"{self._process.args} ended by itself"
        if select.select([self._ours], [], [], max(seconds, 0))[0]:
            output, self._last_sent = os.read(self._ours, 1 << 16), time.monotonic()
            self.sent += len(output)
            self._emulator.feed(_KEYBOARD_MODES.sub(b"", output))

    @property
    def text(self):
        return "\n".join(self._screen.display)

    def _until(self, holds, since):
        while not holds(text := self.text):
            assert time.monotonic() < since + _PATIENCE, f"{self._process.args} got no further than:\n{text}"
            self._read(1)
        return self._last_sent - since

    def until(self, pattern, since=None):
        """The seconds until the screen shows text that matches."""
        return self._until(re.compile(pattern).search, since or time.monotonic())

    def idle(self, seconds):
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._read(left)

    def press(self, key, pattern=""):
        """The seconds until the screen has changed, and matches."""
        before, since = self.text, time.monotonic()
        os.write(self._ours, key.encode())
        took = self._until(lambda text: text != before and re.search(pattern, text), since)
        self.idle(0.25)
        return took

    def _cpu_seconds(self):
        fields = Path(f"/proc/{self._process.pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")

    def load(self, seconds):
        """The percent of a core that it and its children use, and the bytes a second that it sends."""
        cpu, sent = self._cpu_seconds(), self.sent
        self.idle(seconds)
        return 100 * (self._cpu_seconds() - cpu) / seconds, (self.sent - sent) / seconds

    @property
    def megabytes(self):
        return _memory(self._process.pid, "VmRSS")

    @property
    def peak_megabytes(self):
        return _memory(self._process.pid, "VmHWM")


def until_shown(argv, pattern, linger=1):
    with App(*argv) as app:
        seconds = app.until(pattern, app.started)
        app.idle(linger)
        return Cost(seconds, app.peak_megabytes)


def median(*measures, runs=RUNS):
    """They take turns, so that a busy minute falls on all alike."""

    def rested(measure):
        time.sleep(1)  # The server may still be busy with the program before.
        return measure()

    rounds = [list(map(rested, measures)) for _ in range(runs)]
    return [Cost(*map(statistics.median, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def report(what, measure, runs=RUNS):
    row(what, *median(measure, runs=runs))
