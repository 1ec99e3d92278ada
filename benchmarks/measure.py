"""Runs a command and measures it."""

import fcntl
import os
import pty
import select
import statistics
import struct
import subprocess
import termios
import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

RUNS = 5
_PATIENCE = 120


class Cost(NamedTuple):
    seconds: float
    megabytes: float


def _reap(process: subprocess.Popen[bytes], seconds: float | None, started: float) -> Cost:
    _, process.returncode, usage = os.wait4(process.pid, 0)
    return Cost(seconds or time.monotonic() - started, usage.ru_maxrss / 1024)


def to_the_end(argv: Sequence[str]) -> Cost:
    started = time.monotonic()
    return _reap(subprocess.Popen(argv, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL), None, started)


def until_shown(argv: Sequence[str], text: str, linger: float = 2) -> Cost:
    """The time until an 80x24 terminal is sent the text, and the peak memory a little later."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
    environment = os.environ | {"TERM": "xterm-256color"}
    started = time.monotonic()
    process = subprocess.Popen(["setsid", "--ctty", *argv], stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
    shown, seconds = b"", None
    while time.monotonic() - started < (_PATIENCE if seconds is None else seconds + linger):
        if os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
            raise SystemExit(f"{argv} ended by itself: {shown[-500:]!r}")
        if select.select([ours], [], [], 0.01)[0]:
            shown = shown[-1000:] + os.read(ours, 1 << 16)
            if seconds is None and text.encode() in shown:
                seconds = time.monotonic() - started
    process.kill()
    cost = _reap(process, seconds, started)
    os.close(ours)
    os.close(theirs)
    if seconds is None:
        raise SystemExit(f"{argv} never showed {text!r}: {shown[-500:]!r}")
    return cost


def report(what: str, measure: Callable[[], Cost], runs: int = RUNS) -> None:
    costs = [measure() for _ in range(runs)]
    seconds, megabytes = (statistics.median(column) for column in zip(*costs, strict=True))
    print(f"| {what} | {seconds:.2f} s | {megabytes:.0f} MB |", flush=True)
