"""One finding: what is wrong, why we think so, and what can be done."""

from itertools import groupby
from typing import ClassVar

from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.diagnosis.findings import Finding
from gputui.evidence.text import some
from gputui.repair.assessment import Assessment, library
from gputui.ui.marks import mark, text
from gputui.ui.screens.document import DocumentScreen, heading
from gputui.ui.widgets.choices import RemedyList, hanging, host_offer


def _body(finding: Finding, unread: list[str]) -> RenderableType:
    book = library().books[finding.cause]
    origin = f" from {finding.nodes[0]}" if finding.nodes[1:] else ""
    parts: list[RenderableType] = [text(finding.summary, "bold"), text(book.what)]
    parts += [*host_offer(finding, unread), heading(f"Evidence{origin}")]
    for source, clues in groupby(finding.evidence, lambda clue: clue.source):
        parts += [text(source, "dim"), hanging(*((Text(" ▶", "yellow"), text(clue.text)) for clue in clues))]
    if finding.confidence == "possible":
        parts += [heading("What would decide"), text(book.decided_by)]
    if finding.next_steps:
        parts += [heading("By hand"), hanging(*(("-", text(step)) for step in finding.next_steps))]
    if book.look_alikes:
        parts += [heading("Not to be confused"), text(book.look_alikes)]
    if book.prevent:
        parts += [heading("To prevent it"), text(book.prevent)]
    return Group(*parts)


class FindingScreen(DocumentScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f", "fix", "fix"),
        Binding("n", "open_node", "node"),
        Binding("l", "logs", "logs"),
    ]

    def __init__(self, finding: Finding, nodes: list[str]) -> None:
        super().__init__()
        self.node = next(iter(nodes), None)
        self._subjects = nodes
        self._finding = finding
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
        self._finding = finding or self._finding
        if finding:
            where = text(f" on {some(finding.nodes, 3)}" if finding.nodes else "", "bold")
            self.set_title(mark(finding.severity, finding.cause), where, text(f"  {finding.confidence}", "dim"))
        else:
            self.set_title(mark("ok", f"{self._finding.cause} is no longer found. This is what it was:"))
        self.set_body(_body(self._finding, self.gputui.unread_hosts(self._subjects)))
        self._remedies.sync(finding.remedies if finding else ())
        if self._remedies.items and self.focused is None:
            self._remedies.focus()

    @on(RemedyList.OptionSelected)
    def action_fix(self) -> None:
        if advice := self._remedies.selected:
            self.gputui.open_plan(self._subjects, advice.id)
        else:
            self.gputui.choose_remedy(self._subjects)

    def action_open_node(self) -> None:
        self.gputui.open_node(self.node)

    def action_logs(self) -> None:
        self.gputui.open_logs(self.node)
