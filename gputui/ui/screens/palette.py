"""Chooses a command by name.

Textual's own palette searches in the background, so that Enter after quick typing misses, and it reads names as markup.
"""

from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.screen import ModalScreen

from gputui.ui.commands import Command, Finder
from gputui.ui.grids import Grid
from gputui.ui.marks import text
from gputui.ui.widgets.choices import Choices
from gputui.ui.widgets.field import Field

_NAME_WIDTH = 11
_ROWS_AROUND = 6


def _matching(commands: list[Command], typed: str) -> list[Command]:
    """Those whose key or name it is come first, then by the name, and last by the meaning."""

    def rank(command: Command) -> tuple[bool, ...]:
        name = command.name.lower()
        return (
            typed not in (name, name.partition(" ")[2], command.key),
            not name.startswith(typed),
            any(w not in name for w in typed.split()),
        )

    found = (each for each in commands if all(w in f"{each.name} {each.meaning}".lower() for w in typed.split()))
    return sorted(found, key=rank) if typed else commands


class CommandList(Choices[Command], can_focus=False):
    def identify(self, item: Command) -> object:
        return item.name

    def describe(self, item: Command) -> Grid:
        name, meaning = (" ".join(each.split()) for each in (item.name, item.meaning))
        return Grid(
            ((text(item.key.ljust(7), "bold blue"), text(f"{name} ".ljust(_NAME_WIDTH)), text(meaning, "dim")),)
        )


class Palette(ModalScreen[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,ctrl+c", "dismiss", priority=True),
        Binding("down,ctrl+n,tab", "move(1)"),
        Binding("up,ctrl+p,shift+tab", "move(-1)"),
    ]

    def __init__(self, title: str, listed: list[Command], find: Finder | None) -> None:
        super().__init__()
        self._listed, self._find = listed, find
        self._field = Field("command", "Type to narrow; enter chooses, esc closes")
        self._list = CommandList("")
        self._frame = Vertical(self._field, self._list, id="palette", classes="panel")
        self._frame.border_title = title

    def compose(self) -> ComposeResult:
        yield self._frame

    def on_mount(self) -> None:
        self.set_focus(self._field)
        self.narrow()

    @on(Field.Changed)
    def narrow(self) -> None:
        typed = self._field.value.lower().strip()
        found = _matching(self._listed + (self._find(typed) if self._find and typed else []), typed)
        self._list.sync(found)
        self._list.styles.height = min(len(found), max(self.app.size.height - _ROWS_AROUND, 1))
        self._list.highlighted = 0 if found else None
        self._frame.border_subtitle = None if found else "Nothing here matches. Try another word, or esc."

    def action_move(self, by: int) -> None:
        if self._list.highlighted is not None:
            self._list.highlighted = (self._list.highlighted + by) % len(self._list.items)

    @on(Field.Submitted)
    @on(CommandList.OptionSelected)
    def choose(self) -> None:
        if self.is_active and (command := self._list.selected):
            self.app.pop_screen()
            self.app.call_next(command.run)
