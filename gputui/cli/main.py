"""The `gputui` command."""

from typing import Any

import click

from gputui.cli import (
    abandon,
    capture,
    compare,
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
    setup,
    timeline,
    tui,
)
from gputui.errors import Blocked, GputuiError


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except GputuiError as error:
            from gputui.evidence.text import plain

            blocked = isinstance(error, Blocked)
            click.echo(f"{'Blocked' if blocked else 'Error'}: {plain(str(error))}", err=True)
            ctx.exit(options.BLOCKED if blocked else options.USAGE)


@click.group(cls=_Group, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@options.transport
@options.connection
@options.recorded
@click.version_option(package_name="gputui", prog_name="gputui")
@click.pass_context
def main(context: click.Context) -> None:
    """Find out why a Kubernetes node's NVIDIA GPUs are unavailable, and fix it safely.

    Without a command, opens the terminal app on the current context and, if this is a GPU node, on this node.
    """
    if context.invoked_subcommand is None:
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
):
    main.add_command(command)
