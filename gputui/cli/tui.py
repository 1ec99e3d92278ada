"""Opens the terminal app."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from gputui.errors import GputuiError

if TYPE_CHECKING:
    from gputui.session import Session


def open_app(connect: Callable[[], "Session"]) -> None:
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise GputuiError("the app needs a terminal; over SSH, pass -t, and in scripts, use `gputui diagnose`")
    from gputui.ui.app import run_app

    sys.exit(run_app(connect))
