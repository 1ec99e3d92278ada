"""`gputui capture`."""

import json
import os

import click

from gputui.cli import options, routing
from gputui.errors import GputuiError


@click.command()
@click.argument("file", required=False, type=options.PATH)
@click.option("--node", "nodes", multiple=True, metavar="NAME", help="Save this node's logs even if it looks well.")
@options.transport
@options.connection
def capture(file: str | None, nodes: tuple[str, ...]) -> None:
    """Save the evidence, without secrets, for `--from`.

    FILE is written as JSON, or as YAML if its name ends so; - is standard output. An existing file is kept.
    """
    from gputui.cli.progress import working
    from gputui.repair.diffs import as_yaml

    session = routing.session(*nodes, looks=True)
    with working("Gathering the evidence"):
        document = session.capture(nodes)
    file = file or f"gputui-capture-{session.clock.now():%Y-%m-%dT%H%M%S}.json"
    text = as_yaml(json.loads(document)).encode() if file.endswith((".yaml", ".yml")) else document
    if file == "-":
        click.echo(text, nl=False)
        return
    try:
        with open(file, "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as output:
            output.write(text)
    except OSError as error:
        raise GputuiError(
            f"cannot write {file}: {error.strerror}; name another file, or - for standard output"
        ) from None
    click.echo(f"Saved {file}. It names your nodes, pods and images; look it over before you share it.")
