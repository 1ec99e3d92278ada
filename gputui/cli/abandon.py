"""`gputui abandon`."""

import click

from gputui.cli import completion, connecting, options


@click.command()
@click.argument("run", shell_complete=completion.runs)
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@options.connection
def abandon(run: str, yes: bool) -> None:
    """Give up a run that can be neither resumed nor rolled back.

    Only the journal changes: the run no longer holds up other repairs, and may still be rolled back later.
    """
    from gputui.cli.conduct import confirm
    from gputui.repair.abandonment import left_behind

    session = connecting.connector()()
    log = session.journal.find(run)
    for line in left_behind(log):
        click.echo(f"May stay in effect: {line}")
    if not yes:
        confirm(f"Abandon run {log.id}?")
    session.abandon(log.id)
    click.echo(f"Run {log.id} is abandoned.")
