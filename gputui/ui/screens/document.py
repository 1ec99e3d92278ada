"""A screen that is mostly a text to read."""

from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from gputui.ui.marks import text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.title import Title


def heading(title: str, first: bool = False) -> Text:
    return text(title if first else f"\n{title}", "bold cyan")


class DocumentScreen(LiveScreen):
    """The text scrolls whatever has the focus."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown,ctrl+f,space", "scroll_body('page_down')", "more", key_display="pgdn", priority=True),
        Binding("pageup,ctrl+b", "scroll_body('page_up')", show=False, priority=True),
        Binding("down,j", "scroll_body('down')", show=False),
        Binding("up,k", "scroll_body('up')", show=False),
        Binding("G", "scroll_body('end')", show=False),
        Binding("g", "scroll_body('home')", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._title = Title()
        self._body = Static()
        self.scroller = VerticalScroll(self._body, can_focus=False, classes="panel document")

    def below(self) -> ComposeResult:
        yield from ()

    def content(self) -> ComposeResult:
        yield self._title
        yield self.scroller
        yield from self.below()

    def set_title(self, *parts: Text) -> None:
        self._title.show(*parts)

    def set_body(self, body: RenderableType) -> None:
        self._body.update(body)

    def action_scroll_body(self, how: str) -> None:
        getattr(self.scroller, f"scroll_{how}")(animate=False)
