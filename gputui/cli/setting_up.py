"""Takes a node through its checklist, on the command line."""

import sys
from contextlib import nullcontext, redirect_stdout, suppress
from functools import partial

import click
from msgspec.structs import replace

from gputui.cli import options
from gputui.cli.conduct import conduct
from gputui.cli.progress import working
from gputui.errors import Blocked
from gputui.evidence.text import plain
from gputui.repair.assessment import assess
from gputui.repair.ledger import JournalError
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.repair.remedies.setup.checklist import Checklist
from gputui.repair.setup_review import node_to_set_up, review, unfinished_setup
from gputui.reports import checklist as report
from gputui.reports.layout import json_text
from gputui.session import Session, finds_helm
from gputui.stack.fleet import Fleet
from gputui.viewing import Viewer

_LOOK_EVERY = 3


class Guide:
    """With JSON, standard output gets the last checklist alone, and the rest goes to standard error."""

    def __init__(self, viewer: Viewer, request: Request, as_json: bool) -> None:
        self._viewer, self._request, self._as_json = viewer, request, as_json
        self._unfinished, self._has_looked = "", False
        self._options = plain(options.repeated(*options.ROUTE, *options.CLUSTER))

    def _look(self) -> Checklist:
        # Later looks come between other lines.
        with nullcontext() if self._has_looked else working("Checking the node"):
            fleet = Fleet(self._viewer.observe([self._request.node]))
        self._has_looked = True
        node = node_to_set_up(fleet, self._request.node)
        self._request = replace(self._request, node=node)
        if isinstance(self._viewer, Session):
            with suppress(JournalError):  # Looking must not depend on the journal.
                self._unfinished = unfinished_setup(self._viewer.journal.runs(), fleet.nodes[node])
        found = review(assess(fleet, node), node, self._request.setup, finds_helm(self._viewer), self._unfinished)
        return replace(found, continue_with=found.continue_with + self._options)

    def _await(self, patience: dict[str, float]) -> Checklist:
        """Looks until the checklist is in a state that is not worth waiting out any longer."""
        if not isinstance(self._viewer, Session):
            return self._look()
        clock, said = self._viewer.world.clock, None
        started = clock.monotonic()
        while True:
            found = self._look()
            if not found.current or clock.monotonic() - started >= patience.get(found.state, 0):
                return found
            if found.current != said:
                said = found.current
                told = f"{report.as_text(found, explained=False)}\n" if found.state == "by-hand" else ""
                click.echo(f"{told}Waiting. {said.title}: {said.found}", err=True)
            clock.sleep(_LOOK_EVERY)

    def _show(self, found: Checklist, explained: bool) -> None:
        click.echo(json_text(found) if self._as_json else report.as_text(found, explained))

    def check(self, wait: float) -> int:
        found = self._await(dict.fromkeys(("by-hand", "to-do", "waiting", "not-seen"), wait))
        self._show(found, explained=True)
        return {"ready": options.OK, "not-seen": options.BLOCKED}.get(found.state, options.FAILED)

    def _run(self, session: Session, found: Checklist, approvals: dict[str, bool]) -> int:
        run = self._unfinished
        preview = partial(session.preview_resume, run) if run else partial(session.preview, self._request)
        self._request = replace(self._request, smoke_test=False)
        with redirect_stdout(sys.stderr if self._as_json else sys.stdout):
            click.echo(f"{report.items_as_text(found, explained=False)}\n")
            try:
                conduct(session, preview, approvals)
            except SystemExit as ended:
                return int(ended.code or 0)
            except Blocked as refusal:
                click.echo(f"Blocked: {plain(str(refusal))}", err=True)
                return options.BLOCKED
        return options.OK

    def carry_out(self, wait: float, approvals: dict[str, bool]) -> int:
        session = self._viewer
        assert isinstance(session, Session)
        on_its_way = 0 if approvals["dry_run"] else self._request.timeout or REMEDIES[self._request.remedy].timeout
        patience = {"by-hand": wait, "not-seen": wait, "waiting": max(wait, on_its_way)}
        found = self._await(patience)
        # An unfinished run, what is missing, and then sharing, which may need a node that offers its GPUs.
        for _ in range(3):
            if found.state != "to-do" and not (found.state == "ready" and self._request.smoke_test):
                break
            status = self._run(session, found, approvals)
            if status or approvals["dry_run"]:
                if self._as_json:
                    self._show(self._look(), explained=False)
                return status
            click.echo(err=self._as_json)
            found = self._await(patience)
        self._show(found, explained=found.state != "ready")
        statuses = {"ready": options.OK, "by-hand": options.BLOCKED, "not-seen": options.BLOCKED}
        return statuses.get(found.state, options.FAILED)
