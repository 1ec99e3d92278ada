"""Holds the latest assessment, and leads from screen to screen."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable
from functools import partial
from typing import ClassVar

from rich.traceback import Traceback
from textual.app import App
from textual.binding import Binding, BindingType

from gputui.diagnosis.findings import Finding
from gputui.repair.assessment import Assessment
from gputui.repair.plan import Preview, Request
from gputui.session import Session
from gputui.sources.monitor import Reading
from gputui.stack.attention import most_telling_log
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.finding import FindingScreen
from gputui.ui.screens.fleet import FleetScreen
from gputui.ui.screens.help import HelpScreen
from gputui.ui.screens.history import HistoryScreen
from gputui.ui.screens.logs import LogScreen
from gputui.ui.screens.node import NodeScreen
from gputui.ui.screens.plan import PlanScreen
from gputui.ui.screens.progress import ProgressScreen
from gputui.ui.screens.remedies import RemediesScreen
from gputui.viewing import Viewer, Watcher


class GputuiApp(App[None]):
    TITLE = "gputui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("h", "history", "history"),
        Binding("question_mark", "help", "help", key_display="?"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False),
        Binding("ctrl+r", "refresh", show=False),
    ]

    def __init__(self, connect: Callable[[], Viewer]) -> None:
        super().__init__()
        self._connect = connect
        self._monitor: Watcher | None = None
        self._latest: tuple[Assessment, Reading] | None = None
        self.session: Viewer | None = None
        self.assessment: Assessment | None = None
        self.reading: Reading | None = None
        self.reminders: list[str] = []
        self.repair: ProgressScreen | None = None

    @property
    def live(self) -> Session:
        """For the screens that repair, which a recording never opens."""
        assert isinstance(self.session, Session)
        return self.session

    def get_default_screen(self) -> FleetScreen:
        return FleetScreen()

    def on_mount(self) -> None:
        threading.Thread(target=self._observe, daemon=True).start()
        if not self.is_headless:
            # Not the loop's own handlers, which end with it: a repair may outlive the loop.
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
                signal.signal(number, partial(self._signalled, asyncio.get_running_loop()))

    def on_unmount(self) -> None:
        if self._monitor:
            self._monitor.stop()

    def _signalled(self, loop: asyncio.AbstractEventLoop, number: int, _: object) -> None:
        if number == signal.SIGHUP:
            # Writing to the lost terminal would fail, and keep the app from closing.
            for descriptor in (1, 2):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        if self.repair and number == signal.SIGHUP:
            self.repair.stop.hang_up()
        elif self.repair:
            self.repair.stop.request("gputui was told to terminate")
        if not loop.is_closed():
            loop.call_soon_threadsafe(self.exit)

    def _observe(self) -> None:
        try:
            self.session = self._connect()
            self.reminders = self.session.reminders()
            self._monitor = self.session.monitor(self._publish)
            self._monitor.run()
        except Exception as bug:
            self.crash(bug)

    def crash(self, bug: Exception) -> None:
        """From any thread. Ending is better than showing a frozen picture as live."""

        def reraise() -> None:
            raise bug

        if self.is_running:
            self.call_later(reraise)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which may hold credentials."""
        self.panic(Traceback(show_locals=False))

    def _publish(self, assessment: Assessment, reading: Reading) -> None:
        self._latest = (assessment, reading)
        if self.is_running:
            self.call_later(self._take_latest)

    def _take_latest(self) -> None:
        if self._latest and self._latest[0] is not self.assessment:
            self.assessment, self.reading = self._latest
            if self.screen_stack and isinstance(self.screen, LiveScreen):
                self.screen.redraw()

    def focus_on(self, node: str | None) -> None:
        if self._monitor:
            self._monitor.focus(node)

    def node_for(self, finding: Finding) -> str | None:
        """Of a finding's nodes, the one that gputui runs on, as only there can it change files."""
        hosts = self.assessment.fleet.evidence.hosts if self.assessment else {}
        # What concerns no single node is repaired through any.
        nodes = finding.nodes or (self.assessment.verdicts if self.assessment else ())
        return next((name for name in nodes if name in hosts), next(iter(nodes), None))

    def open_node(self, node: str | None) -> None:
        if node:
            self.push_screen(NodeScreen(node))

    def open_finding(self, finding: Finding, node: str | None) -> None:
        self.push_screen(FindingScreen(finding, node))

    def open_logs(self, node: str | None, pod: str | None = None) -> None:
        verdict = self.assessment.verdicts.get(node or "") if self.assessment else None
        if verdict and (found := most_telling_log(verdict.view, pod)):
            decisive = {clue.text for finding in verdict.findings for clue in finding.evidence}
            self.push_screen(LogScreen(*found, decisive))
        else:
            self.notify("None of the stack's pods was seen there.")

    def fix(self, node: str | None, finding: Finding | None) -> None:
        if finding and finding.recommended:
            self.open_plan(node, finding.recommended)
        elif finding:
            self.open_finding(finding, node)
        else:
            self.choose_remedy(node)

    def choose_remedy(self, node: str | None) -> None:
        if node:
            self.push_screen(RemediesScreen(node))

    def open_plan(self, node: str | None, remedy: str) -> None:
        if not isinstance(self.session, Session):
            self.notify("A recording cannot be repaired. Run gputui on the cluster.")
        elif node:
            self.push_screen(PlanScreen(Request(remedy, node)))

    def open_rollback(self, run: str, resume: bool = False) -> None:
        self.push_screen(PlanScreen(partial(self.live.preview_resume if resume else self.live.preview_rollback, run)))

    def start_run(self, subject: Request | Callable[[], Preview], preview: Preview, approved: set[str]) -> None:
        def preview_again(changed: Preview) -> None:
            self.switch_screen(PlanScreen(subject, changed))

        self.repair = ProgressScreen(preview, approved, preview_again)
        self.switch_screen(self.repair)

    def run_ended(self) -> None:
        self.repair, session = None, self.session
        assert session and isinstance(self.screen, LiveScreen)
        self.action_refresh()
        self.screen.in_background(session.reminders, partial(setattr, self, "reminders"), lambda _: None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action in ("history", "help"):
            return not (self.repair or isinstance(self.screen, HistoryScreen | HelpScreen | PlanScreen))
        return action != "quit" or self.repair is None

    def action_refresh(self) -> None:
        if self._monitor:
            self._monitor.refresh()

    def action_history(self) -> None:
        if isinstance(self.session, Session):
            self.push_screen(HistoryScreen())

    def action_help(self) -> None:
        self.push_screen(HelpScreen())


def run_app(connect: Callable[[], Viewer]) -> int:
    app = GputuiApp(connect)
    try:
        app.run()
    finally:
        if app.repair and app.repair.thread.is_alive():
            app.repair.stop.hang_up()
            app.repair.thread.join()
    return app.return_code or 0
