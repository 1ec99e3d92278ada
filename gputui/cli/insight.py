"""`gputui gpus`, `gputui compare` and `gputui timeline`."""

import sys

import click

from gputui.cli import options

_output = click.option("--output", "-o", type=click.Choice(["text", "json"]), default="text")


@click.command()
@click.option("--node", metavar="NAME", help="Only this node, with all that is known of each GPU.")
@click.option(
    "--for", "seconds", type=click.IntRange(0, 3600), default=0, metavar="SECONDS", help="Keep reading for this long."
)
@options.recorded
@options.transport
@_output
@options.connection
def gpus(node: str | None, seconds: int, output: str) -> None:
    """Show who holds which GPUs, idle ones first.

    Exits 0 with figures, 2 on bad input, and 3 if no GPU could be read.
    """
    from gputui.reports import gpus as report

    if seconds and options.setting("from"):
        raise click.UsageError("A recording does not change: give --for or --from, not both.")
    usages, evidence = options.viewer()().gpus(node, seconds)
    click.echo(report.as_json(usages, evidence) if output == "json" else report.as_text(usages, evidence, bool(node)))
    sys.exit(options.OK if any(usage.devices for usage in usages) else options.BLOCKED)


@click.command()
@click.option("--node", required=True, metavar="NAME", help="The node in question.")
@click.option("--peer", metavar="NAME", help="Instead of the healthy node that is most like it.")
@click.option("--all", "everything", is_flag=True, help="Also list what is equal or not known.")
@options.recorded
@options.transport
@_output
@options.connection
def compare(node: str, peer: str | None, everything: bool, output: str) -> None:
    """Show how a node differs from a healthy one."""
    from gputui.reports.changes import comparison_text
    from gputui.reports.layout import json_text

    comparison = options.viewer()().compare(node, peer)
    click.echo(json_text(comparison) if output == "json" else comparison_text(comparison, everything))


@click.command()
@click.option("--node", required=True, metavar="NAME", help="The node in question.")
@options.recorded
@options.transport
@_output
@options.connection
def timeline(node: str, output: str) -> None:
    """Show what changed on a node before its fault."""
    from gputui.reports.changes import timeline_text
    from gputui.reports.layout import json_text

    found = options.viewer()().timeline(node)
    click.echo(json_text(found) if output == "json" else timeline_text(found))
