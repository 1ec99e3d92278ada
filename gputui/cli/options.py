"""Options that several commands share. Heavy imports wait until a command runs, so that --help is quick."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

import click

from gputui.cli import completion

if TYPE_CHECKING:
    from gputui.config import Config

Command = TypeVar("Command", bound=Callable[..., Any])
OK, FAILED, USAGE, BLOCKED = 0, 1, 2, 3
CLUSTER = ("kubeconfig", "context")
ROUTE = ("via", "ssh_to", "helper_image", "helper_namespace")

LOSS_FLAGS = {
    "interrupt-workloads": "Approve evictions, and the killing of containers.",
    "delete-emptydir-data": "Approve the loss of evicted pods' emptyDir data.",
    "delete-bare-pods": "Approve evicting pods that nothing recreates.",
    "all-nodes": "Approve a change that reaches other, working nodes.",
}

# Only for completion: the commands say themselves what is wrong with a path.
PATH = click.Path(readable=False)

output = click.option("--output", "-o", type=click.Choice(["text", "json"]), default="text", help="The format.")


def _remember(context: click.Context, option: click.Parameter, value: object) -> None:
    if value == "" and option.name == "from":
        raise click.BadParameter("it is empty. Name a file, a folder, or - for standard input.")
    if value:
        context.meta[f"gputui.{option.name}"] = value


def _start_log(context: click.Context, option: click.Parameter, path: str | None) -> None:
    if path and not context.resilient_parsing:
        from gputui.cli import debug_log

        debug_log.start(context, path)


def connection(command: Command) -> Command:
    """As in kubectl, these may stand before or after the command's name."""
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    log: dict[str, Any] = {"expose_value": False, "callback": _start_log, "type": PATH}
    for option in (
        click.option("--debug-log", metavar="FILE", help="Log requests and commands there, without secrets.", **log),
        click.option("--read-only", is_flag=True, help="Remove every way to change anything.", **shared),
        click.option(
            "--context",
            metavar="NAME",
            help="The kubeconfig context to use.",
            shell_complete=completion.contexts,
            **shared,
        ),
        click.option(
            "--kubeconfig", type=PATH, metavar="FILE", help="Instead of $KUBECONFIG or ~/.kube/config.", **shared
        ),
    ):
        command = option(command)
    return command


def transport(command: Command) -> Command:
    shared: dict[str, Any] = {"expose_value": False, "callback": _remember}
    via = "Reach the node's host: by your ssh, or by a temporary privileged pod, to which this consents."
    via += " none overrides the config."
    to = "ssh's destination, such as ubuntu@{address}. By default {node}, and its address if that name is unknown."
    for option in (
        click.option("--helper-namespace", metavar="NAME", help="For --via pod, instead of kube-system.", **shared),
        click.option("--helper-image", metavar="IMAGE", help="For --via pod: any image that the node has.", **shared),
        click.option("--ssh-to", metavar="TEMPLATE", help=to, **shared),
        click.option("--via", type=click.Choice(["ssh", "pod", "none"]), help=via, **shared),
    ):
        command = option(command)
    return command


def recorded(command: Command) -> Command:
    text = "Read a capture, must-gather, bug report, kubectl output or any text instead; - is standard input."
    option = click.option("--from", type=PATH, metavar="FILE|DIR|-", help=text, expose_value=False, callback=_remember)
    return option(command)


def approval(command: Command) -> Command:
    for flag, text in reversed(LOSS_FLAGS.items()):
        command = click.option(f"--{flag}", is_flag=True, help=text)(command)
    command = click.option("--yes", "-y", is_flag=True, help="Do not ask. Overrides no guard and approves no loss.")(
        command
    )
    return click.option("--dry-run", is_flag=True, help="Show the preview and change nothing.")(command)


def given(name: str) -> Any:
    context = click.get_current_context(silent=True)
    return context.meta.get(f"gputui.{name}") if context else None


def give(name: str, value: object) -> None:
    click.get_current_context().meta[f"gputui.{name}"] = value


def config() -> "Config":
    from gputui.config import load

    loaded: Config = given("config") or load()
    give("config", loaded)
    return loaded


def setting(name: str) -> Any:
    """An option, or else the config's value. The config's `via` comes in through `routing`."""
    if name in ("via", "ssh_to") and given("via") == "none":
        return None
    configurable = name in ("helper_image", "helper_namespace", "read_only_contexts")
    if configurable or (name == "ssh_to" and given("via") == "ssh"):
        return given(name) or getattr(config(), name)
    return given(name)


def repeated(*names: str) -> str:
    """Those options as they were given, for a suggested command to reach the same cluster in the same way."""
    return "".join(f" --{name.replace('_', '-')} {shlex.quote(given(name))}" for name in names if given(name))
