"""What changed on a node, up to its fault and since. The shapes are those of `gputui timeline -o json`."""

from collections import defaultdict
from datetime import datetime

from msgspec import Struct
from msgspec.structs import replace

from gputui.diagnosis.findings import NodeState
from gputui.diagnosis.verdict import Verdict
from gputui.evidence.snapshot import Gap
from gputui.evidence.text import plain
from gputui.stack.happenings import happenings

_LONGEST_TEXT = 300


class Entry(Struct, frozen=True):
    time: datetime
    kind: str
    text: str
    source: str
    symptom: bool
    # With the like ones since the previous entry, which are left out.
    times: int = 1


class Timeline(Struct, frozen=True, kw_only=True):
    version: int = 1
    node: str
    state: NodeState
    taken: datetime
    # The earliest symptom that has a time. The fault may be older.
    first_sign: datetime | None
    entries: tuple[Entry, ...]
    not_seen: tuple[Gap, ...]


def _folded(entries: list[Entry], first_sign: datetime | None) -> list[Entry]:
    """Of what repeats, it keeps the last before the fault, the first symptom, and the last of all."""
    alike: dict[tuple[str, str, bool], list[int]] = defaultdict(list)
    for index, entry in enumerate(entries):
        alike[entry.kind, entry.text, entry.symptom].append(index)
    kept = {}
    for (_, _, symptom), indexes in alike.items():
        before = sum(first_sign is not None and entries[index].time <= first_sign for index in indexes)
        counts = sorted({before, len(indexes), int(symptom and entries[indexes[0]].time != first_sign)} - {0})
        if len(indexes) <= 3 and len({entries[index].time for index in indexes}) == len(indexes):
            counts = list(range(1, len(indexes) + 1))
        for previous, upto in zip([0, *counts], counts, strict=False):
            kept[indexes[upto - 1]] = replace(entries[indexes[upto - 1]], times=upto - previous)
    return [kept[index] for index in sorted(kept)]


def timeline(verdict: Verdict, gaps: tuple[Gap, ...] = ()) -> Timeline:
    view, broken = verdict.view, verdict.state == "broken"
    entries = [
        Entry(
            each.time,
            each.kind,
            plain(" ".join(each.text.split()))[:_LONGEST_TEXT],
            plain(each.source),
            broken and each.is_symptom,
        )
        for each in happenings(view)
        if each.time
    ]
    # Times are in whole seconds, and within one, a cause comes before its symptom.
    entries.sort(key=lambda entry: (entry.time, entry.symptom))
    first_sign = next((entry.time for entry in entries if entry.symptom), None)
    if missing := [name for name in ("journal", "kernel-log") if view.host.output(name) is None]:
        what = f"the host's {' and '.join(missing).replace('-', ' ')}"
        how = "For reloads, restarts and Xids, read the host as root: pass --via, or press o in the app."
        gaps += (Gap(what, "not read", how),)
    return Timeline(
        node=view.name,
        state=verdict.state,
        taken=view.now,
        first_sign=first_sign,
        entries=tuple(_folded(entries, first_sign)),
        not_seen=tuple(Gap(plain(gap.what), plain(gap.why), plain(gap.how)) for gap in gaps),
    )
