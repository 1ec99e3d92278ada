"""A container's log, with the lines that the diagnosis rests on marked."""

import shlex
from collections.abc import Iterable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.widget import Widget

from gputui.diagnosis.matching import shown
from gputui.errors import GputuiError
from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import LogKey
from gputui.evidence.text import plain
from gputui.stack.chain import ERROR_LINE
from gputui.ui.clipboard import Clip, in_context
from gputui.ui.marks import text
from gputui.ui.screens.searchable import SearchableScreen
from gputui.ui.widgets.lines import Line
from gputui.ui.widgets.log_view import LogLine, LogView

FOLLOW_EVERY_S = 2.0


class LogScreen(SearchableScreen):
    ABOUT = (
        "The end of a container's log. ▶ marks the lines that the diagnosis rests on, and ! other errors. It "
        "follows new lines while you are at the end and not searching."
    )
    PLACEHOLDER = "text to find"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("slash", "search", "search", key_display="/", priority=True, tooltip="Find a text, from the end"),
        Binding("n", "step(-1)", "earlier", tooltip="The match before this one"),
        Binding("N", "step(1)", "later", tooltip="The match after this one"),
        Binding("s", "toggle_following", "follow", tooltip="Pause, or go to the end and follow new lines"),
        Binding("p", "toggle_previous", "previous", tooltip="The container's previous run, or back to this one"),
        Binding("c", "next_container", "container", tooltip="The pod's next container"),
    ]

    def __init__(self, pod: Pod, container: str, decisive: set[str]) -> None:
        super().__init__()
        self.node = pod.spec.node_name
        self._containers = [each.name for each in pod.spec.init_containers + pod.spec.containers]
        self._key = LogKey.of(pod, container)
        self._decisive = decisive
        self._log: list[LogLine] | None = None
        self._reading = self._paused = self._failing = False
        self._headline, self._view = Line(), LogView()

    def content(self) -> ComposeResult:
        yield from (self._headline, self._view)

    @property
    def searched(self) -> Widget:
        return self._view

    @property
    def _can_follow(self) -> bool:
        return self.link.live is not None and not self._key.previous

    @property
    def _follows(self) -> bool:
        """Someone who searches or has scrolled up is reading."""
        return self._can_follow and not (self._paused or self.is_searching) and self._view.is_vertical_scroll_end

    def on_mount(self) -> None:
        self._open(self._key)
        self.watch(self._view, "scroll_y", self._tell, init=False)
        self.set_interval(FOLLOW_EVERY_S, self._follow)

    def _open(self, key: LogKey) -> None:
        self._key, self._log, self._failing = key, None, False
        self._headline.show(text(str(key), "bold"))
        self._view.show([LogLine("Reading…", "…", "cyan")])
        self._read()

    def _follow(self) -> None:
        if self._follows and self.is_active and not self._reading:
            self._read()

    def _line(self, line: str) -> LogLine:
        if line.strip() in self._decisive:
            return LogLine(line.expandtabs(4), "▶", "bold yellow")
        return LogLine(line.expandtabs(4), *(("!", "red") if ERROR_LINE.search(line) else ()))

    def _read(self) -> None:
        session, key = self.link.session, self._key
        assert session
        self._reading = True
        self.in_background(
            lambda: [self._line(line) for line in plain(session.log(key)).splitlines()],
            lambda lines: self._arrived(key, lines),
            lambda error: self._failed(key, error),
        )

    def _kubelet_says(self) -> list[LogLine]:
        """A container that could not be started has written nothing, and the reason is in its pod's status."""
        view = self.link.assessment.fleet.nodes.get(self.node or "") if self.link.assessment else None
        if view is None:
            return []
        pods = (pod for pod in view.pods if (pod.metadata.namespace, pod.name) == self._key[:2])
        clues = shown(clue for pod in pods for clue in view.complaints(pod))
        return [LogLine(" ".join(f"{clue.source}: {clue.text}".split()), "▶", "bold yellow") for clue in clues]

    def _arrived(self, key: LogKey, lines: list[LogLine]) -> None:
        self._reading = False
        if key == self._key and (self._log is None or (self._follows and (self._failing or lines != self._log))):
            self._log, self._failing = lines, False
            self._view.show(lines or [LogLine("The log is empty.", style="dim"), *self._kubelet_says()])
            self._tell()

    def _failed(self, key: LogKey, error: GputuiError) -> None:
        """What was read before stays: it may be the last words of a pod that is gone."""
        self._reading = False
        if key == self._key:
            self._failing = True
            way = "Press p for the current run" if key.previous else "Press p for the previous run, or esc to go back"
            lines = [LogLine(" ".join(plain(f"The log could not be read: {error}").split()), "✖", "bold red")]
            if (told := [*(self._log or ()), *lines, *self._kubelet_says(), LogLine(f"{way}.")]) != self._view.lines:
                self._view.show(told)
            self._tell()

    def _tell(self) -> None:
        view, parts = self._view, []
        if self.is_searching:
            parts.append(f"match {view.match + 1} of {len(view.matches)}" if view.matches else "no match")
        if self._can_follow:
            parts.append("paused; s follows" if not self._follows else "trying again" if self._failing else "following")
        view.retitle("", " · ".join(parts))
        self.refresh_bindings()

    def search(self, wanted: str) -> None:
        self._view.search(wanted)
        self._tell()

    def clips(self) -> Iterable[Clip]:
        log, key = self._log or [], self._key
        if log:
            yield Clip("the log", lambda: "\n".join(line.content for line in log), str(key))
        if marked := [line.content for line in log if line.sign == "▶"]:
            yield Clip("the marked lines", lambda: "\n".join(marked), marked[-1])
        if matching := [self._view.lines[number].content for number in self._view.matches]:
            yield Clip("the matching lines", lambda: "\n".join(matching), matching[-1])
        words = ["kubectl", "logs", "-n", key.namespace, key.pod, "-c", key.container]
        command = in_context(shlex.join(map(plain, words + ["--previous"] * key.previous)), self.link)
        yield Clip("the kubectl command", lambda: command, command)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        applies = {
            "step": self._view.matches,
            "toggle_following": self._can_follow,
            "next_container": self._containers[1:],
        }
        return bool(applies.get(action, True))

    def action_step(self, by: int) -> None:
        self._view.step(by)
        self._tell()

    def action_toggle_following(self) -> None:
        self._paused = self._follows
        if not self._paused:
            self.end_search()
            self._view.scroll_end(animate=False, immediate=True)
        self._tell()

    def action_next_container(self) -> None:
        following = (self._containers.index(self._key.container) + 1) % len(self._containers)
        self._open(self._key._replace(container=self._containers[following], previous=False))

    def action_toggle_previous(self) -> None:
        self._open(self._key._replace(previous=not self._key.previous))
