"""What all screens share: the banner, the footer, and access to the latest assessment."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.widgets import Footer

from gputui.errors import GputuiError
from gputui.repair.assessment import Assessment
from gputui.ui.widgets.banner import Banner

if TYPE_CHECKING:
    from gputui.ui.app import GputuiApp

Answer = TypeVar("Answer")


class LiveScreen(Screen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back")]
    # The node whose logs and GPUs should be kept fresh while this screen shows.
    node: str | None = None
    _offers_hosts = False

    @property
    def gputui(self) -> "GputuiApp":
        return cast("GputuiApp", self.app)

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def show(self, assessment: Assessment) -> None:
        """Called with each new assessment while the screen is on top."""

    def subjects(self) -> list[str]:
        """The nodes that a key acts on."""
        return [self.node] if self.node else []

    def hosts_reached(self) -> None:
        """Called once the way to their hosts has been tried."""

    def compose(self) -> ComposeResult:
        yield Banner()
        yield from self.content()
        yield Footer(compact=True)

    def on_screen_resume(self) -> None:
        self.gputui.focus_on(self.node)
        self.redraw()

    def redraw(self) -> None:
        app = self.gputui
        # An assessment can arrive while the widgets are still being built; resuming redraws.
        if self.is_mounted:
            self.query_one(Banner).show(app.session, app.assessment, app.reading)
            if app.assessment:
                self.show(app.assessment)
            self.offer_hosts()

    def offer_hosts(self) -> None:
        if (offered := bool(self.gputui.unread_hosts(self.subjects()))) != self._offers_hosts:
            self._offers_hosts = offered
            self.refresh_bindings()

    def action_back(self) -> None:
        self.app.pop_screen()

    def in_background(
        self, work: Callable[[], Answer], then: Callable[[Answer], None], failed: Callable[[GputuiError], None]
    ) -> None:
        """A daemon thread rather than a worker, which would keep a hung request from letting the app end."""

        def run() -> None:
            try:
                answer = work()
            except GputuiError as error:
                self.call_later(failed, error)
            except Exception as bug:
                self.gputui.crash(bug)
            else:
                self.call_later(then, answer)

        threading.Thread(target=run, daemon=True).start()
