"""Holds the latest assessment, and leads from screen to screen."""

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import ClassVar

from rich.traceback import Traceback
from textual.app import App
from textual.binding import Binding, BindingType

from gputui.diagnosis.findings import Finding
from gputui.errors import Blocked
from gputui.repair.assessment import Assessment
from gputui.repair.fleet.plan import AnyPreview, FleetPreview, FleetRequest
from gputui.repair.plan import Request
from gputui.session import Session
from gputui.sources.monitor import Reading
from gputui.stack.attention import most_telling_log
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.finding import FindingScreen
from gputui.ui.screens.fleet import FleetScreen
from gputui.ui.screens.fleet_progress import FleetProgressScreen
from gputui.ui.screens.help import HelpScreen
from gputui.ui.screens.history import HistoryScreen
from gputui.ui.screens.logs import LogScreen
from gputui.ui.screens.node import NodeScreen
from gputui.ui.screens.plan import PlanScreen, Subject
from gputui.ui.screens.progress import ProgressScreen
from gputui.ui.screens.reach import ReachScreen
from gputui.ui.screens.remedies import RemediesScreen
from gputui.ui.screens.setup import SetupScreen
from gputui.viewing import Viewer, Watcher


class GputuiApp(App[None]):
    TITLE = "gputui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "reach", "read host"),
        Binding("h", "history", "history"),
        Binding("question_mark", "help", "help", key_display="?"),
        Binding("q", "quit", "quit"),
        Binding("ctrl+c", "quit", show=False),
        Binding("ctrl+r", "refresh", show=False),
    ]

    def __init__(self, connect: Callable[[], Viewer], setup: Request | None = None) -> None:
        """With `setup`, it opens on that checklist."""
        super().__init__()
        self._setup = setup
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
        if self._setup:
            self.push_screen(SetupScreen(self._setup))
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
            if self._setup and self._setup.node and isinstance(self.session, Session):
                with suppress(Blocked):  # The checklist then says that the host was not read.
                    self.session.reach.as_told([self._setup.node])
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

    def nodes_for(self, finding: Finding) -> list[str]:
        """What concerns no single node is repaired through any, and best through one whose host is seen."""
        if finding.nodes or self.assessment is None:
            return list(finding.nodes)
        return sorted(self.assessment.verdicts, key=lambda name: bool(self.unread_hosts([name])))[:1]

    def unread_hosts(self, nodes: Sequence[str]) -> list[str]:
        """Those of the nodes whose hosts could still be read."""
        return self.assessment.unread_hosts(nodes) if self.assessment and isinstance(self.session, Session) else []

    @contextmanager
    def prompting(self) -> Iterator[None]:
        """Lends the terminal to ssh or sudo. Ctrl-C then ends only the prompt."""
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        with self.suspend(), suppress(KeyboardInterrupt):
            yield
        signal.signal(signal.SIGINT, earlier)

    def open_node(self, node: str | None) -> None:
        if node:
            self.push_screen(NodeScreen(node))

    def open_finding(self, finding: Finding, nodes: Sequence[str] = ()) -> None:
        self.push_screen(FindingScreen(finding, list(nodes) or self.nodes_for(finding)))

    def open_logs(self, node: str | None, pod: str | None = None) -> None:
        verdict = self.assessment.verdicts.get(node or "") if self.assessment else None
        if verdict and (found := most_telling_log(verdict.view, pod)):
            decisive = {clue.text for finding in verdict.findings for clue in finding.evidence}
            self.push_screen(LogScreen(*found, decisive))
        else:
            self.notify("None of the stack's pods was seen there.")

    def fix(self, nodes: Sequence[str], finding: Finding | None) -> None:
        if finding and finding.recommended:
            self.open_plan(nodes, finding.recommended)
        elif finding:
            self.open_finding(finding, nodes)
        else:
            self.choose_remedy(nodes)

    def choose_remedy(self, nodes: Sequence[str]) -> None:
        if nodes:
            self.push_screen(RemediesScreen(list(nodes)))

    def open_plan(self, nodes: Sequence[str], remedy: str) -> None:
        if not isinstance(self.session, Session):
            self.notify("A recording cannot be repaired. Run gputui on the cluster.")
        elif len(nodes) == 1:
            self.push_screen(PlanScreen(Request(remedy, nodes[0])))
        elif nodes:
            self.push_screen(PlanScreen(FleetRequest(Request(remedy, ""), tuple(nodes))))

    def open_rollback(self, run: str, resume: bool = False) -> None:
        self.push_screen(PlanScreen(partial(self.live.preview_resume if resume else self.live.preview_rollback, run)))

    def start_run(self, subject: Subject, preview: AnyPreview, approved: set[str]) -> None:
        def preview_again(changed: AnyPreview) -> None:
            self.switch_screen(PlanScreen(subject, changed))

        if isinstance(preview, FleetPreview):
            self.repair = FleetProgressScreen(preview, approved, preview_again)
        else:
            self.repair = ProgressScreen(preview, approved, preview_again)
        self.switch_screen(self.repair)

    def run_ended(self) -> None:
        self.repair, session = None, self.session
        assert session and isinstance(self.screen, LiveScreen)
        self.action_refresh()
        self.screen.in_background(session.reminders, partial(setattr, self, "reminders"), lambda _: None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "reach":
            return isinstance(self.screen, LiveScreen) and bool(self.unread_hosts(self.screen.subjects()))
        if action in ("history", "help"):
            return not (self.repair or isinstance(self.screen, HistoryScreen | HelpScreen | PlanScreen | ReachScreen))
        return action != "quit" or self.repair is None

    def action_refresh(self) -> None:
        if self._monitor:
            self._monitor.refresh()

    def action_reach(self) -> None:
        assert isinstance(self.screen, LiveScreen)
        self.push_screen(ReachScreen(self.unread_hosts(self.screen.subjects()), self.screen.hosts_reached))

    def action_history(self) -> None:
        if isinstance(self.session, Session):
            self.push_screen(HistoryScreen())

    def action_help(self) -> None:
        self.push_screen(HelpScreen())


def run_app(connect: Callable[[], Viewer], setup: Request | None = None) -> int:
    app = GputuiApp(connect, setup)
    try:
        app.run()
    finally:
        if app.repair and app.repair.thread.is_alive():
            app.repair.stop.hang_up()
            app.repair.thread.join()
    return app.return_code or 0
