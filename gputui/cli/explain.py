"""`gputui explain`."""

import click

from gputui.errors import GputuiError


@click.command()
@click.argument("cause", required=False)
def explain(cause: str | None) -> None:
    """Print a cause's playbook, or list the causes."""
    from gputui.repair.assessment import library
    from gputui.reports import playbooks

    books = library().books
    if cause and cause not in books:
        raise GputuiError(f"there is no cause {cause}; `gputui explain` lists them")
    click.echo(playbooks.as_text(books[cause]) if cause else playbooks.index(books))
