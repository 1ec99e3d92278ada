"""What the app needs of the terminal: its colours, its character set, and the loan of it."""

import signal
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from textual._compositor import CompositorUpdate
from textual.app import App, SuspendNotSupported
from textual.filter import LineFilter
from textual.screen import Screen

from gputui.ui.terminal.ascii import AsciiFilter, is_ascii_only, to_ascii
from gputui.ui.terminal.changes import Shown
from gputui.ui.terminal.keyboard import KeyboardDriver
from gputui.ui.terminal.themes import DARK_PALETTE, LIGHT_PALETTE, THEMES, theme_for


class TerminalApp(App[None]):
    ALLOW_SELECT = False

    def __init__(self, environment: Mapping[str, str]) -> None:
        super().__init__(KeyboardDriver, ansi_color=True if "NO_COLOR" in environment else None)
        self._ascii = AsciiFilter(enabled=is_ascii_only(environment))
        self._shown = Shown()
        self.animation_level = "none"
        self.ansi_theme_dark, self.ansi_theme_light = DARK_PALETTE, LIGHT_PALETTE
        for each in THEMES.values():
            self.register_theme(each)
        self.theme = theme_for(environment)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[self._ascii] * self._ascii.enabled]

    def _display(self, screen: Screen[Any], renderable: Any) -> None:
        # Textual drops an update that comes during a batch, so that one must not count as shown.
        if isinstance(renderable, CompositorUpdate) and not self._batch_count:
            renderable = self._shown.narrowed(renderable)
        super()._display(screen, renderable)

    def _fatal_error(self) -> None:
        """Textual's own report prints local variables, which may hold credentials."""
        from rich.traceback import Traceback

        self.panic(Traceback(show_locals=False))

    @contextmanager
    def prompting(self) -> Iterator[None]:
        """Lends the terminal to a prompt, such as that of ssh or sudo. Ctrl-C then ends only the prompt."""
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            with self.suspend(), suppress(KeyboardInterrupt, EOFError):
                yield
        finally:
            signal.signal(signal.SIGINT, earlier)
            self._shown = Shown()
            self.screen.refresh()

    def print_plainly(self, content: str) -> None:
        """On the plain terminal, where it can be selected without borders or line breaks."""
        with suppress(SuspendNotSupported), self.prompting():
            print(f"\n{to_ascii(content) if self._ascii.enabled else content}\n")
            input("Press Enter to return to gputui. ")
