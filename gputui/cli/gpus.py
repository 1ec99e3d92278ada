"""`gputui gpus`."""

import sys

import click

from gputui.cli import options


@click.command()
@click.option("--node", metavar="NAME", help="Only this node, with all that is known of each GPU.")
@click.option(
    "--for", "seconds", type=click.IntRange(0, 3600), default=0, metavar="SECONDS", help="Keep reading for this long."
)
@options.recorded
@options.transport
@options.output
@options.connection
def gpus(node: str | None, seconds: int, output: str) -> None:
    """Show who holds which GPUs, idle ones first.

    Exits 0 with figures, 2 on bad input, and 3 if no GPU could be read.
    """
    from gputui.cli.looking import looking_at

    if seconds and options.setting("from"):
        raise click.UsageError("A recording does not change: give --for or --from, not both.")
    with looking_at(node, doing=f"Reading the GPUs for {seconds} s" if seconds else "Reading the GPUs") as viewer:
        usages, evidence = viewer.gpus(node, seconds)
    from gputui.reports import gpus as report

    click.echo(report.as_json(usages, evidence) if output == "json" else report.as_text(usages, evidence, bool(node)))
    sys.exit(options.OK if any(usage.devices for usage in usages) else options.BLOCKED)
