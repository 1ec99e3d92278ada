"""Options that several commands share. Heavy imports wait until a command runs, so that --help is quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from gputui.session import Session
    from gputui.viewing import Viewer

Command = TypeVar("Command", bound=Callable[..., Any])
OK, FAILED, USAGE, BLOCKED = 0, 1, 2, 3

LOSS_FLAGS = {
    "interrupt-workloads": "Approve evictions, and the killing of containers.",
    "delete-emptydir-data": "Approve the loss of evicted pods' emptyDir data.",
    "delete-bare-pods": "Approve evicting pods that nothing recreates.",
    "all-nodes": "Approve a change that reaches other, working nodes.",
}


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value:
        context.meta[f"gputui.{option.name}"] = value


def connection(command: Command) -> Command:
    """As in kubectl, these may stand before or after the command's name."""
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    for option in (
        click.option("--read-only", is_flag=True, help="Remove every way to change anything.", **shared),
        click.option("--context", metavar="NAME", help="The kubeconfig context to use.", **shared),
        click.option("--kubeconfig", metavar="FILE", help="Instead of $KUBECONFIG or ~/.kube/config.", **shared),
    ):
        command = option(command)
    return command


def recorded(command: Command) -> Command:
    text = "Read a capture, must-gather, bug report, kubectl output or any text instead; - is standard input."
    return click.option("--from", metavar="FILE|DIR|-", help=text, expose_value=False, callback=_remember)(command)


def approval(command: Command) -> Command:
    for flag, text in reversed(LOSS_FLAGS.items()):
        command = click.option(f"--{flag}", is_flag=True, help=text)(command)
    command = click.option("--yes", "-y", is_flag=True, help="Do not ask. Overrides no guard and approves no loss.")(
        command
    )
    return click.option("--dry-run", is_flag=True, help="Show the preview and change nothing.")(command)


def setting(name: str) -> Any:
    return click.get_current_context().meta.get(f"gputui.{name}")


def connector() -> Callable[[], "Session"]:
    """The TUI connects in the background, where click's context is out of reach."""
    if setting("from"):
        raise click.UsageError("Recorded evidence can only be looked at: --from goes with the app and with diagnose.")
    arguments = (setting("kubeconfig"), setting("context"), bool(setting("read_only")))

    def connect() -> "Session":
        from gputui.session import Session

        return Session.connect(*arguments)

    return connect


def viewer() -> Callable[[], "Viewer"]:
    """A file is read at once, so that its errors come before the app opens."""
    if source := setting("from"):
        from gputui.viewing import Recording

        recording = Recording(source)
        return lambda: recording
    return connector()
