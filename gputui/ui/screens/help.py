"""The keys and the symbols."""

from rich.console import Group
from rich.text import Text

from gputui.ui.marks import mark, text
from gputui.ui.screens.document import DocumentScreen, heading
from gputui.ui.widgets.choices import hanging

_KEYS = {
    "enter, esc": "Open what is selected; go back",
    "j k, tab": "Move, as the arrows do; go to the next panel",
    "f": "Preview the recommended fix. No single key changes anything",
    "r": "Choose any remedy for the node; its guards still decide",
    "space, a": "Mark a node, a finding's nodes, or all; f and r then act on those",
    "o": "Read another node's host, through ssh or a helper pod",
    "l": "Logs. There, c is the next container and p the previous run",
    "p": "GPU pods that wait or fail, why, and who holds the GPUs",
    "v": "Live GPUs: who holds them, and which are idle",
    "d, t": "How the node differs from a peer; what changed on it, and when",
    "s": "The node's setup checklist. There, f previews what is missing",
    "/": "Filter by node, state or cause",
    "h": "History. There, u rolls a run back and c resumes one",
    "ctrl+r": "Read the host and the logs again",
    "q": "Quit",
}
_SYMBOLS = {
    "ok": "Works, as seen or as proved by the GPUs on offer",
    "broken": "Broken. On a node, ◀ marks the first broken link",
    "warning": "Degraded, or needs your attention",
    "waiting": "Starting, upgrading, or waiting for a link below",
    "unknown": "Not seen, which is not the same as healthy",
    "unused": "Not part of this installation",
}


class HelpScreen(DocumentScreen):
    def on_mount(self) -> None:
        self.set_title(text("Help", "bold"))
        keys = hanging(*((Text(key, "bold"), meaning) for key, meaning in _KEYS.items()))
        symbols = hanging(*((mark(state), meaning) for state, meaning in _SYMBOLS.items()))
        columns = Text("DRV, RUN, TOOL, PLUG, VALID: driver, runtime, toolkit, plugin, validator", "dim")
        self.set_body(Group(heading("Keys", first=True), keys, heading("Symbols"), symbols, columns))
