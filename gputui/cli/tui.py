"""Opens the terminal app."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from gputui.errors import GputuiError

if TYPE_CHECKING:
    from gputui.repair.plan import Request
    from gputui.viewing import Viewer


def open_app(connect: Callable[[], "Viewer"], setup: "Request | None" = None) -> None:
    if not sys.stdin.isatty() and sys.stdout.isatty():
        # Standard input held the evidence, so the keys come from the terminal itself.
        with suppress(OSError):
            os.dup2(os.open("/dev/tty", os.O_RDONLY), 0)
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GputuiError("the app needs a terminal; over SSH, pass -t, and in scripts, use `gputui diagnose`")
    from gputui.sources.background import started

    connecting = started(connect)  # The server answers while the app loads.
    from gputui.ui.app import run_app

    sys.exit(run_app(connecting.result, setup))
