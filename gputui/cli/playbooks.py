"""`gputui playbooks`."""

import sys
from pathlib import Path

import click

from gputui.cli import options


@click.command()
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--names", is_flag=True, help="List the facts and shared signatures that a playbook may name.")
def playbooks(paths: tuple[Path, ...], names: bool) -> None:
    """Check site playbooks.

    Without PATHS, checks those in /etc/gputui/playbooks and $XDG_CONFIG_HOME/gputui/playbooks.
    Exits 1 if one is broken.
    """
    from gputui.config import playbook_folders
    from gputui.diagnosis.library import Library, playbook_files
    from gputui.evidence.text import count, plain
    from gputui.repair.remedies import REMEDIES
    from gputui.reports.playbooks import vocabulary

    if names:
        click.echo(vocabulary(Library(REMEDIES).shared))
        return
    places = paths or playbook_folders()
    files = [file for place in places for file in ([place] if place.is_file() else playbook_files(place))]
    errors = Library(REMEDIES, files).errors
    for line in (*errors, f"{count(len(files), 'playbook')} in {', '.join(map(str, places))}, {len(errors)} broken."):
        click.echo(plain(line))
    sys.exit(options.FAILED if errors else options.OK)
