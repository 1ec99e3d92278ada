"""`gputui rollback` and `gputui resume`."""

import click

from gputui.cli import completion, connecting, options


@click.command()
@click.argument("run", shell_complete=completion.runs)
@options.approval
@options.transport
@options.connection
def rollback(run: str, **approvals: bool) -> None:
    """Undo what a run changed, and only that.

    RUN is an id from `gputui history`, or `last`. Exits 0 if rolled back or previewed, 1 if partly, 2 on bad
    usage, and 3 if blocked or declined.
    """
    from gputui.cli.conduct import conduct

    session = connecting.connector()()
    conduct(session, lambda: session.preview_rollback(run), approvals)


@click.command()
@click.argument("run", shell_complete=completion.runs)
@options.approval
@options.transport
@options.connection
def resume(run: str, **approvals: bool) -> None:
    """Finish a run that was interrupted.

    RUN is an id from `gputui history`, or `last`. Exits as `fix` does.
    """
    from gputui.cli.conduct import conduct

    session = connecting.connector()()
    conduct(session, lambda: session.preview_resume(run), approvals)
