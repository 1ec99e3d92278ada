"""The `gputui` command."""

import io
import sys
from typing import Any

import click

from gputui import garbage
from gputui.cli import (
    abandon,
    capture,
    compare,
    completion,
    config,
    connecting,
    demo,
    diagnose,
    explain,
    fix,
    gpus,
    history,
    options,
    playbooks,
    rollback,
    routing,
    setup,
    timeline,
    tui,
)
from gputui.errors import Blocked, GputuiError


def _hint(error: click.UsageError) -> str | None:
    """For the slips of someone who is used to kubectl."""
    parameters = {each.name for each in error.ctx.command.params} if error.ctx else set()
    if error.message.startswith("Got unexpected extra argument") and parameters & {"node", "nodes"}:
        return "To name a node, write --node NAME."
    if isinstance(error, click.MissingParameter) and "run" in parameters:
        return "Give `last`, or an id from `gputui history`."
    return None


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            if hint := _hint(error):
                raise click.UsageError(f"{error.format_message().rstrip('.')}. {hint}", error.ctx) from None
            raise
        except GputuiError as error:
            import logging

            from gputui.evidence.text import plain

            logging.getLogger(__name__).debug("refused", exc_info=error)
            blocked = isinstance(error, Blocked)
            click.echo(f"{'Blocked' if blocked else 'Error'}: {plain(str(error))}", err=True)
            sys.exit(options.BLOCKED if blocked else options.USAGE)


@click.group(cls=_Group, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@options.transport
@options.connection
@options.recorded
@click.version_option(package_name="gputui", prog_name="gputui")
@click.pass_context
def main(context: click.Context) -> None:
    """Find out why a Kubernetes node's NVIDIA GPUs are unavailable, and fix it safely.

    Without a command, opens the terminal app on the current context and, if this is a GPU node, on this node.
    In a script, begin with `gputui diagnose`; to try it out, with `gputui demo`.
    """
    if context.invoked_subcommand is None:
        routing.for_app()
        tui.open_app(connecting.viewer(may_prompt=False))


for command in (
    abandon.abandon,
    capture.capture,
    demo.demo,
    playbooks.playbooks,
    diagnose.diagnose,
    explain.explain,
    fix.fix,
    history.history,
    rollback.resume,
    rollback.rollback,
    compare.compare,
    gpus.gpus,
    timeline.timeline,
    setup.setup,
    config.config,
    completion.completion,
):
    main.add_command(command)


def run() -> None:
    garbage.tune_for_loading()
    # A thread that waits for the network or a key gets its turn sooner from one that is working.
    sys.setswitchinterval(0.001)
    for stream in (sys.stdout, sys.stderr):
        # A character that the locale lacks must not end a repair.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    name = "kubectl gputui" if sys.argv[0].endswith("kubectl-gputui") else "gputui"
    main(prog_name=name, complete_var="_GPUTUI_COMPLETE")
