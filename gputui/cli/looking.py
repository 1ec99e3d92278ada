"""Opens the live system or a recording, for a command that only reads."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

import click

from gputui.cli import connecting, options, routing
from gputui.cli.progress import working
from gputui.errors import GputuiError

if TYPE_CHECKING:
    from gputui.viewing import Viewer

_READABLE = "Give --from a capture, a must-gather, a log, or - and paste the error."


def recording() -> "Viewer":
    source = options.setting("from")
    if source == "-" and sys.stdin.isatty():
        click.echo("Paste the text, then press Enter and Ctrl-D.", err=True)
        # A terminal tells its end only once, and the reader asks several times.
        sys.stdin = io.TextIOWrapper(io.BufferedReader(io.BytesIO(sys.stdin.buffer.read())))
    # Whatever writes to standard input may prompt.
    with working("Reading the recording") if source != "-" else nullcontext():
        try:
            return connecting.viewer()()
        except GputuiError as error:
            raise GputuiError(f"{error}\n{_READABLE}") from error


@contextmanager
def looking_at(*nodes: str | None, doing: str = "Gathering the evidence") -> Iterator["Viewer"]:
    viewer = recording() if options.setting("from") else routing.session(*nodes, looks=True)
    with working(doing):
        yield viewer
