"""`gputui setup`."""

import sys
from pathlib import Path
from typing import Any

import click

from gputui.cli import connecting, options, routing, tui

_SECONDS = click.FloatRange(1, 86400)


@click.command()
@click.option("--node", metavar="NAME", help="The node to set up; by default, the one that gputui runs on.")
@click.option("--check", is_flag=True, help="Show the checklist and change nothing.")
@options.output
@click.option(
    "--install", type=click.Choice(["auto", "plugin", "operator"]), default="auto", help="If the cluster has neither."
)
@click.option("--driver", type=click.Choice(["auto", "host", "container"]), default="auto", help="Where it runs.")
@click.option("--keep-default-runtime", is_flag=True, help="GPU pods must then name a RuntimeClass.")
@click.option("--registry", default="", metavar="PREFIX", help="A mirror, in place of each image's registry.")
@click.option("--chart", default="", metavar="PATH|URL", help="A copy of the GPU Operator's chart.")
@click.option("--time-slices", type=click.IntRange(2, 256), metavar="N", help="Let N pods take turns on each GPU.")
@click.option("--mig-profile", default="", metavar="PROFILE", help="Split each GPU, as in 1g.10gb.")
@click.option("--smoke-test", is_flag=True, help="Run the smoke pod even if nothing else is missing.")
@click.option("--wait", type=_SECONDS, metavar="SECONDS", help="Keep checking this long for what gputui cannot do.")
@click.option("--timeout", type=_SECONDS, metavar="SECONDS", help="How long to wait for each step, and for the proof.")
@options.approval
@options.recorded
@options.transport
@options.connection
def setup(
    node: str | None, check: bool, output: str, smoke_test: bool, wait: float | None, timeout: float | None, **rest: Any
) -> None:
    """Take a new node to a running GPU pod.

    On a terminal, opens the checklist in the app. Run it again after a reboot, and it goes on from there.

    With --check, exits 0 if the node is ready, 1 if it is not, 2 on bad usage, and 3 if too little was visible to
    tell. Otherwise exits 0 if ready or previewed, 1 if a run failed or the wait ran out, and 3 if blocked, declined,
    or something must be done by hand first.
    """
    from gputui.repair.plan import Request
    from gputui.repair.setup_choices import REMEDY, Choices

    chosen = {name: value for name in Choices.__struct_fields__ if (value := rest.pop(name))}
    if "chart" in chosen and "://" not in chosen["chart"]:
        if not Path(chosen["chart"]).exists():
            raise click.BadParameter(f"there is no file or folder {chosen['chart']}", param_hint="--chart")
        chosen["chart"] = str(Path(chosen["chart"]).resolve())
    if "registry" in chosen:
        chosen["registry"] = chosen["registry"].removesuffix("/")
    if check and (rest["yes"] or smoke_test):
        raise click.UsageError("--check changes nothing, so it does not go with --yes or --smoke-test.")
    if options.setting("via") and not node:
        raise click.UsageError("Say with --node which host --via should reach.")
    request = Request(REMEDY, node or "", smoke_test=smoke_test, timeout=timeout, setup=Choices(**chosen).validated())

    scripted = check or wait or rest["yes"] or rest["dry_run"] or output == "json"
    if not scripted and sys.stdin.isatty() and sys.stdout.isatty():
        routing.for_app(connects=bool(node))
        tui.open_app(connecting.viewer(may_prompt=False), request)
    from gputui.cli.looking import recording
    from gputui.cli.setting_up import Guide

    if options.setting("from") and (check or not (rest["yes"] or rest["dry_run"])):
        sys.exit(Guide(recording(), request, output == "json").check(wait or 0))
    # Without --node it is this machine, whatever the config's transport.
    session = routing.session(node, looks=check) if node else connecting.connector(looks=check)()
    guide = Guide(session, request, output == "json")
    sys.exit(guide.check(wait or 0) if check else guide.carry_out(wait or 0, rest))
