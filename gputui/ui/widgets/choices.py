"""Lists whose entries may take several lines: findings, remedies."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar

from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.strip import Strip
from textual.widgets import OptionList

from gputui.evidence.text import count, some
from gputui.ui.grids import Grid, hanging
from gputui.ui.marks import CURSOR, mark, text
from gputui.ui.widgets.lines import Framed

if TYPE_CHECKING:
    from gputui.diagnosis.findings import Advice, Finding

Item = TypeVar("Item")


def host_offer(finding: Finding, unread: list[str]) -> list[Text]:
    """For a finding that the cluster alone leaves in doubt."""
    if finding.confidence == "confirmed" or finding.severity == "info" or not (unread and finding.nodes):
        return []
    return [mark("unknown", f"The host would decide this. Press o to read that of {some(unread, 3)}.")]


class Choices(OptionList, Framed, Generic[Item]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
        Binding("g", "first", show=False),
        Binding("G", "last", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__(classes="panel")
        self.retitle(title)
        self.items: Sequence[Item] = ()
        self._described: list[Grid] = []

    def describe(self, item: Item) -> Grid:
        raise NotImplementedError

    def identify(self, item: Item) -> object:
        raise NotImplementedError

    @property
    def selected(self) -> Item | None:
        return self.items[self.highlighted] if self.items and self.highlighted is not None else None

    def sync(self, items: Sequence[Item]) -> None:
        self.display = bool(items)
        if list(items) == list(self.items):
            return
        was = self.identify(self.selected) if self.selected is not None else None
        self.items = items
        if (described := [self.describe(item) for item in items]) != self._described:
            self._described = described
            self.set_options(described)
            same = (index for index, item in enumerate(items) if self.identify(item) == was)
            self.highlighted = next(same, 0) if items else None

    def render_line(self, y: int) -> Strip:
        """The cursor has a bar in the margin, as Textual shows it by colour alone."""
        strip = super().render_line(y)
        style = next((segment.style for segment in strip), None)
        if style and (self.has_focus or not self.can_focus) and style.meta.get("option", -1) == self.highlighted:
            return Strip.join([Strip([Segment(CURSOR, style + Style(color="blue"))]), strip.crop(1)])
        return strip


class FindingList(Choices["Finding"]):
    def identify(self, item: Finding) -> object:
        return item.cause, item.nodes[:1]

    def describe(self, item: Finding) -> Grid:
        where = item.nodes[0] if len(item.nodes) == 1 else count(len(item.nodes), "node") if item.nodes else "cluster"
        doubt = "" if item.confidence == "confirmed" else f" ({item.confidence})"
        detail = text(f"{item.cause}{doubt}", "dim")
        fix = text(f"  → {item.recommended}", "green") if item.recommended else Text()
        summary = Text.assemble(text(where, "bold"), "  ", text(item.summary), "\n", detail, fix)
        return hanging((mark(item.severity), summary))


class RemedyList(Choices["Advice"]):
    def identify(self, item: Advice) -> object:
        return item.id

    def describe(self, item: Advice) -> Grid:
        name = Text.assemble(text(item.id, "bold"), text(f" ({item.status}) ", "dim"), text(item.reason))
        return hanging((mark(item.status), name))
