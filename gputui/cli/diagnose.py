"""`gputui diagnose`."""

import sys
from typing import BinaryIO

import click

from gputui.cli import options


@click.command()
@click.option("--node", metavar="NAME", help="Only this node, with its logs read even if it looks well.")
@click.option(
    "--from", "source", type=click.File("rb"), help="A capture instead of the live cluster; - for standard input."
)
@click.option("--output", "-o", type=click.Choice(["text", "json", "markdown"]), default="text")
@options.connection
def diagnose(node: str | None, source: BinaryIO | None, output: str) -> None:
    """Name the root causes of unavailable GPUs.

    Exits 0 if healthy, 1 with a finding, 2 on bad input, and 3 if too little was visible to tell.
    """
    from gputui import session
    from gputui.reports import diagnosis as report
    from gputui.sources.capture import read_capture
    from gputui.stack.fleet import Fleet

    if source:
        name = getattr(source, "name", "<stdin>")
        assessment = session.diagnose(Fleet(read_capture(source, name)), node)
    else:
        live = options.connector()()
        assessment = live.diagnose(node)
        for reminder in live.reminders():
            click.echo(reminder, err=True)
    click.echo({"text": report.as_text, "json": report.as_json, "markdown": report.as_markdown}[output](assessment))
    if assessment.diagnosis.problems:
        sys.exit(options.FAILED)
    sys.exit(options.OK if assessment.is_conclusive(node) else options.BLOCKED)
