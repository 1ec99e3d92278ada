"""`gputui explain`."""

import click

from gputui.errors import GputuiError


@click.command()
@click.argument("cause", required=False)
@click.option("--markdown", is_flag=True, help="List the causes as a Markdown table.")
def explain(cause: str | None, markdown: bool) -> None:
    """Print a cause's playbook, or list the causes."""
    from gputui.repair.assessment import library
    from gputui.reports import playbooks

    books = library().books
    if cause and cause not in books:
        raise GputuiError(f"there is no cause {cause}; `gputui explain` lists them")
    listing = playbooks.as_markdown if markdown else playbooks.index
    click.echo(playbooks.as_text(books[cause]) if cause else listing(books))
