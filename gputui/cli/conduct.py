"""Takes a preview through approval to its result, on the command line."""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import click

from gputui.cli import options
from gputui.cli.progress import working
from gputui.errors import Blocked
from gputui.evidence.text import plain
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import PlanChanged, Result
from gputui.repair.fleet.plan import AnyPreview, FleetPreview
from gputui.reports import preview as report
from gputui.session import Session


def _say(text: str, stop: Stop | None = None) -> None:
    """A terminal or pipe that has gone must not end a repair."""
    try:
        click.echo(text)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if stop:
            stop.hang_up()


def _show(stop: Stop, progress: Progress) -> None:
    prefix = {"start": "==> ", "wait": "    waiting: ", "note": "    ", "failed": "    FAILED: ", "heading": "\n"}
    if progress.kind == "ended":
        _say(plain(f"{progress.node}: {progress.text.upper()}"), stop)
    elif progress.kind in prefix:
        line = prefix[progress.kind] + progress.text
        _say(f"{plain(progress.node)}: {line.strip()}" if progress.node else line, stop)


def _ask(question: str) -> str:
    try:
        return str(click.prompt(plain(question), default="", show_default=False)).strip()
    except click.Abort:
        raise Blocked("no answer, so nothing was changed; in a script, pass --yes") from None


def confirm(question: str) -> None:
    if _ask(f"{question} [y/N]").lower() not in ("y", "yes"):
        raise Blocked("declined; nothing was changed")


def _approve(preview: AnyPreview, approvals: dict[str, bool]) -> set[str]:
    given = {flag for flag in options.LOSS_FLAGS if approvals[flag.replace("-", "_")]}
    what, phrase = preview.passphrase
    if approvals["yes"]:
        return given
    if preview.flags - given:
        if _ask(f"To approve this loss and apply, type {what} ({phrase})") != phrase:
            raise Blocked(f"that is not {what}; nothing was changed")
        return preview.flags
    confirm(f"Apply this in {preview.context or 'no cluster'}?")
    return given


def _execute(session: Session, preview: AnyPreview, approved: set[str]) -> Result:
    stop = Stop()

    def interrupt(*_: object) -> None:
        if isinstance(preview, FleetPreview) and not stop.pausing:
            stop.pausing = True
            # Not through the buffer, which another thread may hold.
            with suppress(OSError):
                os.write(2, b"\nPausing once the nodes under way are done. Ctrl-C again stops them at a safe point.\n")
        else:
            stop.request("Ctrl-C was pressed")

    handlers = {
        signal.SIGHUP: lambda *_: stop.hang_up(),
        signal.SIGINT: interrupt,
        signal.SIGQUIT: lambda *_: stop.request("gputui was told to quit"),
        # Suspended, it would lose its locks and leave a step halfway.
        signal.SIGTSTP: lambda *_: None,
        signal.SIGTERM: lambda *_: stop.request("gputui was told to terminate"),
    }
    earlier = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        return session.execute(preview, approved, partial(_show, stop), stop)
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def conduct(session: Session, make_preview: Callable[[], AnyPreview], approvals: dict[str, bool]) -> None:
    for reminder in session.reminders():
        click.echo(plain(reminder), err=True)
    make_preview = working("Preparing the preview")(make_preview)
    preview = make_preview()
    if preview.needs_password and session.may_prompt:
        session.reach.log_in(preview.needs_password)
        preview = make_preview()
    while True:
        _say(report.as_text(preview))
        if preview.blockers:
            raise Blocked(str(preview.blockers[0]))
        if approvals["dry_run"]:
            _say("Dry run: nothing was changed.")
            return
        try:
            result = _execute(session, preview, _approve(preview, approvals))
            break
        except PlanChanged as changed:
            _say("\nThings have changed since that preview, so nothing was done. This is the new one.\n")
            preview = changed.preview
            if approvals["yes"]:
                _say(report.as_text(preview))
                raise
    # The journal has the way to the host, but no consent to another helper pod.
    again = " --via pod" * (session.reach.route.via == "pod") + options.repeated(*options.CLUSTER)
    _say(f"\n{report.result_as_text(result, plain(again))}")
    sys.exit(options.OK if result.outcome in ("fixed", "rolled back") else options.FAILED)
