"""Holds the link to the cluster and the keys that work on every screen, and ends in good order."""

from __future__ import annotations

import asyncio
import os
import signal
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.events import Event, Key

from gputui import garbage
from gputui.ui import commands
from gputui.ui.clipboard import Clipboard
from gputui.ui.link import Link
from gputui.ui.routes import Routes, import_screens
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.fleet import FleetScreen
from gputui.ui.terminal.app import TerminalApp
from gputui.ui.widgets.field import Field

if TYPE_CHECKING:
    from gputui.repair.plan import Request
    from gputui.session import Session
    from gputui.ui.screens.progress import ProgressScreen
    from gputui.viewing import Viewer


def _settle() -> None:
    """After the first scan."""
    import_screens()
    garbage.tune_for_drawing()


class GputuiApp(TerminalApp):
    TITLE = "gputui"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    # Each context has a mode, and so a stack of screens, of its own.
    MODES: ClassVar = {"0": FleetScreen}
    DEFAULT_MODE = "0"
    # With priority, a key is handled before the next is read, so that what is typed ahead reaches the palette.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("o", "reach", "read host", tooltip="Read the node's host, through ssh or a helper pod"),
        Binding("q", "quit", "quit", tooltip="Leave gputui"),
        Binding("h", "history", "history", tooltip="Earlier repairs, to roll back or resume"),
        Binding("y", "copy", "copy", tooltip="Copy a command, diff or report from this screen", priority=True),
        Binding("Y", "print", "print", show=False, tooltip="Print what was copied, to select it with the mouse"),
        Binding("C", "contexts", "contexts", show=False, tooltip="Switch to another context", priority=True),
        Binding("ctrl+r", "refresh", "refresh", show=False, tooltip="Read the host and the logs again"),
        Binding("colon", "palette", "menu", key_display=":", priority=True),
        Binding("ctrl+p", "palette", show=False, priority=True),
        Binding("question_mark", "help", "help", key_display="?", tooltip="What this screen shows, and its keys"),
        Binding("ctrl+c,ctrl+q", "quit", show=False),
    ]

    def __init__(
        self, connect: Callable[[], Viewer], setup: Request | None = None, environment: Mapping[str, str] = os.environ
    ) -> None:
        """With `setup`, it opens on that checklist."""
        super().__init__(environment)
        self.link = Link(connect, self._link_changed)
        self.go = Routes(self)
        self.copies = Clipboard(self)
        self.repair: ProgressScreen | None = None
        self._setup = setup
        self._switches = count(1)
        # The session that gputui began with. It knows the way back from a context that could not be opened.
        self._origin: Session | None = None
        self._closing_links: list[threading.Thread] = []
        self._settled = False

    @property
    def top(self) -> LiveScreen | None:
        """The screen in view, which may have the palette over it."""
        return next((each for each in reversed(self.screen_stack) if isinstance(each, LiveScreen)), None)

    @property
    def contexts(self) -> tuple[str, ...]:
        origin = self._origin or self.link.live
        return origin.contexts if origin else ()

    def on_load(self) -> None:
        self.link.start(self._setup.node if self._setup else "")

    def on_mount(self) -> None:
        if self._setup:
            self.go.setup(self._setup)
        if not self.is_headless:
            # Not the loop's own handlers, which end with it: a repair may outlive the loop.
            for number in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
                signal.signal(number, partial(self._signalled, asyncio.get_running_loop()))

    async def on_event(self, event: Event) -> None:
        """Over a slow link, the key after Enter arrives with it, and must not land in the field."""
        if isinstance(event, Key) and event.key == "enter" and isinstance(field := self.focused, Field):
            await field.submit_in_turn()
        else:
            await super().on_event(event)

    def on_unmount(self) -> None:
        self.link.stop()

    def finish(self) -> None:
        """After the loop has ended: waits for a repair, and only then closes a session that the app opened."""
        if self.repair and self.repair.thread.is_alive():
            self.repair.stop.hang_up()
            self.repair.thread.join()
        if self._origin:
            self._closing_links.append(self.link.close())
        for thread in self._closing_links:
            thread.join()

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

    def crash(self, bug: Exception) -> None:
        """From any thread. Ending is better than showing a frozen picture as live."""

        def reraise() -> None:
            raise bug

        if self.is_running:
            self.call_later(reraise)

    def _link_changed(self) -> None:
        with suppress(RuntimeError):  # The app has just closed.
            self.call_later(self._take_latest)

    def _take_latest(self) -> None:
        if self.link.take_latest() and self.top:
            self.top.redraw()
        if self.link.reading and not self.link.reading.scanning and not self._settled:
            self._settled = True
            threading.Thread(target=_settle, daemon=True).start()

    async def switch_context(self, name: str) -> None:
        origin = self._origin or self.link.live
        if self.repair or origin is None:
            return
        self._settled = False
        self._closing_links.append(self.link.close())
        self._origin, self.link = origin, Link(partial(origin.switched, name), self._link_changed, name)
        self.link.start()
        self.copies = Clipboard(self)
        self.clear_notifications()
        old, new = self.current_mode, str(next(self._switches))
        self.add_mode(new, FleetScreen)
        await self.switch_mode(new)
        self.remove_mode(old)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        screen = self.top
        if action == "quit":
            return self.repair is None
        if action not in ("reach", "history", "copy", "print", "contexts", "refresh", "palette", "help"):
            return True
        if screen is None or screen is not self.screen or self.repair or screen.busy or action in screen.WITHOUT:
            return False
        if action == "reach":
            return screen.offers_hosts()
        applies = {
            "history": self.link.live,
            "refresh": self.link.live,
            "copy": type(screen).clips is not LiveScreen.clips,
            "print": self.copies.last,
            "contexts": any(name != self.link.context for name in self.contexts),
        }
        return bool(applies.get(action, True))

    def action_refresh(self) -> None:
        self.link.refresh()
        if self.top:
            self.top.redraw()
        self.screen.refresh()

    def action_reach(self) -> None:
        self.go.hosts()

    def action_history(self) -> None:
        self.go.history()

    def action_help(self) -> None:
        self.go.help()

    def action_print(self) -> None:
        self.print_plainly(self.copies.last)

    async def action_palette(self) -> None:
        await self._choose("Commands", commands.everything(self), commands.nodes(self))

    async def action_contexts(self) -> None:
        await self._choose("Contexts", commands.contexts(self))

    async def action_copy(self) -> None:
        choices = commands.copies(self)
        if choices[1:]:
            await self._choose("Copy", choices)
        elif choices:
            choices[0].run()
        else:
            self.notify("There is nothing to copy here just now. Select something, or wait for the screen to fill.")

    async def _choose(self, title: str, listed: list[commands.Command], found: commands.Finder | None = None) -> None:
        from gputui.ui.screens.palette import Palette

        await self.push_screen(Palette(title, listed, found))


def run_app(connect: Callable[[], Viewer], setup: Request | None = None) -> int:
    app = GputuiApp(connect, setup)
    try:
        app.run()
    finally:
        app.finish()
    return app.return_code or 0
