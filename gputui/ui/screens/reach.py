"""Opens the way to other nodes' hosts: ssh at once, and a helper pod only with consent."""

from collections.abc import Callable
from typing import ClassVar

from msgspec.structs import replace
from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from gputui.errors import GputuiError
from gputui.evidence.text import count, some
from gputui.sources.host import Via
from gputui.ui.grids import hanging
from gputui.ui.marks import heading, mark, text
from gputui.ui.screens.document import DocumentScreen
from gputui.ui.widgets.lines import Line

_MOST_FAILURES = 5


class ReachScreen(DocumentScreen):
    ABOUT = (
        "The host's files, kernel log and GPUs decide some findings. ssh is tried at once, with your own "
        "configuration. A helper pod is started only if you press its button."
    )
    WITHOUT = ("history",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "cancel"),
        Binding("p", "log_in", "ssh with a password", tooltip="Let ssh and sudo ask you on the terminal"),
    ]

    def __init__(self, nodes: list[str], then: Callable[[], None]) -> None:
        super().__init__()
        self._nodes_left, self._then = nodes, then
        self._failures: dict[str, GputuiError] = {}
        self._cancel = Button("Cancel", id="cancel", compact=True)
        self._start = Button("Start a helper pod", id="start", compact=True, variant="warning")

    def below(self) -> ComposeResult:
        yield Horizontal(self._cancel, Line(id="hint"), self._start, id="actions")

    def on_mount(self) -> None:
        if self.live.reach.route.via == "pod":
            self._offer()
        else:
            self._connect("ssh")

    def on_screen_suspend(self) -> None:
        self.set_focus(self._cancel)

    def _connect(self, via: Via) -> None:
        session, nodes = self.live, self._nodes_left
        self.busy, self._start.display = True, False
        self.headline.show(
            mark("waiting", f"Reaching {some(nodes, 3)} through {'ssh' if via == 'ssh' else 'a helper pod'}…")
        )
        self.body.show()
        self.refresh_bindings()
        self.in_background(
            lambda: session.reach.now(nodes, replace(session.reach.route, via=via)),
            self._reached,
            lambda error: self._reached(dict.fromkeys(nodes, error)),
        )

    def _reached(self, failures: dict[str, GputuiError]) -> None:
        self.busy, self._failures, self._nodes_left = False, failures, list(failures)
        self.link.refresh()
        if failures:
            self._offer()
        else:
            self.action_back()

    def _offer(self) -> None:
        session, nodes = self.live, self._nodes_left
        parts: list[RenderableType] = []
        if failures := list(self._failures.items())[:_MOST_FAILURES]:
            parts += [hanging(*((mark("failed"), text(f"{node}: {error}")) for node, error in failures))]
        namespace = session.reach.route.helper_namespace
        facts = (
            f"It is privileged, and root on the host: {count(len(nodes), 'pod')} in {namespace}.",
            "It uses an image that the node already has, and starts on a cordoned or tainted node.",
            "It is removed when gputui ends. If gputui dies, it removes itself.",
        )
        if not session.read_only:
            parts += [heading("A helper pod needs no ssh", not parts), hanging(*(("-", text(each)) for each in facts))]
        else:
            parts.append(text("\nRead-only, so no helper pod can start. Press p, or pass --ssh-to and start again."))
        self.headline.show(text(f"The host of {some(nodes, 3)} is not open yet", "bold"))
        self.body.show(*parts)
        self._start.display = not session.read_only
        self._cancel.focus()
        self.refresh_bindings()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "log_in" or not self.busy

    def action_log_in(self) -> None:
        session, failures = self.live, self._failures
        with self.gputui.prompting():
            failures = session.reach.now(self._nodes_left, replace(session.reach.route, via="ssh"), log_in=True)
        self._reached(failures)

    @on(Button.Pressed, "#start")
    def start_helpers(self) -> None:
        self._connect("pod")

    @on(Button.Pressed, "#cancel")
    def action_back(self) -> None:
        if self.is_current:
            self.app.pop_screen()
            self._then()
