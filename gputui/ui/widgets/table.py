"""A table that filters and sorts, and builds only the rows in view."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.binding import Binding, BindingType
from textual.events import Click
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from gputui.ui.grids import Row
from gputui.ui.marks import CURSOR, text
from gputui.ui.widgets.lines import Framed

Item = TypeVar("Item")
Orders = Mapping[str, Callable[[Any], Any]]
# The end of a name is what tells pods or nodes of one kind apart.
_NAMES = ("NODE", "POD", "HELD BY", "CONTEXT")
_KEPT_END = 6
_MOST_BUILT = 500


class _InView(NamedTuple):
    rows: list[Row]
    top: int
    room: int
    selected: str | None
    filtered: bool


@lru_cache(256)
def _style(base: Style, name: str | Style) -> Style:
    return base + (Style.parse(name) if isinstance(name, str) else name)


def _fitted(content: str, width: int, is_name: bool) -> str:
    if cell_len(content) > width:
        end = content[-_KEPT_END:] if is_name and width > _KEPT_END + 2 and content.isascii() else ""
        return f"{set_cell_size(content, width - len(end) - 1)}…{end}"
    return set_cell_size(content, width)


def _shared_out(wanted: list[int], room: int) -> tuple[list[int], int]:
    """The columns' widths and the gap between them. The gaps give way first, and then the widest columns."""
    gap, widths = 2 if sum(wanted) + 2 * len(wanted) <= room else 1, list(wanted)
    for limit in range(min(max(wanted), room), 0, -1):
        if sum(widths := [min(each, limit) for each in wanted]) + gap * len(wanted) <= room:
            break
    return widths, gap


class LiveTable(ScrollView, Framed, Generic[Item], can_focus=True):
    """A row is built again only when its item is another object. Each cell has one style."""

    COMPONENT_CLASSES: ClassVar[set[str]] = {"table--cursor"}
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "open"),
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown,ctrl+f", "page(1)", show=False),
        Binding("pageup,ctrl+b", "page(-1)", show=False),
        Binding("home,g", "jump(0)", show=False),
        Binding("end,G", "jump(-1)", show=False),
    ]
    # The headings that it can be sorted by, each with its key.
    ORDERS: ClassVar[Orders] = {}
    EMPTY = ""

    class Highlighted(Message):
        """Another row has the cursor."""

    class Selected(Message):
        """The row with the cursor was opened."""

    def __init__(self, title: str, id: str) -> None:
        super().__init__(id=id, classes="panel")
        self.caption, self.note = title, ""
        self.items: Mapping[str, Item] = {}
        # Those that pass the filter, in order.
        self.keys: list[str] = []
        self.cursor = 0
        self.wanted = ""
        self.order: tuple[str, bool] = ("", False)
        self._has_moved = False
        self._built: dict[str, tuple[Item, Row]] = {}
        self._words: dict[str, tuple[Item, str]] = {}
        self._headings: tuple[str, ...] = ()
        self._needed: list[int] = []
        self._widths: list[int] = []
        self._gap = 1
        self._in_view: _InView | None = None
        self._strips: dict[tuple[str, bool], tuple[Row, Strip]] = {}
        self.retitle(title)

    def headings(self, width: int) -> tuple[str, ...]:
        raise NotImplementedError

    def cells(self, item: Item, headings: tuple[str, ...]) -> Row:
        raise NotImplementedError

    def words(self, item: Item) -> str:
        """What the filter looks at. A long table has a quicker way to them."""
        return " ".join(cell.plain for cell in self.cells(item, self.headings(self.app.size.width)))

    @property
    def selected(self) -> str | None:
        return self.keys[self.cursor] if self.keys else None

    @property
    def selected_item(self) -> Item | None:
        return self.items[self.keys[self.cursor]] if self.keys else None

    def sync(self, items: Mapping[str, Item]) -> None:
        was, self.items = self.selected, items
        keys = [key for key in items if self._passes(key)] if self.wanted else list(items)
        heading, backwards = self.order
        if heading:
            sort_key = self.ORDERS[heading]
            keys.sort(key=lambda key: sort_key(items[key]), reverse=backwards)
        elif backwards:
            keys.reverse()
        if keys != self.keys:
            self.keys, self.cursor = keys, max(min(self.cursor, len(keys) - 1), 0)
            # Someone who has not touched the table is looking at the top, not at one row.
            if self._has_moved and was in keys:
                self.cursor = keys.index(was)
            self.virtual_size = Size(0, max(len(keys), 1) + 1)
            if self.selected != was or self._has_moved:
                self._reveal()
            if self.selected != was:
                self.post_message(self.Highlighted())
        shown = f"{len(keys)} of {len(items)}" if self.wanted else ""
        self.retitle(self.caption, " · ".join(filter(None, (shown, self.note))))
        self._look()

    def rebuild(self) -> None:
        """For when the rows depend on something beside their items, and that has changed."""
        self._built.clear()

    def filter(self, wanted: str) -> None:
        """Each word must occur, or must not if it begins with `!`."""
        self.wanted = wanted.lower().strip()
        self.sync(self.items)

    def sort(self, heading: str, backwards: bool = False) -> None:
        self.order, self.cursor, self._has_moved = (heading, backwards), 0, False
        self.sync(self.items)
        self._reveal()
        self.post_message(self.Highlighted())

    def _passes(self, key: str) -> bool:
        item, known = self.items[key], self._words.get(key)
        if known is None or known[0] is not item:
            if len(self._words) > 2 * len(self.items):
                self._words.clear()
            known = self._words[key] = (item, self.words(item).lower())
        for word in self.wanted.split():
            if word != "!" and (word[1:] in known[1] if word[0] == "!" else word not in known[1]):
                return False
        return True

    def _row(self, key: str) -> Row:
        item, known = self.items[key], self._built.get(key)
        if known is None or known[0] is not item:
            row = self.cells(item, self._headings)
            known = self._built[key] = (item, known[1] if known and known[1] == row else row)
        return known[1]

    @property
    def _page(self) -> int:
        return max((self.size.height or self.app.size.height) - 1, 1)

    def _header(self) -> Row:
        heading, backwards = self.order
        arrow = "↓" if backwards else "↑"
        return tuple(
            text(each + arrow, "bold") if each and each == heading else text(each, "bold dim")
            for each in self._headings
        )

    def _look(self) -> None:
        """Repaints if the rows in view differ from those painted."""
        if not self.is_attached:
            return
        if (headings := self.headings(self.app.size.width)) != self._headings or len(self._built) > _MOST_BUILT:
            self._headings, self._built, self._strips = headings, {}, {}
        top, room = self.scroll_offset.y, self.scrollable_content_region.width
        rows = [self._header(), *map(self._row, self.keys[top : top + self._page])]
        was, self._in_view = self._in_view, _InView(rows, top, room, self.selected, bool(self.wanted))
        if was == self._in_view:
            return
        if was is None or rows != was.rows:
            needed = [max(cell.cell_len for cell in column) for column in zip(*rows, strict=True)]
            # Scrolling only widens the columns, so that they keep still.
            scrolled = was and top != was.top and rows[0] == was.rows[0]
            self._needed = list(map(max, needed, self._needed)) if scrolled else needed
        if (layout := _shared_out(self._needed, room - 1)) != (self._widths, self._gap):
            (self._widths, self._gap), self._strips = layout, {}
        self.refresh()

    def _strip(self, row: Row, has_cursor: bool) -> Strip:
        base = self.get_component_rich_style("table--cursor") if has_cursor else self.rich_style
        segments = [Segment(CURSOR if has_cursor else " ", _style(base, "blue"))]
        for cell, heading, width in zip(row, self._headings, self._widths, strict=True):
            content = _fitted(cell.plain.replace("\n", " "), width, heading in _NAMES)
            style = _style(base, cell.spans[0].style) if cell.spans else base
            # One segment is cheaper to send than two, but a badge must not spill into the gap.
            gap = " " * self._gap
            segments += (
                [Segment(content, style), Segment(gap, base)] if style.reverse else [Segment(content + gap, style)]
            )
        return Strip(segments).adjust_cell_length(self.size.width, base)

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y - 1
        if y == 0:
            self._look()
            return self._strip(self._header(), False)
        if index >= len(self.keys) or not self._widths:
            why = "Nothing matches. Press esc to clear the filter." if self.wanted else self.EMPTY
            empty = Segment(f" {why}" if index == 0 else "", _style(self.rich_style, "dim"))
            return Strip([empty]).adjust_cell_length(self.size.width, self.rich_style)
        row, which = self._row(self.keys[index]), (self.keys[index], index == self.cursor and self.has_focus)
        known = self._strips.get(which)
        if known is None or known[0] is not row or known[1].cell_length != self.size.width:
            known = self._strips[which] = (row, self._strip(row, which[1]))
        return known[1]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._strips = {}

    def on_resize(self) -> None:
        self._reveal()
        self._look()

    def _reveal(self) -> None:
        top = min(max(self.scroll_offset.y, self.cursor - self._page + 1), self.cursor)
        if top != self.scroll_offset.y:
            self.scroll_to(y=top, animate=False, force=True)

    def move_to(self, index: int) -> None:
        index, self._has_moved = max(min(index, len(self.keys) - 1), 0), True
        if index != self.cursor:
            self.cursor = index
            self._reveal()
            self._look()
            self.post_message(self.Highlighted())

    def action_move(self, rows: int) -> None:
        self.move_to(self.cursor + rows)

    def action_page(self, pages: int) -> None:
        self.move_to(self.cursor + pages * self._page)

    def action_jump(self, index: int) -> None:
        self.move_to(index % max(len(self.keys), 1))

    def action_select(self) -> None:
        if self.keys:
            self._has_moved = True
            self.post_message(self.Selected())

    def on_click(self, event: Click) -> None:
        offset = event.get_content_offset(self)
        if offset and offset.y and (index := self.scroll_offset.y + offset.y - 1) < len(self.keys):
            self.move_to(index)
            if event.chain > 1:
                self.action_select()
