"""The line under the banner that says what a screen is about."""

from rich.console import Group
from rich.text import Text
from textual.widgets import Static


class Title(Static):
    def show(self, *parts: Text) -> None:
        # In a Group, the text keeps the theme's colours.
        self.update(Group(Text.assemble(*parts, no_wrap=True, overflow="ellipsis")))
