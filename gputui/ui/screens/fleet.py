"""The first screen: what is wrong, and on which nodes."""

from typing import ClassVar

from rich.console import Group, RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.events import DescendantFocus
from textual.widgets import Input, Static

from gputui.diagnosis.findings import Finding
from gputui.diagnosis.verdict import Verdict
from gputui.repair.assessment import Assessment
from gputui.repair.plan import Request
from gputui.repair.setup_choices import REMEDY
from gputui.ui.marks import mark, text
from gputui.ui.screens.base import LiveScreen
from gputui.ui.screens.compare import CompareScreen
from gputui.ui.screens.holders import HoldersScreen
from gputui.ui.screens.pods import PodsScreen
from gputui.ui.screens.setup import SetupScreen
from gputui.ui.screens.timeline import TimelineScreen
from gputui.ui.widgets import panels
from gputui.ui.widgets.choices import FindingList, hanging, host_offer
from gputui.ui.widgets.table import LiveTable, Row

_WORST_FIRST = ("broken", "in-progress", "unknown", "healthy")
WIDE = 120


class FleetScreen(LiveScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix"),
        Binding("r", "remedies", show=False),
        Binding("l", "logs", "logs"),
        Binding("p", "pods", "pods"),
        Binding("space", "mark", show=False),
        Binding("a", "mark_all", show=False),
        Binding("v", "gpus", "GPUs"),
        Binding("d", "differences", show=False),
        Binding("t", "timeline", show=False),
        Binding("s", "setup", "setup", show=False),
        Binding("slash", "filter", "filter", key_display="/"),
        Binding("escape", "back", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self._findings = FindingList("Findings")
        self._table = LiveTable("Nodes", id="nodes")
        self._filter = Input(placeholder="node, state or cause", compact=True, id="filter")
        self._rows: dict[tuple[str, bool], tuple[Verdict, Row]] = {}
        self._user_has_moved = False
        self._marked: list[str] = []

    def content(self) -> ComposeResult:
        self._findings.display = self._filter.display = False
        yield Static(id="reminders")
        yield Static(mark("waiting", "Connecting…"), id="all-clear", classes="panel")
        yield self._findings
        yield self._table
        with VerticalScroll(id="not-seen", classes="panel") as scroll:
            scroll.border_title, scroll.display = "Not seen", False
            yield Static()
        yield self._filter

    def on_resize(self) -> None:
        self.redraw()

    def on_key(self) -> None:
        self._user_has_moved = True

    def _all_clear(self, assessment: Assessment) -> RenderableType:
        reading, gaps = self.gputui.reading, assessment.diagnosis.not_seen
        if assessment.diagnosis.problems:
            return text("No finding matches the filter.", "dim")
        if reading is None or reading.scanning:
            return mark("waiting", "Scanning…")
        if reading.stale_since:
            return mark("broken", "The cluster does not answer. What is shown may no longer be true.")
        if not assessment.is_conclusive():
            return mark(
                "unknown", "Nothing found, but too little is visible to call it healthy." + " See below." * bool(gaps)
            )
        if "in-progress" in assessment.diagnosis.nodes.values():
            return mark("waiting", "Nothing is broken. Some nodes are still starting or upgrading.")
        return mark("ok", "Nothing is broken.")

    def _row(self, verdict: Verdict, wide: bool) -> tuple[Verdict, Row]:
        known = self._rows.get((verdict.view.name, wide))
        return known if known and known[0] is verdict else (verdict, panels.node_row(verdict, wide))

    def show(self, assessment: Assessment) -> None:
        wanted, wide = self._filter.value.lower(), self.size.width >= WIDE
        verdicts = [
            verdict
            for verdict in sorted(
                (each for name, each in assessment.verdicts.items() if name),
                key=lambda each: _WORST_FIRST.index(each.state),
            )
            if wanted in " ".join((verdict.view.name, verdict.state, *(f.cause for f in verdict.findings))).lower()
        ]
        self._rows = {(verdict.view.name, wide): self._row(verdict, wide) for verdict in verdicts}
        rows = {name: row for (name, _), (_, row) in self._rows.items()}
        self._marked = [name for name in self._marked if name in assessment.verdicts]
        rows |= {name: (text(f"● {name}", "bold cyan"), *rows[name][1:]) for name in self._marked if name in rows}
        self._table.sync(panels.WIDE_HEADINGS if wide else panels.NARROW_HEADINGS, rows)
        shown = [f"{len(rows)} of {len(assessment.verdicts)}"] if wanted else []
        marks = f"{len(self._marked)} marked; f fixes, r chooses a remedy" if self._marked else "space marks"
        self._table.border_subtitle = " · ".join([*shown, *[marks] * (len(assessment.verdicts) > 1)])

        reading = self.gputui.reading
        # Until the logs are in, a broken node would flash up as unexplained.
        early = {"unexplained"} if reading and reading.scanning else set()
        findings = [f for f in assessment.diagnosis.findings if f.cause not in early]
        self._findings.sync([f for f in findings if not wanted or any(name in rows for name in f.nodes)])
        all_clear = self.query_one("#all-clear", Static)
        # Latent risks must not hide whether the cluster is well, or whether it still answers.
        urgent = any(finding.severity != "info" for finding in self._findings.items)
        cleared = not urgent and not all_clear.display and self._findings.has_focus
        self._findings.border_title = "Findings" if urgent else "Risks"
        all_clear.display, all_clear.border_title = not urgent, "Findings"
        all_clear.update(Group(mark("waiting", "Scanning…") if early else self._all_clear(assessment)))

        gaps = [(mark("unknown"), text(f"{g.what}: {g.why}. {g.how}")) for g in assessment.diagnosis.not_seen]
        not_seen = self.query_one("#not-seen")
        not_seen.display = bool(gaps) and not early
        not_seen.set_class(not assessment.is_conclusive(), "-important")
        not_seen.query_one(Static).update(hanging(*gaps) if gaps else "")
        notices = [mark("warning", f"{each} Press h.") for each in self.gputui.reminders]
        notices += [each for f in self._findings.items[:1] for each in host_offer(f, self.gputui.unread_hosts(f.nodes))]
        reminders = self.query_one("#reminders", Static)
        reminders.display = bool(notices)
        reminders.update(Group(*notices))
        if not self._user_has_moved and self._findings.items:
            self._findings.highlighted = 0
        if cleared or not self._user_has_moved or not (self.focused and self.focused.display):
            (self._findings if urgent else self._table).focus()

    def _selection(self) -> tuple[list[str], Finding | None]:
        """Marked nodes go before the cursor. They have a finding only if it is the worst of each."""
        assessment, finding = self.gputui.assessment, self._findings.selected
        if self._findings.has_focus and finding and not self._marked:
            return self.gputui.nodes_for(finding), finding
        nodes = list(self._marked or filter(None, [self._table.selected]))
        worst = [next(iter(assessment.on(node)), None) if assessment else None for node in nodes]
        return nodes, worst[0] if len({each and (each.cause, each.recommended) for each in worst}) == 1 else None

    def subjects(self) -> list[str]:
        return self._selection()[0]

    @on(LiveTable.RowHighlighted)
    @on(FindingList.OptionHighlighted)
    @on(DescendantFocus)
    def follow_cursor(self) -> None:
        self.offer_hosts()

    def action_mark(self) -> None:
        finding = self._findings.selected if self._findings.has_focus else None
        self._toggle(list(finding.nodes if finding else filter(None, [self._table.selected])))

    def action_mark_all(self) -> None:
        self._toggle([name for name, _ in self._rows])

    def _toggle(self, nodes: list[str]) -> None:
        marked = set(self._marked)
        self._marked = sorted(marked.difference(nodes) if marked.issuperset(nodes) else marked.union(nodes))
        self.redraw()

    @on(FindingList.OptionSelected)
    def open_finding(self) -> None:
        if finding := self._findings.selected:
            self.gputui.open_finding(finding)

    @on(LiveTable.RowSelected)
    def open_node(self) -> None:
        self.gputui.open_node(self._table.selected)

    @on(Input.Changed)
    def apply_filter(self) -> None:
        self.redraw()

    @on(Input.Submitted)
    def leave_filter(self) -> None:
        self._table.focus()

    def action_fix(self) -> None:
        self.gputui.fix(*self._selection())

    def action_remedies(self) -> None:
        self.gputui.choose_remedy(self.subjects())

    def action_logs(self) -> None:
        self.gputui.open_logs(next(iter(self.subjects()), None))

    def action_pods(self) -> None:
        self.app.push_screen(PodsScreen())

    def action_gpus(self) -> None:
        self.app.push_screen(HoldersScreen())

    def action_differences(self) -> None:
        if nodes := self.subjects():
            self.app.push_screen(CompareScreen(nodes[0]))

    def action_timeline(self) -> None:
        if nodes := self.subjects():
            self.app.push_screen(TimelineScreen(nodes[0]))

    def action_setup(self) -> None:
        self.app.push_screen(SetupScreen(Request(REMEDY, next(iter(self.subjects()), ""))))

    def action_filter(self) -> None:
        self._user_has_moved = self._filter.display = True
        self._filter.focus()

    def action_back(self) -> None:
        self._filter.value, self._filter.display, self._marked = "", False, []
        self.redraw()
        self._table.focus()
