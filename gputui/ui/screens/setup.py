"""The setup checklist of one node. It follows the node, so what is done elsewhere gets ticked off here."""

from collections.abc import Iterable
from typing import ClassVar

from msgspec.structs import replace
from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.errors import GputuiError
from gputui.evidence.text import plain
from gputui.repair.assessment import Assessment
from gputui.repair.fleet.journal import AnyLog
from gputui.repair.plan import Request
from gputui.repair.remedies.setup.checklist import Checklist
from gputui.repair.remedies.setup.item import Item
from gputui.repair.setup_review import node_to_set_up, review, unfinished_setup
from gputui.reports.checklist import as_text, headline, script
from gputui.session import finds_helm
from gputui.stack.mig_profiles import mig_profiles
from gputui.ui.clipboard import Clip, in_context
from gputui.ui.grids import Grid, hanging
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.widgets.choices import Choices
from gputui.ui.widgets.lines import Line, Page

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

    def describe(self, item: Item) -> Grid:
        state = mark(_MARKS[item.state], item.state.replace("-", " "))
        state.pad_right(12 - len(state))
        return Grid(((state, text(item.title.ljust(14), "bold"), text(item.found)),))


def _details(item: Item, checklist: Checklist) -> RenderableType:
    rows = [("Next", item.next), ("Why", item.why), ("Found", item.found)]
    rows += [("Risk", risk.summary) for risk in checklist.risks if item.id == "cdi"]
    parts = [(text(label, "dim"), text(content)) for label, content in rows if content]
    parts[1:1] = [(text("    $", "dim"), text(command, "cyan")) for command in item.commands]
    return hanging(*parts)


class SetupScreen(LiveScreen):
    ABOUT = (
        "What the node needs before it can run GPU pods, in order. gputui can do what is to do, after a preview; "
        "what is by hand has its commands. The list follows the node, so work done elsewhere is ticked off too."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "preview", "preview", tooltip="Preview what gputui would change"),
        Binding("c", "commands", "commands", tooltip="Print the commands to run by hand"),
        Binding("a", "approach", "approach", tooltip="Choose the device plugin alone or the GPU Operator"),
        Binding("t", "sharing", "sharing", tooltip="Choose time slices or a MIG profile"),
    ]

    def __init__(self, request: Request) -> None:
        """The request's node is empty for the one that gputui runs on."""
        super().__init__()
        self.node = request.node or None
        self.checklist: Checklist | None = None
        self._request = request
        self._items = ItemList("Setup")
        self._headline, self._details = Line(), Page()
        self._followed: str | None = None
        self._runs: list[AnyLog] = []
        self._unfinished = ""

    def content(self) -> ComposeResult:
        self._headline.show(mark("waiting", "Connecting…"))
        yield self._headline
        yield self._items
        yield self._details

    def on_screen_resume(self) -> None:
        self._read_journal()

    def _read_journal(self) -> None:
        def read(runs: list[AnyLog]) -> None:
            self._runs = runs
            self.redraw()

        if session := self.link.live:
            self.in_background(session.journal.runs, read, lambda _: None)

    def _say(self, state: str, title: str, body: str = "") -> None:
        self.checklist = None
        self._headline.show(mark(state, title))
        self._items.sync(())
        self._details.show(text(body))
        self.refresh_bindings()

    def show(self, assessment: Assessment) -> None:
        session, reading = self.link.session, self.link.reading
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
            self.link.focus(node)
        if self.checklist is None:
            self._read_journal()  # The app may not have been connected when this screen opened.
        self._unfinished = unfinished_setup(self._runs, assessment.fleet.nodes[node])
        self.checklist = found = review(assessment, node, self._request.setup, finds_helm(session), self._unfinished)
        hint = _HINTS.get(found.state, "") if self.link.live else ""
        self._headline.show(mark(_MARKS[found.state], f"{headline(found)}."), text(f" {hint}", "dim"))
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
            self._details.retitle(item.title)
            self._details.show(_details(item, self.checklist))

    def clips(self) -> Iterable[Clip]:
        if found := self.checklist:
            if commands := script(found):
                yield Clip("the commands", lambda: commands, commands.partition("\n")[0])
            yield Clip("the checklist", lambda: as_text(found, explained=True))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        found = self.checklist
        if action == "preview":
            return bool(found and found.state in ("to-do", "ready") and self.link.live)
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
            self.go.rollback(self._unfinished, resume=True)
        else:
            self.go.preview(replace(self._request, smoke_test=self.checklist.state == "ready"))

    def action_commands(self) -> None:
        assert self.checklist
        found = self.checklist
        after = f"After a reboot, continue with: {in_context(found.continue_with, self.link)}"
        self.gputui.print_plainly(plain(f"Run these as root on {found.node}:\n\n{script(found)}\n\n{after}"))
        self.link.refresh()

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
        assert self.link.assessment and self.checklist and self.node
        view, found = self.link.assessment.fleet.nodes[self.node], self.checklist
        profiles = mig_profiles(view) if found.approach.install == "operator" else {}
        ways = [(0, ""), *((slices, "") for slices in _TIME_SLICES), *((0, profile) for profile in profiles)]
        now = (self._request.setup.time_slices, self._request.setup.mig_profile)
        slices, profile = ways[(ways.index(now) + 1) % len(ways) if now in ways else 0]
        self._choose(time_slices=slices, mig_profile=profile)
        self._point_at("sharing")
