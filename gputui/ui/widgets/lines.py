"""Widgets of text, which are drawn again only when the text differs."""

from rich.console import Group, RenderableType
from rich.text import Text
from textual.containers import VerticalScroll
from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget

from gputui.ui.marks import text


class Framed(Widget):
    """Textual reads a title as markup, and repaints the whole widget even for the same one."""

    _titles = ("", "")

    def retitle(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.border_title, self.border_subtitle = (text(each) if each else None for each in self._titles)

    def refresh(
        self, *regions: Region, repaint: bool = True, layout: bool = False, recompose: bool = False
    ) -> "Framed":
        # Asked twice for a layout, Textual keeps a height that it measured in between, and cuts the rest off.
        if layout:
            self._box_model_cache.clear()
        return super().refresh(*regions, repaint=repaint, layout=layout, recompose=recompose)


class Panel(Framed):
    def __init__(self, title: str = "", id: str | None = None, classes: str | None = None) -> None:
        super().__init__(id=id, classes=classes)
        self.retitle(title)
        self._parts: tuple[RenderableType, ...] = ()

    def show(self, *parts: RenderableType) -> None:
        if parts != self._parts:
            self._parts = parts
            self.refresh(layout=True)

    def render(self) -> RenderableType:
        return Group(*self._parts)


class Page(VerticalScroll, Framed):
    """A panel that scrolls."""

    def __init__(self, title: str = "", id: str | None = None, can_focus: bool = True) -> None:
        body = Panel()
        super().__init__(body, id=id, classes="panel", can_focus=can_focus)
        self.show = body.show
        self.retitle(title)


class Line(Widget):
    """One row. Where it is too long, the left part gives way."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self._left, self._right = Text(), Text()

    def show(self, *parts: Text, right: Text | None = None) -> None:
        shown = (Text.assemble(*parts), right or Text())
        if shown != (self._left, self._right):
            self._left, self._right = shown
            self.refresh()

    def render_line(self, y: int) -> Strip:
        left, right = self._left.copy(), self._right
        left.plain = left.plain.replace("\n", " ")
        left.truncate(max(self.size.width - right.cell_len - bool(right), 1), overflow="ellipsis", pad=True)
        segments = Text.assemble(left, " " * bool(right), right).render(self.app.console)
        return Strip(segments).apply_style(self.rich_style).crop(0, self.size.width)
