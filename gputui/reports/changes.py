"""A comparison and a timeline as words."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from gputui.diagnosis.comparison import Comparison, Row
from gputui.diagnosis.timeline import Entry, Timeline
from gputui.evidence.text import count, some
from gputui.reports.gpus import gap_lines
from gputui.reports.layout import wrapped
from gputui.reports.units import moment, span

SIGNS = {"differs": "≠", "same": "=", "unknown": "?"}
HORIZON = "The cluster forgets events after about an hour, and the host's logs begin at its last boot."


def tally(comparison: Comparison) -> str:
    states = Counter(row.state for row in comparison.rows)
    return f"{states['differs']} different, {states['same']} equal, {states['unknown']} not known"


def values(row: Row) -> tuple[str, str]:
    """Images of one repository are told by their tags."""
    sides = [("not seen" if value is None else value or '""') for value in (row.node, row.peer)]
    if row.group == "versions" and row.name.endswith(" pod"):
        repositories = {side.rpartition(":")[0] for side in sides if ":" in side}
        sides = (
            [side.rpartition(":")[2] for side in sides]
            if len(repositories) == 1 and "," not in "".join(sides)
            else sides
        )
    return sides[0], sides[1]


def sections(comparison: Comparison, everything: bool) -> Iterator[tuple[str, list[Row]]]:
    """Versions always show, because that they are equal is news too."""
    shown = (row for row in comparison.rows if everything or row.state == "differs" or row.group == "versions")
    return (
        (group if group[0] == "/" else group.title(), list(rows))
        for group, rows in groupby(shown, lambda row: row.group)
    )


def short_name(row: Row) -> str:
    """containerd's keys all begin with its plugin's long name."""
    return re.sub(r"^plugins\.io\.containerd\.(?:grpc\.v1\.cri|cri\.v1\.runtime)\.(?:containerd\.)?", "…", row.name)


def uncompared(comparison: Comparison) -> str | None:
    groups = list(
        dict.fromkeys(row.group for row in comparison.rows if row.state == "unknown" and row.group != "versions")
    )
    return f"Not compared, or not fully: {some(groups, 6)}." if groups else None


def comparison_text(comparison: Comparison, everything: bool) -> str:
    node, peer = comparison.node, comparison.peer
    lines = [f"{node} ({comparison.node_state}) beside {peer} ({comparison.peer_state}): {tally(comparison)}."]
    for title, rows in sections(comparison, everything):
        cells = [("", node, peer), *((f"{SIGNS[row.state]} {short_name(row)}", *values(row)) for row in rows)]
        first, second = (max(len(each[column]) for each in cells) for column in (0, 1))
        if first + second + max(len(each[2]) for each in cells) <= 94:
            table = [f"  {name:<{first}}  {ours:<{second}}  {theirs}" for name, ours, theirs in cells]
        else:
            table = [f"  {name}\n      {node}: {ours}\n      {peer}: {theirs}" for name, ours, theirs in cells[1:]]
        lines += [f"\n{title}", *table]
    if not everything and (rest := uncompared(comparison)):
        lines.append("\n" + wrapped(rest))
    return "\n".join(lines + gap_lines(comparison.not_seen))


def headline(timeline: Timeline) -> str:
    if timeline.first_sign:
        return f"first sign of the fault {span(max((timeline.taken - timeline.first_sign).total_seconds(), 0))} ago"
    return "nothing tells when the fault began" if timeline.state == "broken" else timeline.state


def offset(entry: Entry, timeline: Timeline) -> str:
    """From the first sign of the fault, or else from now."""
    seconds = (entry.time - (timeline.first_sign or timeline.taken)).total_seconds()
    return f"{'-' if seconds < 0 else '+' if seconds else ''}{span(abs(seconds))}"


def entry_text(entry: Entry) -> str:
    return entry.text + (f" ({count(entry.times, 'time')})" if entry.times > 1 else "")


def timeline_text(timeline: Timeline) -> str:
    lines = [f"{timeline.node}: {headline(timeline)}. Times are in UTC, and ✖ marks a symptom.\n"]
    for entry in timeline.entries:
        start = f"{moment(entry.time)} {offset(entry, timeline):>8} {'✖' if entry.symptom else ' '} {entry.kind:<9}"
        lines.append(wrapped(entry_text(entry), start))
    lines += [] if timeline.entries else ["Nothing with a time on it was seen."]
    return "\n".join([*lines, "", wrapped(HORIZON), *gap_lines(timeline.not_seen)])
