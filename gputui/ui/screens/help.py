"""What the screen below shows, its keys, and the symbols."""

from gputui.ui import commands
from gputui.ui.grids import hanging
from gputui.ui.marks import heading, mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.document import DocumentScreen

_EVERYWHERE = {
    "enter, esc": "Open what is selected; go back",
    "j k, g G": "Move, as the arrows do; go to the top or the end",
    "tab": "Go to the next panel",
    ":, ctrl+p": "Find a command, a node or a context by name",
}
_SYMBOLS = {
    "ok": "Works, as seen or as proved by the GPUs on offer",
    "broken": "Broken",
    "warning": "Degraded, or needs your attention",
    "waiting": "Starting, upgrading, or waiting for a link below or for the scan",
    "unknown": "Not seen, which is not the same as healthy",
    "unused": "Not part of this installation",
}


class HelpScreen(DocumentScreen):
    WITHOUT = ("help", "history")

    def __init__(self, about: LiveScreen) -> None:
        super().__init__()
        self.node = about.node
        keys = {each.key: each.meaning for each in commands.keys(about)} | _EVERYWHERE
        self.headline.show(text("Help", "bold"), text("  No single key changes anything.", "dim"))
        self.body.show(
            text(about.ABOUT),
            heading("Keys that apply now"),
            hanging(*((text(key, "bold"), meaning) for key, meaning in keys.items())),
            heading("Symbols"),
            hanging(*((mark(state), meaning) for state, meaning in _SYMBOLS.items())),
        )

    def subjects(self) -> list[str]:
        return []
