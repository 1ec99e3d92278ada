"""Opens the live system or a recording, for a command that only reads."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import click

from gputui.cli import connecting, options, routing
from gputui.cli.progress import working
from gputui.errors import GputuiError
from gputui.viewing import Viewer

_READABLE = "Give --from a capture, a must-gather, a log, or - and paste the error."


def opened() -> Viewer:
    source = options.setting("from")
    if source == "-" and sys.stdin.isatty():
        click.echo("Paste the text, then press Enter and Ctrl-D.", err=True)
        # A terminal tells its end only once, and the reader asks several times.
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(sys.stdin.buffer.read())))
    # A credential plugin may prompt, and so may whatever writes to standard input.
    with working("Reading the recording") if source not in (None, "-") else nullcontext():
        try:
            return connecting.viewer()()
        except GputuiError as error:
            if source:
                raise GputuiError(f"{error}\n{_READABLE}") from error
            raise


@contextmanager
def looking_at(*nodes: str | None, doing: str = "Gathering the evidence") -> Iterator[Viewer]:
    routing.for_command(*nodes)
    viewer = opened()
    with working(doing):
        yield viewer
