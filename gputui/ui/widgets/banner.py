"""The top line: the context, which is always in sight, and how fresh the data is."""

from rich.table import Table
from rich.text import Text
from textual.widgets import Static

from gputui.repair.assessment import Assessment
from gputui.reports.diagnosis import totals
from gputui.sources.monitor import Reading
from gputui.ui.marks import mark, text
from gputui.viewing import Recording, Viewer


def _freshness(reading: Reading | None) -> Text:
    if reading is None or reading.scanning:
        return mark("waiting", "scanning")
    if reading.stale_since:
        return mark("broken", f"STALE since {reading.stale_since:%H:%M:%S}")
    listed = reading.fleet.evidence.listed
    if not listed:
        return mark("broken", "no cluster")
    return text("● live", "green") if {"Node", "Pod"} <= listed else mark("warning", "partial")


def _recorded(reading: Reading | None) -> Text:
    evidence = reading.fleet.evidence if reading else None
    return text(f"recorded {evidence.taken:%m-%d %H:%M}" if evidence and evidence.objects else "recorded", "yellow")


class Banner(Static):
    def show(self, session: Viewer | None, assessment: Assessment | None, reading: Reading | None) -> None:
        where = Text("gputui ", "bold")
        if session and session.demo:
            where.append(" DEMO ", "bold black on yellow").append(" ")
        elif session:
            where.append_text(text(f"{session.context} ".lstrip(), "bold cyan"))
        if session and session.read_only:
            where.append("read-only ", "yellow")
        # Too long for the line, the totals give way before the context does.
        where.append_text(text(" " + " · ".join(totals(assessment)) if assessment else "", "not bold"))
        line = Table.grid(expand=True, padding=(0, 1))
        line.add_column(ratio=1, no_wrap=True, overflow="ellipsis")
        line.add_column(no_wrap=True)
        line.add_row(where, _recorded(reading) if isinstance(session, Recording) else _freshness(reading))
        self.update(line)
