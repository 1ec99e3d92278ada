"""Runs the command in this process, or in one of its own on a terminal."""

import fcntl
import os
import pty
import select
import subprocess
import termios
from contextlib import suppress

from click.testing import CliRunner

from gputui.cli.main import main


def gputui(*arguments, status=0, typed=None):
    result = CliRunner().invoke(main, list(map(str, arguments)), input=typed, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return " ".join(result.output.split())


class Terminal:
    """A program in the foreground of a new terminal."""

    def __init__(self, *argv, term="xterm"):
        self._master, slave = pty.openpty()
        self.shown = ""
        self.process = subprocess.Popen(
            argv,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            env=os.environ | {"TERM": term},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)

    def _read(self):
        if not select.select([self._master], [], [], 300)[0]:
            self.process.kill()
            raise AssertionError(f"nothing more came after {self.shown!r}")
        return os.read(self._master, 4096).decode(errors="replace")

    def read_until(self, text):
        while text not in self.shown:
            self.shown += self._read()

    def type(self, text):
        os.write(self._master, text.encode())

    def finish(self):
        with suppress(OSError):
            while chunk := self._read():
                self.shown += chunk
        self.process.wait()
        os.close(self._master)
        return self.shown
