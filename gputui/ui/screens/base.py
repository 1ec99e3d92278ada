"""What all screens share: the banner, the key bar, and the link to the cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from concurrent.futures import Future
from contextlib import suppress
from typing import TYPE_CHECKING, ClassVar, TypeVar, cast

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from gputui.errors import GputuiError
from gputui.sources.background import started
from gputui.ui.widgets.banner import Banner
from gputui.ui.widgets.key_bar import KeyBar

if TYPE_CHECKING:
    from gputui.repair.assessment import Assessment
    from gputui.session import Session
    from gputui.ui.app import GputuiApp
    from gputui.ui.clipboard import Clip
    from gputui.ui.commands import Command

Answer = TypeVar("Answer")


class LiveScreen(Screen[None]):
    """A binding with a tooltip is listed in the help and in the palette."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape", "back", "back")]
    # What the screen shows, for its help.
    ABOUT = ""
    # The app's actions that make no sense here.
    WITHOUT: tuple[str, ...] = ()
    # The node whose logs and GPUs should be kept fresh while this screen shows.
    node: str | None = None
    # While set, nothing may open on top, as the screen is about to close by itself.
    busy = False

    def __init__(self) -> None:
        super().__init__()
        self.gputui = cast("GputuiApp", self.app)
        self.go = self.gputui.go
        # For good, so that what was opened on one cluster can never act on another.
        self.link = self.gputui.link
        self._banner, self._key_bar = Banner(), KeyBar()

    @property
    def live(self) -> Session:
        """For the screens that repair, which a recording never opens."""
        assert self.link.live
        return self.link.live

    def content(self) -> ComposeResult:
        raise NotImplementedError

    def show(self, assessment: Assessment) -> None:
        """Called with each new assessment while the screen is on top."""

    def subjects(self) -> list[str]:
        """The nodes that a key acts on."""
        return [self.node] if self.node else []

    def clips(self) -> Iterable[Clip]:
        return ()

    def commands(self) -> Iterable[Command]:
        """For the palette, beside the keys."""
        return ()

    def offers_hosts(self) -> bool:
        return any(self.link.unread_hosts([node]) for node in self.subjects())

    def hosts_reached(self) -> None:
        """Called once the way to their hosts has been tried."""

    def compose(self) -> ComposeResult:
        yield self._banner
        yield from self.content()
        yield self._key_bar

    def on_screen_resume(self) -> None:
        self.link.focus(self.node)
        self.redraw()

    def on_resize(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        # An assessment can arrive while the widgets are still being built; resuming redraws.
        if self.is_mounted and self._key_bar.is_attached:
            self._banner.follow(self.link)
            if self.link.assessment:
                self.show(self.link.assessment)
            self._key_bar.follow()

    def action_back(self) -> None:
        self.app.pop_screen()

    def in_background(
        self, work: Callable[[], Answer], then: Callable[[Answer], None], failed: Callable[[GputuiError], None]
    ) -> None:
        """Not one of Textual's workers, which would keep a hung request from letting the app end."""

        def ended(future: Future[Answer]) -> None:
            try:
                self.from_thread(then, future.result())
            except GputuiError as error:
                self.from_thread(failed, error)
            except Exception as bug:
                self.gputui.crash(bug)

        started(work).add_done_callback(ended)

    def from_thread(self, callback: Callable[..., None], *arguments: object) -> None:
        with suppress(RuntimeError):  # The app has just closed.
            self.call_later(callback, *arguments)
