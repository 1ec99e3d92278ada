"""One finding: what is wrong, why we think so, and what can be done."""

from collections.abc import Iterable
from functools import partial
from itertools import groupby
from typing import ClassVar

from rich.console import RenderableType
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.diagnosis.findings import Finding
from gputui.diagnosis.verdict import Verdict
from gputui.evidence.text import some
from gputui.repair.assessment import Assessment, library
from gputui.stack.attention import wanted_logs
from gputui.ui import diagnosis_clips
from gputui.ui.clipboard import Clip
from gputui.ui.grids import hanging
from gputui.ui.marks import heading, mark, text
from gputui.ui.screens.document import DocumentScreen
from gputui.ui.widgets.choices import RemedyList, host_offer


def _body(finding: Finding, unread: list[str]) -> list[RenderableType]:
    book = library().books[finding.cause]
    origin = f" from {finding.nodes[0]}" if finding.nodes[1:] else ""
    parts: list[RenderableType] = [text(finding.summary, "bold"), text(book.what)]
    parts += [*host_offer(finding, unread), heading(f"Evidence{origin}")]
    for source, clues in groupby(finding.evidence, lambda clue: clue.source):
        parts += [text(source, "dim"), hanging(*((text(" ▶", "yellow"), text(clue.text)) for clue in clues))]
    if finding.confidence == "possible":
        parts += [heading("What would decide"), text(book.decided_by)]
    if finding.next_steps:
        parts += [heading("By hand"), hanging(*(("-", text(step)) for step in finding.next_steps))]
    if book.look_alikes:
        parts += [heading("Not to be confused"), text(book.look_alikes)]
    if book.prevent:
        parts += [heading("To prevent it"), text(book.prevent)]
    return parts


def _sees_enough(verdict: Verdict, needs_host: bool) -> bool:
    """Whether a cause that is not among the node's findings can be taken for absent."""
    view = verdict.view
    problems = (each for each in verdict.findings if each.severity != "info")
    vague = any(each.cause == "unexplained" or each.confidence == "possible" for each in problems)
    unread = any(key not in view.logs for key in wanted_logs(view, focused=False))
    in_sight = view.ready is not False and (view.host_seen or not needs_host)
    return verdict.state != "unknown" and in_sight and not (vague or unread)


class FindingScreen(DocumentScreen):
    ABOUT = (
        "One root cause: what it means, the lines that show it, and its remedies, best first. Confirmed is proved "
        "by the evidence, likely is its best fit, and possible needs more to be seen."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix", tooltip="Preview the selected remedy"),
        Binding("n", "open_node", "node", tooltip="Open the node"),
        Binding("l", "logs", "logs", tooltip="The node's most telling log"),
    ]

    def __init__(self, finding: Finding, nodes: list[str]) -> None:
        super().__init__()
        self.node = next(iter(nodes), None)
        self._subjects = nodes
        self._finding, self._is_present = finding, True
        # While the finding was there, so it may rest on them.
        self._hosts_seen: set[str] = set()
        self._remedies = RemedyList("Remedies")

    def below(self) -> ComposeResult:
        yield self._remedies

    def subjects(self) -> list[str]:
        return self._subjects

    def show(self, assessment: Assessment) -> None:
        # A finding about the whole cluster has a node only as the place to repair it from.
        alone = self.node and self._finding.nodes and len(self._subjects) == 1
        current = assessment.on(self._subjects[0]) if alone else assessment.diagnosis.findings
        same = (f for f in current if f.cause == self._finding.cause)
        finding = next((f for f in same if not f.nodes or set(f.nodes) & set(self._subjects)), None)
        if finding and finding.nodes:
            self._subjects = [name for name in self._subjects if name in finding.nodes]
        self._finding, self._is_present = finding or self._finding, finding is not None
        if finding:
            self._hosts_seen = set(self._subjects) - set(assessment.unread_hosts(self._subjects))
            where = text(f" on {some(finding.nodes, 3)}" if finding.nodes else "", "bold")
            self.headline.show(mark(finding.severity, finding.cause), where, text(f"  {finding.confidence}", "dim"))
        elif not self._is_gone(assessment):
            self.headline.show(
                mark("unknown", f"{self._finding.cause} cannot be checked just now. This is what it was:")
            )
        else:
            self.headline.show(mark("ok", f"{self._finding.cause} is no longer found. This is what it was:"))
        self.body.show(*_body(self._finding, self.link.unread_hosts(self._subjects)))
        self._remedies.sync(finding.remedies if finding else ())
        if self._remedies.items and self.focused is None:
            self._remedies.focus()

    def _is_gone(self, assessment: Assessment) -> bool:
        """Rather than out of sight."""
        verdicts = [assessment.verdicts.get(name) for name in self._subjects if name in self._finding.nodes]
        return self.link.is_current and all(
            each and _sees_enough(each, needs_host=each.view.name in self._hosts_seen) for each in verdicts
        )

    def clips(self) -> Iterable[Clip]:
        finding = self._finding
        if self._is_present:
            yield from diagnosis_clips.fix_command(self.link, finding, self._subjects)
            yield from diagnosis_clips.reports(self.link, "the finding", [finding])
        for number, step in enumerate(finding.next_steps, 1):
            yield Clip(f"manual step {number}", partial(str, step), step)

    @on(RemedyList.OptionSelected)
    def action_fix(self) -> None:
        if advice := self._remedies.selected:
            self.go.plan(self._subjects, advice.id)
        else:
            self.go.remedies(self._subjects)

    def action_open_node(self) -> None:
        self.go.node(self.node)

    def action_logs(self) -> None:
        self.go.logs(self.node)
