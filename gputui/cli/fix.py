"""`gputui fix`."""

import click

from gputui.cli import options


class _ListsRemedies(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from gputui.repair.remedies import REMEDIES

        with formatter.section("Remedies"):
            formatter.write_dl([(name, REMEDIES[name].title) for name in sorted(REMEDIES)])


@click.command(cls=_ListsRemedies)
@click.argument("remedy", required=False)
@click.option("--node", required=True, metavar="NAME", help="The node to repair.")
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
@options.connection
def fix(
    remedy: str | None,
    node: str,
    timeout: float | None,
    smoke_test: bool,
    all_pods: bool,
    plugin_version: str,
    **approvals: bool,
) -> None:
    """Preview, apply and verify a remedy.

    Without REMEDY, takes the recommended one. Exits 0 if fixed or previewed, 1 if not or partly fixed, 2 on
    bad usage, and 3 if blocked or declined.
    """
    from gputui.cli.conduct import conduct
    from gputui.repair.plan import Request

    session = options.connector()()
    chosen = remedy or session.recommended(node)
    request = Request(chosen, node, approvals["all_nodes"], all_pods, plugin_version, smoke_test, timeout)
    conduct(session, lambda: session.preview(request), approvals)
