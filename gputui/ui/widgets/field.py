"""A line to type in."""

import asyncio
from contextlib import suppress
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input


async def _caught_up(widget: Widget) -> None:
    done = asyncio.Event()
    with suppress(asyncio.TimeoutError):  # It may be closing.
        if widget.call_later(done.set):
            await asyncio.wait_for(done.wait(), 0.5)


class Field(Input):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "submit", "done")]

    def __init__(self, id: str, placeholder: str = "") -> None:
        super().__init__(id=id, placeholder=placeholder, compact=True, select_on_focus=False)
        # Blinking would keep the link and the processor busy.
        self.cursor_blink = False

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """Textual does not know the slash for a character, and would leave it to the binding that opens a search."""
        return key == "slash" or super().check_consume_key(key, character)

    async def submit_in_turn(self) -> None:
        """Takes in what was typed, and returns once the screen has answered. Each widget has a queue of its own."""
        await _caught_up(self)
        await self.action_submit()
        for node in self.ancestors_with_self:
            if isinstance(node, Widget):
                await _caught_up(node)
