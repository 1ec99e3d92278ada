"""What changed on a node, up to its fault and since."""

from collections.abc import Iterable

from rich.text import Text

from gputui.diagnosis.timeline import Entry, Timeline, timeline
from gputui.repair.assessment import Assessment
from gputui.reports import changes
from gputui.reports.units import moment
from gputui.ui.clipboard import Clip
from gputui.ui.grids import WIDE, gap_list, hanging
from gputui.ui.marks import mark, text
from gputui.ui.screens.document import DocumentScreen


def _row(entry: Entry, found: Timeline, wide: bool) -> tuple[Text, ...]:
    style = "red" if entry.symptom else ""
    return (
        text(moment(entry.time), "dim"),
        text(f"{changes.offset(entry, found):>7}"),
        mark("broken") if entry.symptom else text(" "),
        text(entry.kind, style or "bold cyan"),
        *([text(entry.source, "dim")] if wide else []),
        text(changes.entry_text(entry), style),
    )


class TimelineScreen(DocumentScreen):
    ABOUT = (
        "What changed on the node, oldest first, with each time's distance from the first sign of the fault. "
        "✖ marks symptoms; what came just before them is the first suspect."
    )

    def __init__(self, node: str) -> None:
        super().__init__()
        self.node: str = node
        self._shown: object = None
        self._timeline: Timeline | None = None

    def on_resize(self) -> None:
        if self._timeline:
            self._draw(self._shown, self._timeline)

    def clips(self) -> Iterable[Clip]:
        if found := self._timeline:
            yield Clip("the timeline", lambda: changes.timeline_text(found))

    def show(self, assessment: Assessment) -> None:
        verdict = assessment.verdicts.get(self.node)
        if verdict is None:
            self._shown = self._timeline = None
            self.headline.show(mark("unknown", f"{self.node} is no longer among the GPU nodes. Press esc."))
        elif (wanted := (verdict, assessment.fleet.evidence.gaps)) != self._shown:
            self._shown = wanted
            self.in_background(lambda: timeline(*wanted), lambda found: self._draw(wanted, found), self.gputui.crash)

    def _draw(self, wanted: object, found: Timeline) -> None:
        if wanted is not self._shown:
            return
        self._timeline = found
        self.headline.show(
            text(f"{self.node}  ", "bold"), mark(found.state, changes.headline(found)), text("  times in UTC", "dim")
        )
        rows = [_row(entry, found, self.size.width >= WIDE) for entry in found.entries]
        entries = hanging(*rows) if rows else text("Nothing with a time on it was seen.")
        # The latest is what matters, unless someone has scrolled up.
        if self.body.is_vertical_scroll_end:
            self.call_after_refresh(self.action_scroll_body, "end")
        self.body.show(text(f"{changes.HORIZON}\n", "dim"), entries, gap_list(found.not_seen))
