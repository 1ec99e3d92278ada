"""One node beside a peer."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

from rich.console import RenderableType
from rich.table import Table
from textual.binding import Binding, BindingType

from gputui.diagnosis.comparison import Comparison, compare, peers
from gputui.repair.assessment import Assessment
from gputui.reports import changes
from gputui.ui.clipboard import Clip
from gputui.ui.grids import hanging
from gputui.ui.marks import heading, mark, text
from gputui.ui.screens.document import DocumentScreen

_STYLES = {"differs": "bold yellow", "same": "", "unknown": "dim"}


def _grid() -> Table:
    grid = Table.grid(padding=(0, 1), expand=True)
    grid.add_column(width=1)
    for ratio in (5, 3, 3):
        grid.add_column(ratio=ratio, overflow="fold")
    return grid


def _body(comparison: Comparison, everything: bool) -> Iterator[RenderableType]:
    names = _grid()
    sides = ((comparison.node, comparison.node_state), (comparison.peer, comparison.peer_state))
    names.add_row("", "", *(mark(state, f"{name}, {state}") for name, state in sides))
    yield names
    for title, rows in changes.sections(comparison, everything):
        grid = _grid()
        for row in rows:
            name = changes.short_name(row)
            grid.add_row(
                *(text(each, _STYLES[row.state]) for each in (changes.SIGNS[row.state], name, *changes.values(row)))
            )
        yield heading(title, first=True)
        yield grid
    notes = [f"{gap.what}: {gap.why}. {gap.how}" for gap in comparison.not_seen]
    if notes := [*filter(None, [None if everything else changes.uncompared(comparison)]), *notes]:
        yield heading("Not seen", first=True)
        yield hanging(*((mark("unknown"), text(note)) for note in notes))


class CompareScreen(DocumentScreen):
    ABOUT = (
        "The node beside its most similar peer. ≠ marks what differs, which is where to look first; ? is what "
        "could not be compared. Files are compared only when both hosts have been read."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("n", "next_peer(1)", "next peer", tooltip="Compare with the next node; N goes back"),
        Binding("N", "next_peer(-1)", show=False),
        Binding("e", "toggle_everything", "everything", tooltip="Also show what is the same, or hide it"),
    ]

    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self._peer: str | None = None
        self._everything = False
        self._shown: object = None
        self._comparison: Comparison | None = None

    def subjects(self) -> list[str]:
        """Files can be compared only when both hosts are read."""
        return [self.node, *filter(None, [self._peer])]

    def _peers(self, assessment: Assessment) -> list[str]:
        verdict = assessment.verdicts.get(self.node)
        return [each.view.name for each in peers(verdict.view, assessment.verdicts)] if verdict else []

    def show(self, assessment: Assessment) -> None:
        if self._peer not in assessment.verdicts:
            self._peer = next(iter(self._peers(assessment)), None)
        node, peer = assessment.verdicts.get(self.node), assessment.verdicts.get(self._peer or "")
        if node is None or peer is None:
            self._shown = self._comparison = None
            self.headline.show(text(self.node, "bold"))
            why = "No other GPU node was seen to compare it with." if node else "It is no longer among the GPU nodes."
            self.body.show(mark("unknown", f"{why} Press esc."))
        elif (wanted := (node, peer, assessment.fleet.evidence.gaps, self._everything)) != self._shown:
            self._shown = wanted
            # Parsing a large CDI spec takes too long for the loop that draws.
            self.in_background(lambda: compare(*wanted[:3]), lambda found: self._draw(wanted, found), self.gputui.crash)

    def _draw(self, wanted: object, comparison: Comparison) -> None:
        if wanted is self._shown:
            self._comparison = comparison
            self.headline.show(text(f"{self.node} beside {comparison.peer}  ", "bold"), text(changes.tally(comparison)))
            self.body.show(*_body(comparison, self._everything))

    def clips(self) -> Iterable[Clip]:
        if comparison := self._comparison:
            yield Clip("the comparison", lambda: changes.comparison_text(comparison, self._everything))

    def action_next_peer(self, step: int) -> None:
        names = self._peers(self.link.assessment) if self.link.assessment else []
        if self._peer in names:
            self._peer = names[(names.index(self._peer) + step) % len(names)]
            self.redraw()

    def action_toggle_everything(self) -> None:
        self._everything = not self._everything
        self.redraw()
