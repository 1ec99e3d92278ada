"""`gputui diagnose`."""

import sys

import click

from gputui.cli import options


@click.command()
@click.option("--node", metavar="NAME", help="Only this node, with its logs read even if it looks well.")
@click.option("--pod", metavar="NS/NAME", help="Why this pod is Pending or failing, and who holds the GPUs.")
@options.recorded
@click.option("--output", "-o", type=click.Choice(["text", "json", "markdown"]), default="text", help="The format.")
@options.transport
@options.connection
def diagnose(node: str | None, pod: str | None, output: str) -> None:
    """Name the root causes of unavailable GPUs.

    Exits 0 if healthy, 1 with a finding, 2 on bad input, and 3 if too little was visible to tell.
    """
    from gputui.cli.looking import looking_at

    if node and pod:
        raise click.UsageError("Give --node or --pod, not both.")
    with looking_at(node) as viewer:
        assessment = viewer.diagnose_pod(pod) if pod else viewer.diagnose(node)
    from gputui.reports import diagnosis as report  # Only now, so that the requests leave early.

    for reminder in viewer.reminders():
        click.echo(reminder, err=True)
    if output == "text":
        click.echo(report.as_text(assessment, options.repeated(*options.ROUTE, *options.CLUSTER)))
    else:
        click.echo(report.as_json(assessment) if output == "json" else report.as_markdown(assessment))
    if assessment.diagnosis.problems:
        sys.exit(options.FAILED)
    sys.exit(options.OK if assessment.is_conclusive(node) else options.BLOCKED)
