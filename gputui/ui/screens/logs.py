"""A container's log, with the lines that the diagnosis rests on marked."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widgets import RichLog

from gputui.errors import GputuiError
from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import LogKey
from gputui.evidence.text import plain
from gputui.stack.chain import ERROR_LINE
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.title import Title

_FOLLOW_EVERY = 3


class LogScreen(LiveScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c", "next_container", "container"),
        Binding("p", "toggle_previous", "previous"),
    ]

    def __init__(self, pod: Pod, container: str, decisive: set[str]) -> None:
        super().__init__()
        self.node = pod.spec.node_name
        self.shown: str | None = None
        self._containers = [each.name for each in pod.spec.init_containers + pod.spec.containers]
        self._key = LogKey.of(pod, container)
        self._decisive = decisive
        self._reading = False
        self._view = RichLog(wrap=True, min_width=20, classes="panel document")

    def content(self) -> ComposeResult:
        yield Title()
        yield self._view

    def on_mount(self) -> None:
        self._open(self._key)
        self.set_interval(_FOLLOW_EVERY, self._follow)

    def _open(self, key: LogKey) -> None:
        self._key, self.shown = key, None
        self.query_one(Title).show(text(str(key), "bold"))
        self._view.clear().write(mark("waiting", "Reading…"))
        self._read()

    def _follow(self) -> None:
        # Someone who has scrolled up is reading.
        if not self._reading and self._view.is_vertical_scroll_end and self.is_current:
            self._read()

    def _read(self) -> None:
        session, key = self.gputui.session, self._key
        assert session
        self._reading = True

        def failed(error: GputuiError) -> None:
            self._show(key, f"The log could not be read: {error}")

        self.in_background(lambda: plain(session.log(key)), lambda log: self._show(key, log), failed)

    def _show(self, key: LogKey, log: str) -> None:
        self._reading = False
        if key != self._key or log == self.shown:
            return
        self.shown = log
        lines = [
            Text(f"▶ {line}", "bold yellow")
            if line.strip() in self._decisive
            else Text(f"  {line}", "red" if ERROR_LINE.search(line) else "")
            for line in log.splitlines() or ["The log is empty."]
        ]
        self._view.clear().write(Text("\n").join(lines))

    def action_next_container(self) -> None:
        following = (self._containers.index(self._key.container) + 1) % len(self._containers)
        self._open(self._key._replace(container=self._containers[following], previous=False))

    def action_toggle_previous(self) -> None:
        self._open(self._key._replace(previous=not self._key.previous))
