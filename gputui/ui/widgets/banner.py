"""The top line: the context, which is always in sight, and how fresh the data is."""

from rich.text import Text

from gputui.evidence.text import plain
from gputui.ui.link import Link
from gputui.ui.marks import mark, text
from gputui.ui.widgets.lines import Line


def _freshness(link: Link) -> Text:
    reading = link.reading
    if link.session and not link.live:
        evidence = reading.fleet.evidence if reading else None
        return text(f"recorded {evidence.taken:%m-%d %H:%M}" if evidence and evidence.objects else "recorded", "yellow")
    if link.failure:
        return mark("broken", "no cluster")
    if reading is None or reading.scanning:
        return mark("waiting", "scanning")
    if reading.stale_since:
        return mark("broken", f"STALE since {reading.stale_since:%H:%M:%S}")
    if link.is_refreshing:
        return mark("waiting", "refreshing")
    listed = reading.fleet.evidence.listed
    if not listed:
        return mark("broken", "no cluster")
    return text("● live", "green") if {"Node", "Pod"} <= listed else mark("warning", "partial")


def _totals(link: Link) -> list[str]:
    if link.latest is None:
        return []
    # Before the scan has ended, no findings is not good news.
    return [each for each in link.latest.totals if not (each == "0 findings" and link.latest.reading.scanning)]


class Banner(Line):
    def follow(self, link: Link) -> None:
        session, freshness = link.session, _freshness(link)
        read_only = text("read-only " if session and session.read_only else "", "yellow")
        room = max(self.app.size.width - len(freshness) - len(read_only) - len(" gputui    "), 8)
        context = plain(link.context)
        if len(context) > room:  # A cloud's contexts begin alike, and end with the cluster's name.
            context = f"{context[: room // 2]}…{context[1 - room // 2 :]}"
        where = text(" DEMO ", "bold reverse yellow") if session and session.demo else text(context, "bold cyan")
        totals = text(" " + " · ".join(_totals(link)))
        self.show(text("gputui ", "bold blue"), where, text(" " * bool(where)), read_only, totals, right=freshness)
