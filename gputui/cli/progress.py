"""Shows on the terminal that a slow command is still at work."""

import os
import sys
import termios
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import click

from gputui.cli.options import setting

_TICK = 0.5


def _terminal_is_free() -> bool:
    """A password prompt or a pager turns the echo off, and a background job does not have the terminal."""
    return bool(termios.tcgetattr(2)[3] & termios.ECHO) and os.tcgetpgrp(2) == os.getpgrp()


def _count_seconds(text: str, done: threading.Event) -> None:
    started, line = time.monotonic(), ""
    with suppress(OSError, termios.error):
        while not done.wait(_TICK):
            if _terminal_is_free():
                # A line that wraps cannot be written over.
                line = f"{text}... {time.monotonic() - started:.0f} s"[: (os.get_terminal_size(2).columns or 80) - 1]
                os.write(2, f"\r{line}".encode())
        if line and _terminal_is_free():
            os.write(2, f"\r{' ' * len(line)}\r".encode())


@contextmanager
def working(text: str) -> Iterator[None]:
    """A line that counts the seconds and then vanishes. Nothing else may print meanwhile."""
    if not sys.stderr.isatty() or os.environ.get("TERM") == "dumb":
        yield
    elif sys.stdin.isatty() and (setting("via") == "ssh" or setting("ssh_to")):
        # ssh may ask about a host key at any moment.
        click.echo(f"{text}...", err=True)
        yield
    else:
        done = threading.Event()
        counter = threading.Thread(target=_count_seconds, args=(text, done), daemon=True)
        counter.start()
        try:
            yield
        finally:
            done.set()
            counter.join()
