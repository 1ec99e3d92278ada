"""Options that several commands share. Heavy imports wait until a command runs, so that --help is quick."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])
OK, FAILED, USAGE, BLOCKED = 0, 1, 2, 3

LOSS_FLAGS = {
    "interrupt-workloads": "Approve evictions, and the killing of containers.",
    "delete-emptydir-data": "Approve the loss of evicted pods' emptyDir data.",
    "delete-bare-pods": "Approve evicting pods that nothing recreates.",
    "all-nodes": "Approve a change that reaches other, working nodes.",
}

output = click.option("--output", "-o", type=click.Choice(["text", "json"]), default="text")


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


def transport(command: Command) -> Command:
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    via = "Reach the node's host: by your ssh, or by a temporary privileged pod, to which this consents."
    to = "ssh's destination, such as ubuntu@{address}. By default {node}, and its address if that name is unknown."
    for option in (
        click.option("--helper-namespace", metavar="NAME", help="For --via pod, instead of kube-system.", **shared),
        click.option("--helper-image", metavar="IMAGE", help="For --via pod: any image that the node has.", **shared),
        click.option("--ssh-to", metavar="TEMPLATE", help=to, **shared),
        click.option("--via", type=click.Choice(["ssh", "pod"]), help=via, **shared),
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
