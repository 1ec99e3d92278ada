"""`gputui fix`."""

import re
from collections.abc import Callable

import click

from gputui.cli import completion, options, routing


class _ListsRemedies(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from gputui.repair.remedies import REMEDIES

        with formatter.section("Remedies"):
            formatter.write_dl([(name, REMEDIES[name].title) for name in sorted(REMEDIES)])


def _batch_size(context: click.Context, option: click.Parameter, text: str) -> Callable[[int], int]:
    """Gives the size for a number of nodes. A share is rounded down, but not to none."""
    if not re.fullmatch(r"[1-9]\d?%|100%|[1-9]\d{0,3}", text, re.ASCII):
        raise click.BadParameter("give a number of nodes such as 5, or a share of them such as 10%.")
    return lambda nodes: max(nodes * int(text[:-1]) // 100, 1) if text.endswith("%") else int(text)


@click.command(cls=_ListsRemedies)
@click.argument("remedy", required=False, shell_complete=completion.remedies)
@click.option("--node", "nodes", multiple=True, metavar="NAME", help="The node to repair. May be repeated.")
@click.option("--selector", "-l", metavar="LABELS", help="Repair the GPU nodes with these labels, as in kubectl.")
@click.option(
    "--max-unavailable",
    default="1",
    metavar="N|N%",
    callback=_batch_size,
    help="How many nodes are repaired at once, after the first. 1 by default.",
)
@options.approval
@click.option(
    "--timeout",
    type=click.FloatRange(1, 86400),
    metavar="SECONDS",
    help="How long to wait for each step, and for the proof.",
)
@click.option("--smoke-test", is_flag=True, help="After the proof, run a pod that asks for one GPU.")
@click.option("--all-pods", is_flag=True, help="For drain-node during driver work: not only the pods that hold GPUs.")
@click.option("--plugin-version", default="", metavar="TAG", help="For pin-plugin-version: the version to run.")
@options.transport
@options.connection
def fix(
    remedy: str | None,
    nodes: tuple[str, ...],
    selector: str | None,
    max_unavailable: Callable[[int], int],
    timeout: float | None,
    smoke_test: bool,
    all_pods: bool,
    plugin_version: str,
    **approvals: bool,
) -> None:
    """Preview, apply and verify a remedy.

    Without REMEDY, takes the recommended one. Of several nodes, one goes first and the rest follow in batches.
    Exits 0 if fixed or previewed, 1 if not or partly fixed, 2 on bad usage, and 3 if blocked or declined.
    """
    from gputui.cli.conduct import conduct
    from gputui.cli.progress import working
    from gputui.repair.fleet.plan import FleetRequest
    from gputui.repair.plan import Request

    if not nodes and selector is None:
        raise click.UsageError(
            "Give --node or --selector, as in `gputui fix --node NAME`; `gputui diagnose` has the names."
        )
    session = routing.session(*(nodes if selector is None else ()))
    with working("Choosing the nodes and the remedy"):
        chosen = session.chosen(nodes, selector)
        one = len(chosen) == 1 and selector is None
        if remedy is None:
            remedy, chosen = session.recommended(chosen)
    each = Request(remedy, chosen[0] * one, approvals["all_nodes"], all_pods, plugin_version, smoke_test, timeout)
    request = each if one else FleetRequest(each, tuple(chosen), max_unavailable(len(chosen)))
    conduct(session, lambda: session.preview(request), approvals)
