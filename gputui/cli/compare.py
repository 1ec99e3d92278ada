"""`gputui compare`."""

import click

from gputui.cli import options


@click.command()
@click.option("--node", required=True, metavar="NAME", help="The node in question.")
@click.option("--peer", metavar="NAME", help="Instead of the healthy node that is most like it.")
@click.option("--all", "everything", is_flag=True, help="Also list what is equal or not known.")
@options.recorded
@options.transport
@options.output
@options.connection
def compare(node: str, peer: str | None, everything: bool, output: str) -> None:
    """Show how a node differs from a healthy one."""
    from gputui.cli.looking import looking_at

    with looking_at(node, peer) as viewer:
        comparison = viewer.compare(node, peer)
    from gputui.reports.changes import comparison_text
    from gputui.reports.layout import json_text

    click.echo(json_text(comparison) if output == "json" else comparison_text(comparison, everything))
