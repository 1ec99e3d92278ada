"""`gputui history`."""

import click

from gputui.cli import options


@click.command()
@options.output
@options.connection
def history(output: str) -> None:
    """List the runs in this machine's journal, newest first."""
    from gputui.repair.fleet.journal import History
    from gputui.reports import runs
    from gputui.session import state_folder

    journal = History(state_folder())
    click.echo(runs.as_json(journal.runs()) if output == "json" else runs.as_text(journal.runs(), journal.folder))
