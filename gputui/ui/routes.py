"""Leads from screen to screen. Each is imported when it is needed, which keeps the start short."""

from __future__ import annotations

import importlib
import pkgutil
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from gputui.ui import screens

if TYPE_CHECKING:
    from gputui.diagnosis.findings import Finding
    from gputui.repair.fleet.plan import AnyPreview
    from gputui.repair.plan import Request
    from gputui.ui.app import GputuiApp
    from gputui.ui.screens.plan import Subject


def import_screens() -> None:
    """For a thread, once the first screen is filled."""
    for module in pkgutil.iter_modules(screens.__path__, f"{screens.__name__}."):
        importlib.import_module(module.name)


class Routes:
    def __init__(self, app: GputuiApp) -> None:
        self._app = app

    def node(self, node: str | None) -> None:
        from gputui.ui.screens.node import NodeScreen

        if node:
            self._app.push_screen(NodeScreen(node))

    def finding(self, finding: Finding, nodes: Sequence[str] = ()) -> None:
        from gputui.ui.screens.finding import FindingScreen

        self._app.push_screen(FindingScreen(finding, list(nodes) or self._app.link.nodes_for(finding)))

    def logs(self, node: str | None, pod: str | None = None) -> None:
        from gputui.stack.attention import most_telling_log
        from gputui.ui.screens.logs import LogScreen

        assessment = self._app.link.assessment
        verdict = assessment.verdicts.get(node or "") if assessment else None
        if verdict and (found := most_telling_log(verdict.view, pod)):
            decisive = {clue.text for finding in verdict.findings for clue in finding.evidence}
            self._app.push_screen(LogScreen(*found, decisive))
        else:
            self._app.notify("None of the stack's pods was seen there. Open the node to see what is missing.")

    def pods(self) -> None:
        from gputui.ui.screens.pods import PodsScreen

        self._app.push_screen(PodsScreen())

    def holders(self) -> None:
        from gputui.ui.screens.holders import HoldersScreen

        self._app.push_screen(HoldersScreen())

    def gpus(self, node: str, pod: str | None = None) -> None:
        from gputui.ui.screens.gpus import GpusScreen

        self._app.push_screen(GpusScreen(node, pod))

    def differences(self, node: str) -> None:
        from gputui.ui.screens.compare import CompareScreen

        self._app.push_screen(CompareScreen(node))

    def timeline(self, node: str) -> None:
        from gputui.ui.screens.timeline import TimelineScreen

        self._app.push_screen(TimelineScreen(node))

    def setup(self, subject: Request | str) -> None:
        from gputui.repair.plan import Request
        from gputui.repair.setup_choices import REMEDY
        from gputui.ui.screens.setup import SetupScreen

        self._app.push_screen(SetupScreen(Request(REMEDY, subject) if isinstance(subject, str) else subject))

    def history(self) -> None:
        from gputui.ui.screens.history import HistoryScreen

        self._app.push_screen(HistoryScreen())

    def hosts(self) -> None:
        from gputui.ui.screens.reach import ReachScreen

        if screen := self._app.top:
            self._app.push_screen(ReachScreen(screen.link.unread_hosts(screen.subjects()), screen.hosts_reached))

    def help(self) -> None:
        from gputui.ui.screens.help import HelpScreen

        if screen := self._app.top:
            self._app.push_screen(HelpScreen(screen))

    def fix(self, nodes: Sequence[str], finding: Finding | None) -> None:
        if finding and finding.recommended:
            self.plan(nodes, finding.recommended)
        elif finding:
            self.finding(finding, nodes)
        else:
            self.remedies(nodes)

    def remedies(self, nodes: Sequence[str]) -> None:
        from gputui.ui.screens.remedies import RemediesScreen

        if nodes:
            self._app.push_screen(RemediesScreen(list(nodes)))

    def plan(self, nodes: Sequence[str], remedy: str) -> None:
        from gputui.repair.fleet.plan import FleetRequest
        from gputui.repair.plan import Request

        if self._app.link.live is None:
            self._app.notify("A recording cannot be repaired. Run gputui on the cluster.")
        elif nodes:
            self.preview(FleetRequest(Request(remedy, ""), tuple(nodes)) if nodes[1:] else Request(remedy, nodes[0]))

    def rollback(self, run: str, resume: bool = False) -> None:
        if live := self._app.link.live:
            self.preview(partial(live.preview_resume if resume else live.preview_rollback, run))

    def preview(self, subject: Subject) -> None:
        from gputui.ui.screens.plan import PlanScreen

        self._app.push_screen(PlanScreen(subject))

    def run(self, subject: Subject, preview: AnyPreview, approved: set[str]) -> None:
        from gputui.repair.fleet.plan import FleetPreview
        from gputui.ui.screens.fleet_progress import FleetProgressScreen
        from gputui.ui.screens.plan import PlanScreen
        from gputui.ui.screens.progress import ProgressScreen

        def preview_again(changed: AnyPreview) -> None:
            self._app.switch_screen(PlanScreen(subject, changed))

        if isinstance(preview, FleetPreview):
            self._app.repair = FleetProgressScreen(preview, approved, preview_again)
        else:
            self._app.repair = ProgressScreen(preview, approved, preview_again)
        self._app.switch_screen(self._app.repair)
