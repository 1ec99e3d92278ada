"""`gputui completion`, and the words that Tab offers. None of them needs the cluster."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import click

from gputui.errors import GputuiError


def _completer(words: Callable[[], Iterable[str]]) -> Callable[[click.Context, click.Parameter, str], list[str]]:
    def complete(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
        with suppress(GputuiError):
            return [word for word in words() if word.startswith(typed)]
        return []

    return complete


@_completer
def causes() -> Iterable[str]:
    from gputui.repair.assessment import library

    return sorted(library().books)


@_completer
def remedies() -> Iterable[str]:
    from gputui.repair.remedies import REMEDIES

    return sorted(REMEDIES)


@_completer
def scenarios() -> Iterable[str]:
    from gputui.demo.new_nodes import NEW_NODES
    from gputui.demo.scenarios import SCENARIOS

    return sorted(SCENARIOS | NEW_NODES)


@_completer
def runs() -> Iterable[str]:
    from gputui.repair.fleet.journal import History
    from gputui.session import state_folder

    return ["last", *(log.id for log in History(state_folder()).runs())]


def contexts(context: click.Context, parameter: click.Parameter, typed: str) -> list[str]:
    from gputui.sources.kubeconfig import contexts_in

    names = contexts_in(context.meta.get("gputui.kubeconfig"))
    return [name for name in names if isinstance(name, str) and name.startswith(typed) and name.isprintable()]


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that makes Tab complete gputui.

    Add one line to your shell's startup file:

    \b
      eval "$(gputui completion bash)"    # ~/.bashrc
      eval "$(gputui completion zsh)"     # ~/.zshrc, after compinit
      gputui completion fish | source     # ~/.config/fish/config.fish
    """
    from click.shell_completion import get_completion_class

    script = get_completion_class(shell)
    assert script
    click.echo(script(context.find_root().command, {}, "gputui", "_GPUTUI_COMPLETE").source())
