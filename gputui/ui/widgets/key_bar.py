"""The bottom line. Textual's Footer builds a widget for each key, which is slow, and cuts off what does not fit."""

from rich.style import Style
from rich.text import Text
from textual.binding import ActiveBinding
from textual.events import Click

from gputui.ui import commands
from gputui.ui.widgets.lines import Line

# These lead to all the others, so they stay however narrow the screen is.
_ALWAYS = ("palette", "help")
_GAP = Text("  ")


def _entry(active: ActiveBinding) -> Text:
    entry = Text.assemble((commands.key_name(active), "bold blue"), f" {active.binding.description}")
    entry.stylize(Style(meta={"key": active.binding.key}))
    return entry


class KeyBar(Line):
    _keys: object = None

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.follow(), immediate=True)

    def follow(self) -> None:
        if not self.screen.is_active:
            return
        shown, width = [each for each in commands.bindings(self.screen) if each.binding.show], self.app.size.width
        if (keys := (width, [each.binding for each in shown])) == self._keys:
            return
        self._keys = keys
        right = _GAP.join(_entry(each) for each in shown if each.binding.action in _ALWAYS)
        entries = [_entry(each) for each in shown if each.binding.action not in _ALWAYS]
        while entries and sum(len(each) + len(_GAP) for each in entries) + len(right) + 2 > width:
            entries.pop()
        self.show(_GAP.join(entries), right=right)

    def on_click(self, event: Click) -> None:
        if key := event.style.meta.get("key"):
            self.app.simulate_key(key)
