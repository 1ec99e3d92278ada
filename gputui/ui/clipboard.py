"""Copies to the clipboard of the user's own terminal by OSC 52, which works over SSH."""

import os
import re
import shlex
from collections.abc import Callable
from typing import NamedTuple

from textual.app import App

from gputui.evidence.text import LONGEST_LINE, count, plain
from gputui.ui.link import Link

_CONTEXT_OPTIONS = {"gputui": "--context", "kubectl": "--context", "helm": "--kube-context"}
# With one word, as shlex quotes it.
_FEEDER = re.compile(r"""echo (?:'[^']*'|"'")+ \| """)


class Clip(NamedTuple):
    """Something that a screen offers to copy. Its text is made only when it is chosen."""

    name: str
    content: Callable[[], str]
    detail: str = ""


def context_options(link: Link, program: str = "gputui") -> str:
    """They name the cluster in view, as the shell's current one may be another."""
    if program not in _CONTEXT_OPTIONS or not (link.live and link.context) or link.live.demo:
        return ""
    file = ["--kubeconfig", link.live.kubeconfig] if link.live.kubeconfig else []
    return f" {shlex.join([*file, _CONTEXT_OPTIONS[program], plain(link.context)])}"


def in_context(command: str, link: Link) -> str:
    """The command is one program with its arguments, which an `echo` may feed."""
    fed = _FEEDER.match(command)
    feeder = fed[0] if fed else ""
    program, space, arguments = command.removeprefix(feeder).partition(" ")
    return f"{feeder}{program}{context_options(link, program)}{space}{arguments}"


class Clipboard:
    def __init__(self, app: App[None]) -> None:
        self._app = app
        self.last = ""

    def copy(self, clip: Clip) -> None:
        content = clip.content()
        # It may be pasted into a shell, where an escape would do as much harm as on the screen.
        self.last = plain(content).rstrip("\n")
        self._app.copy_to_clipboard(self.last)
        lines = content.rstrip("\n").split("\n")
        cut = any(len(line) > LONGEST_LINE for line in lines)
        self._app.clear_notifications()
        self._app.notify(
            f"Copied {plain(clip.name)} ({count(len(lines), 'line')})."
            + " Very long lines were cut off: check it before you use it." * cut
            + " If it does not paste, press Y"
            + ", or `tmux set -g set-clipboard on`" * ("TMUX" in os.environ)
            + ".",
            severity="warning" if cut else "information",
            markup=False,
        )
