"""Lists of findings and of remedies."""

from collections.abc import Sequence
from typing import ClassVar, Generic, TypeVar

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import OptionList

from gputui.diagnosis.findings import Advice, Finding
from gputui.evidence.text import count, some
from gputui.ui.marks import mark, text

Item = TypeVar("Item")


def hanging(*rows: tuple[RenderableType, ...]) -> Table:
    """Rows whose last column wraps under itself."""
    grid = Table.grid(padding=(0, 1), expand=True)
    for _ in rows[0][1:]:
        grid.add_column(no_wrap=True)
    grid.add_column(ratio=1, overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def host_offer(finding: Finding, unread: list[str]) -> list[Text]:
    """For a finding that the cluster alone leaves in doubt."""
    if finding.confidence == "confirmed" or finding.severity == "info" or not (unread and finding.nodes):
        return []
    return [mark("unknown", f"The host would decide this. Press o to read that of {some(unread, 3)}.")]


class Choices(OptionList, Generic[Item]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "open"),
        Binding("j", "cursor_down", show=False),
        Binding("k", "cursor_up", show=False),
    ]

    def __init__(self, title: str) -> None:
        super().__init__(classes="panel")
        self.border_title = title
        self.items: Sequence[Item] = ()

    def describe(self, item: Item) -> RenderableType:
        raise NotImplementedError

    def identify(self, item: Item) -> object:
        raise NotImplementedError

    @property
    def selected(self) -> Item | None:
        return self.items[self.highlighted] if self.items and self.highlighted is not None else None

    def sync(self, items: Sequence[Item]) -> None:
        self.display = bool(items)
        if list(items) != list(self.items):
            was = self.identify(self.selected) if self.selected is not None else None
            self.items = items
            self.set_options([self.describe(item) for item in items])
            same = (index for index, item in enumerate(items) if self.identify(item) == was)
            self.highlighted = next(same, 0) if items else None


class FindingList(Choices[Finding]):
    def identify(self, item: Finding) -> object:
        return item.cause, item.nodes[:1]

    def describe(self, item: Finding) -> RenderableType:
        where = item.nodes[0] if len(item.nodes) == 1 else count(len(item.nodes), "node") if item.nodes else "cluster"
        doubt = "" if item.confidence == "confirmed" else f" ({item.confidence})"
        detail = text(f"{item.cause}{doubt}", "dim")
        fix = text(f"  → {item.recommended}", "green") if item.recommended else Text()
        summary = Text.assemble(text(where, "bold"), "  ", text(item.summary), "\n", detail, fix)
        return hanging((mark(item.severity), summary))


class RemedyList(Choices[Advice]):
    def identify(self, item: Advice) -> object:
        return item.id

    def describe(self, item: Advice) -> RenderableType:
        name = Text.assemble(text(item.id, "bold"), text(f" ({item.status}) ", "dim"), text(item.reason))
        return hanging((mark(item.status), name))
