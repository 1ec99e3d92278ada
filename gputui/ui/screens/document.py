"""A screen that is mostly a text to read."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.lines import Line, Page


class DocumentScreen(LiveScreen):
    """The text scrolls whatever has the focus."""

    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("pagedown,ctrl+f,space", "scroll_body('page_down')", "more", key_display="pgdn", priority=True),
        Binding("pageup,ctrl+b", "scroll_body('page_up')", show=False, priority=True),
        Binding("down,j", "scroll_body('down')", show=False),
        Binding("up,k", "scroll_body('up')", show=False),
        Binding("G,end", "scroll_body('end')", show=False),
        Binding("g,home", "scroll_body('home')", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.headline = Line()
        self.body = Page(can_focus=False)

    def below(self) -> ComposeResult:
        yield from ()

    def content(self) -> ComposeResult:
        yield self.headline
        yield self.body
        yield from self.below()

    def action_scroll_body(self, how: str) -> None:
        getattr(self.body, f"scroll_{how}")(animate=False)
