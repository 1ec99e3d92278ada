"""`gputui timeline`."""

import click

from gputui.cli import options


@click.command()
@click.option("--node", required=True, metavar="NAME", help="The node in question.")
@options.recorded
@options.transport
@options.output
@options.connection
def timeline(node: str, output: str) -> None:
    """Show what changed on a node before its fault."""
    from gputui.cli.looking import looking_at

    with looking_at(node) as viewer:
        found = viewer.timeline(node)
    from gputui.reports.changes import timeline_text
    from gputui.reports.layout import json_text

    click.echo(json_text(found) if output == "json" else timeline_text(found))
