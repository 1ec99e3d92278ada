"""The first screen: what is wrong, and on which nodes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.ui.grids import gap_list
from gputui.ui.marks import mark, text
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets.choices import FindingList, host_offer
from gputui.ui.widgets.lines import Page, Panel
from gputui.ui.widgets.node_table import NodeTable

if TYPE_CHECKING:
    from gputui.diagnosis.findings import Finding
    from gputui.repair.assessment import Assessment
    from gputui.ui.clipboard import Clip
    from gputui.ui.link import Latest

_STALE = "The cluster does not answer. What is shown may no longer be true."
_NEED_A_NODE = ("fix", "remedies", "logs", "mark", "mark_all", "differences", "timeline")


def _all_clear(latest: Latest) -> Text:
    """What to say when no finding is listed."""
    diagnosis, reading = latest.assessment.diagnosis, latest.reading
    if reading.scanning:
        awaited = "logs and hosts" if "Pod" in reading.fleet.evidence.listed else "pods"
        return mark("waiting", f"Scanning: still reading the {awaited}. It is too early to call anything healthy.")
    if diagnosis.problems:
        return text("No finding matches the filter. Press esc to see them all.", "dim")
    if (refusal := reading.stale_because) and refusal.status == 403:
        how = "Ask for get, list and watch, as in the gputui-view role."
        return mark("broken", f"What is shown may no longer be true: {refusal}\n  {how}")
    if reading.stale_since:
        return mark("broken", f"{_STALE}\n  gputui keeps trying. Check the network and your credentials.")
    if not latest.conclusive:
        below = " See below." * bool(diagnosis.not_seen)
        return mark("unknown", f"Nothing found, but too little is visible to call it healthy.{below}")
    if "in-progress" in diagnosis.nodes.values():
        return mark("waiting", "Nothing is broken. Some nodes are still starting or upgrading.")
    return mark("ok", "Nothing is broken.")


class FleetScreen(TableScreen):
    ABOUT = (
        "Findings name root causes, worst first, each with its recommended remedy after →. GPUS is allocatable of "
        "capacity. DRV, RUN, TOOL, PLUG and VALID are the driver, runtime, toolkit, plugin and validator."
    )
    PLACEHOLDER = "node, state, model or cause; !word leaves out"
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix", tooltip="Preview the recommended fix"),
        Binding("r", "remedies", "remedies", show=False, tooltip="Choose any remedy; its guards still decide"),
        Binding("l", "logs", "logs", tooltip="The node's most telling log"),
        Binding("p", "pods", "pods", tooltip="GPU pods that wait or fail, and why"),
        Binding("v", "gpus", "GPUs", tooltip="Who holds the GPUs, and which are idle"),
        Binding("space", "mark", "mark", show=False, tooltip="Mark a node or a finding's nodes, for f and r"),
        Binding("a", "mark_all", "mark all", show=False, tooltip="Mark all nodes that pass the filter"),
        Binding("d", "differences", "diff", show=False, tooltip="How the node differs from a peer"),
        Binding("t", "timeline", "timeline", show=False, tooltip="What changed on the node, and when"),
        Binding("s", "setup", "setup", show=False, tooltip="The node's setup checklist"),
        Binding("escape", "back", show=False),
    ]

    def __init__(self) -> None:
        super().__init__()
        self.table: NodeTable = NodeTable()
        self._notices = Panel(id="notices")
        self._all_clear = Panel("Findings", classes="panel")
        self._findings = FindingList("Findings")
        self._not_seen = Page("Not seen", id="not-seen")
        self._user_has_moved = False
        self._marked: frozenset[str] = frozenset()

    def content(self) -> ComposeResult:
        self._notices.display = self._findings.display = self._not_seen.display = False
        self._all_clear.show(mark("waiting", "Connecting…"))
        yield from (self._notices, self._all_clear, self._findings, self.table, self._not_seen)

    def on_key(self) -> None:
        self._user_has_moved = True

    on_click = on_key

    def redraw(self) -> None:
        super().redraw()
        if error := self.link.failure:
            self._all_clear.show(mark("failed", f"{error}\n  Correct that and start gputui again."))

    def show(self, assessment: Assessment) -> None:
        latest = self.link.latest
        assert latest
        self._show_nodes(latest)
        urgent = self._show_findings(latest)
        # During a scan, what is missing is only on its way.
        if not latest.reading.scanning:
            self._not_seen.display = bool(assessment.diagnosis.not_seen)
            self._not_seen.set_class(not latest.conclusive, "-important")
            self._not_seen.show(gap_list(assessment.diagnosis.not_seen))
        notices = [mark("broken", _STALE)] if urgent and latest.reading.stale_since else []
        notices += [mark("warning", f"{each} Press h.") for each in self.link.reminders]
        notices += [each for f in self._findings.items[:1] for each in host_offer(f, self.link.unread_hosts(f.nodes))]
        self._notices.display = bool(notices)
        self._notices.show(*notices)

    def _show_nodes(self, latest: Latest) -> None:
        verdicts, since = latest.assessment.verdicts, latest.reading.stale_since
        self._marked = frozenset(name for name in self._marked if name in verdicts)
        marks = (
            f"{len(self._marked)} marked; f fixes, r chooses a remedy, esc clears" if self._marked else "space marks"
        )
        self.table.caption = f"Nodes, as they were at {since:%H:%M:%S}" if since else "Nodes"
        self.table.note = marks if len(verdicts) > 1 else ""
        self.table.show(verdicts, self._marked, latest.reading.scanning)

    def _show_findings(self, latest: Latest) -> bool:
        """Returns whether any is urgent. Latent risks must not hide whether the cluster is well."""
        scanning, listed = latest.reading.scanning, self._findings
        # Until the logs are in, a broken node would flash up as unexplained.
        findings = [f for f in latest.assessment.diagnosis.findings if not (scanning and f.cause == "unexplained")]
        if self.table.wanted:
            passing = set(self.table.keys)
            findings = [finding for finding in findings if not passing.isdisjoint(finding.nodes)]
        listed.sync(findings)
        urgent = any(finding.severity != "info" for finding in findings)
        cleared = not urgent and not self._all_clear.display and listed.has_focus
        listed.retitle("Findings" if urgent else "Risks", "scanning; more may follow" if scanning else "")
        self._all_clear.display = not urgent
        if not urgent:
            self._all_clear.show(_all_clear(latest))
        if not self._user_has_moved and findings:
            listed.highlighted = 0
        if cleared or not (self._user_has_moved and self.focused and self.focused.display):
            self.set_focus(listed if urgent else self.table)
        return urgent

    async def action_search(self) -> None:
        self._user_has_moved = True
        await super().action_search()

    def search(self, wanted: str) -> None:
        super().search(wanted)
        if self.link.latest:
            self._show_findings(self.link.latest)

    def _cursor_nodes(self) -> list[str]:
        finding = self._findings.selected if self.focused is self._findings else None
        return self.link.nodes_for(finding) if finding else list(filter(None, [self.table.selected]))

    def subjects(self) -> list[str]:
        """Marked nodes go before the cursor."""
        return sorted(self._marked) or self._cursor_nodes()

    def _finding(self) -> Finding | None:
        """Nodes have a finding only if it is the worst of each."""
        assessment = self.link.assessment
        if assessment is None or (self.focused is self._findings and not self._marked):
            return self._findings.selected
        worst = [next(iter(assessment.on(node)), None) for node in self.subjects()]
        return worst[0] if len({each and (each.cause, each.recommended) for each in worst}) == 1 else None

    def clips(self) -> Iterable[Clip]:
        from gputui.ui import diagnosis_clips

        yield from diagnosis_clips.fix_command(self.link, self._finding(), self.subjects())
        yield from diagnosis_clips.reports(self.link, "the diagnosis")

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "back":
            return self.is_searching or bool(self._marked)
        if action in _NEED_A_NODE:
            return bool(self.table.keys or self._marked or self._findings.items)
        return action not in ("pods", "gpus", "setup") or self.link.latest is not None

    @on(FindingList.OptionHighlighted)
    def follow_cursor(self) -> None:
        self.refresh_bindings()

    @on(FindingList.OptionSelected)
    def open_finding(self) -> None:
        if finding := self._findings.selected:
            self.go.finding(finding)

    @on(NodeTable.Selected)
    def open_node(self) -> None:
        self.go.node(self.table.selected)

    def action_mark(self) -> None:
        finding = self._findings.selected if self.focused is self._findings else None
        self._toggle(list(finding.nodes) if finding else self._cursor_nodes())

    def action_mark_all(self) -> None:
        self._toggle(self.table.keys)

    def _toggle(self, nodes: list[str]) -> None:
        marked = self._marked
        self._marked = marked.difference(nodes) if marked.issuperset(nodes) else marked.union(nodes)
        self.redraw()

    def action_fix(self) -> None:
        self.go.fix(self.subjects(), self._finding())

    def action_remedies(self) -> None:
        self.go.remedies(self.subjects())

    def action_logs(self) -> None:
        self.go.logs(next(iter(self.subjects()), None))

    def action_pods(self) -> None:
        self.go.pods()

    def action_gpus(self) -> None:
        self.go.holders()

    def action_differences(self) -> None:
        for node in self.subjects()[:1]:
            self.go.differences(node)

    def action_timeline(self) -> None:
        for node in self.subjects()[:1]:
            self.go.timeline(node)

    def action_setup(self) -> None:
        self.go.setup(next(iter(self.subjects()), ""))

    def action_back(self) -> None:
        self._marked = frozenset()
        self.end_search()
        self.redraw()
