"""The setup checklist of one node. It follows the node, so what is done elsewhere gets ticked off here."""

from contextlib import suppress
from typing import ClassVar

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult, SuspendNotSupported
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from gputui.errors import GputuiError
from gputui.repair.assessment import Assessment
from gputui.repair.fleet.journal import AnyLog
from gputui.repair.plan import Request
from gputui.repair.remedies.setup.checklist import Checklist
from gputui.repair.remedies.setup.item import Item
from gputui.repair.setup_review import node_to_set_up, review, unfinished_setup
from gputui.reports.checklist import headline, script
from gputui.session import Session, finds_helm
from gputui.stack.mig_profiles import mig_profiles
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.plan import PlanScreen
from gputui.ui.widgets.choices import Choices, hanging
from gputui.ui.widgets.title import Title

_MARKS = {
    "ready": "ok",
    "done": "ok",
    "not-needed": "unused",
    "optional": "unused",
    "at-risk": "warning",
    "to-do": "possible",
    "by-hand": "blocked",
    "waiting": "waiting",
    "not-seen": "not seen",
}
_HINTS = {"to-do": "Press f to preview them.", "by-hand": "gputui keeps checking."}
_WAYS = (("auto", "auto"), ("plugin", "host"), ("operator", "host"), ("operator", "container"))
_TIME_SLICES = (2, 4, 8)
# The banner, title, footer and details, which need more room where they hold commands.
_ROWS_BESIDE_LIST = {False: 9, True: 14}


class ItemList(Choices[Item]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "select", show=False)]

    def identify(self, item: Item) -> object:
        return item.id

    def describe(self, item: Item) -> RenderableType:
        state = mark(_MARKS[item.state], item.state.replace("-", " ").ljust(10))
        state.pad_right(13 - len(state))
        line = Text.assemble(state, text(item.title.ljust(15), "bold"), text(item.found), no_wrap=True)
        line.overflow = "ellipsis"
        return Group(line)


def _details(item: Item, checklist: Checklist) -> RenderableType:
    rows = [("Next", item.next), ("Why", item.why), ("Found", item.found)]
    rows += [("Risk", risk.summary) for risk in checklist.risks if item.id == "cdi"]
    parts = [(Text(label, "dim"), text(content)) for label, content in rows if content]
    parts[1:1] = [(Text("    $", "dim"), text(command, "cyan")) for command in item.commands]
    return hanging(*parts)


class SetupScreen(LiveScreen):
    DEFAULT_CSS = "SetupScreen #details { height: 1fr; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "preview", "preview"),
        Binding("c", "commands", "commands"),
        Binding("a", "approach", "approach"),
        Binding("t", "sharing", "sharing"),
    ]

    def __init__(self, request: Request) -> None:
        """The request's node is empty for the one that gputui runs on."""
        super().__init__()
        self.node = request.node or None
        self.checklist: Checklist | None = None
        self._request = request
        self._items = ItemList("Setup")
        self._details = Static()
        self._followed: str | None = None
        self._runs: list[AnyLog] = []
        self._unfinished = ""

    def content(self) -> ComposeResult:
        yield Title()
        yield self._items
        yield VerticalScroll(self._details, id="details", classes="panel")

    def on_screen_resume(self) -> None:
        self._read_journal()

    def on_resize(self) -> None:
        self.redraw()

    def _read_journal(self) -> None:
        def read(runs: list[AnyLog]) -> None:
            self._runs = runs
            self.redraw()

        if isinstance(session := self.gputui.session, Session):
            self.in_background(session.journal.runs, read, lambda _: None)

    def _say(self, state: str, title: str, body: str = "") -> None:
        self.checklist = None
        self.query_one(Title).show(mark(state, title))
        self._items.sync(())
        self._details.update(text(body))
        self.refresh_bindings()

    def show(self, assessment: Assessment) -> None:
        session, reading = self.gputui.session, self.gputui.reading
        if not (session and reading) or (reading.scanning and self.checklist is None):
            return self._say("waiting", "Looking at the node…")
        if reading.stale_since:
            return self._say("broken", "The cluster does not answer", "The checklist comes back when it does.")
        try:
            node = node_to_set_up(assessment.fleet, self.node)
        except GputuiError as error:
            return self._say("failed", "There is no checklist", str(error))
        if node != self.node:
            self.node, self._request = node, replace(self._request, node=node)
            self.gputui.focus_on(node)
        if self.checklist is None:
            self._read_journal()  # The app may not have been connected when this screen opened.
        self._unfinished = unfinished_setup(self._runs, assessment.fleet.nodes[node])
        self.checklist = found = review(assessment, node, self._request.setup, finds_helm(session), self._unfinished)
        hint = _HINTS.get(found.state, "") if isinstance(session, Session) else ""
        self.query_one(Title).show(mark(_MARKS[found.state], f"{headline(found)}."), text(f" {hint}", "dim"))
        self._items.styles.max_height = max(5, self.size.height - _ROWS_BESIDE_LIST[found.state == "by-hand"])
        self._items.sync(found.items)
        # The cursor moves on only when the work does, so that it stays where the user puts it.
        current = found.current or found.items[-2]
        if current.id != self._followed:
            self._followed, self._items.highlighted = current.id, found.items.index(current)
            self._items.focus()
        self.call_after_refresh(self._items.scroll_to_highlight)
        self.explain()
        self.refresh_bindings()
        return None

    @on(ItemList.OptionHighlighted)
    def explain(self) -> None:
        if self.checklist and (item := self._items.selected):
            self.query_one("#details").border_title = item.title
            self._details.update(_details(item, self.checklist))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        found = self.checklist
        if action == "preview":
            return bool(found and found.state in ("to-do", "ready") and isinstance(self.gputui.session, Session))
        if action == "commands":
            return bool(found and script(found))
        if action == "approach":
            return bool(found and not found.approach.existing)
        return action != "sharing" or found is not None

    @on(ItemList.OptionSelected)
    def go_on(self) -> None:
        if self.check_action("preview", ()):
            self.action_preview()
        elif self.check_action("commands", ()):
            self.action_commands()

    def action_preview(self) -> None:
        """On a node that is ready, that leaves the smoke pod."""
        assert self.checklist
        if self._unfinished:
            self.gputui.open_rollback(self._unfinished, resume=True)
        else:
            self.app.push_screen(PlanScreen(replace(self._request, smoke_test=self.checklist.state == "ready")))

    def action_commands(self) -> None:
        """On the plain terminal, where they can be copied without borders or line breaks."""
        assert self.checklist
        found = self.checklist
        with suppress(SuspendNotSupported), self.app.suspend(), suppress(EOFError):
            print(f"\nRun these as root on {found.node}:\n\n{script(found)}\n")
            print(f"After a reboot, continue with: {found.continue_with}")
            input("Press Enter to return to the checklist. ")
        self.gputui.action_refresh()

    def _choose(self, **choices: object) -> None:
        self._request = replace(self._request, setup=replace(self._request.setup, **choices))
        self.redraw()

    def _point_at(self, name: str) -> None:
        self._items.highlighted = next((i for i, item in enumerate(self._items.items) if item.id == name), None)

    def action_approach(self) -> None:
        now = (self._request.setup.install, self._request.setup.driver)
        install, driver = _WAYS[(_WAYS.index(now) + 1) % len(_WAYS) if now in _WAYS else 0]
        self._choose(install=install, driver=driver)
        self._point_at("approach")

    def action_sharing(self) -> None:
        assert self.gputui.assessment and self.checklist and self.node
        view, found = self.gputui.assessment.fleet.nodes[self.node], self.checklist
        profiles = mig_profiles(view) if found.approach.install == "operator" else {}
        ways = [(0, ""), *((slices, "") for slices in _TIME_SLICES), *((0, profile) for profile in profiles)]
        now = (self._request.setup.time_slices, self._request.setup.mig_profile)
        slices, profile = ways[(ways.index(now) + 1) % len(ways) if now in ways else 0]
        self._choose(time_slices=slices, mig_profile=profile)
        self._point_at("sharing")
