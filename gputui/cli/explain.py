"""`gputui explain`."""

import click

from gputui.cli import completion
from gputui.errors import GputuiError


@click.command()
@click.argument("cause", required=False, shell_complete=completion.causes)
@click.option("--markdown", is_flag=True, help="List the causes as a Markdown table.")
def explain(cause: str | None, markdown: bool) -> None:
    """Print a cause's playbook, or list the causes."""
    from difflib import get_close_matches

    from gputui.repair.assessment import library
    from gputui.repair.remedies import REMEDIES
    from gputui.reports import playbooks

    books = library().books
    if cause in REMEDIES and cause not in books:
        raise GputuiError(f"{cause} is a remedy; `gputui fix {cause} --node NAME --dry-run` shows what it would do")
    if cause and cause not in books:
        hint = "".join(f" Did you mean {close}?" for close in get_close_matches(cause, books, 1))
        raise GputuiError(f"there is no cause {cause}; `gputui explain` lists them.{hint}")
    listing = playbooks.as_markdown if markdown else playbooks.index
    click.echo(playbooks.as_text(books[cause]) if cause else listing(books))
