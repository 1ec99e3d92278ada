"""How one node differs from another. The shapes are those of `gputui compare -o json`."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from gputui.diagnosis.findings import NodeState
from gputui.diagnosis.verdict import Verdict
from gputui.evidence.snapshot import Gap
from gputui.evidence.text import plain, some
from gputui.stack import traits
from gputui.stack.node import NodeView
from gputui.stack.traits import ABSENT, Traits

_SAME_KIND = ("nvidia.com/gpu.product", "cloud.google.com/gke-accelerator", "node.kubernetes.io/instance-type")


class Row(Struct, frozen=True):
    # A heading, or the path of a file.
    group: str
    name: str
    state: Literal["differs", "same", "unknown"]
    node: str | None
    peer: str | None


class Comparison(Struct, frozen=True, kw_only=True):
    version: int = 1
    node: str
    node_state: NodeState
    peer: str
    peer_state: NodeState
    rows: tuple[Row, ...]
    not_seen: tuple[Gap, ...]


def peers(view: NodeView, verdicts: dict[str, Verdict]) -> list[Verdict]:
    """The other GPU nodes: healthy ones first, and among those the most alike."""

    def likeness(other: Verdict) -> tuple[int, ...]:
        labels = other.view.labels
        kind = (labels.get(name) == view.labels[name] for name in _SAME_KIND if name in view.labels)
        return other.state == "healthy", *kind, other.view.host_seen, len(labels.items() & view.labels.items())

    others = (each for name, each in verdicts.items() if name not in ("", view.name) and not each.view.is_bystander)
    return sorted(others, key=likeness, reverse=True)


def _row(group: str, name: str, node: str | None, peer: str | None) -> Row:
    """Two unknowns are not equal."""
    shown = (node and plain(node), peer and plain(peer))
    if node is None or peer is None:
        return Row(plain(group), plain(name), "unknown", *shown)
    return Row(plain(group), plain(name), "same" if node == peer else "differs", *shown)


def _rows(group: str, sides: list[Traits], complete: list[bool]) -> Iterator[Row]:
    """What is missing from a side is absent only if all of that side was seen."""
    for name in sides[0] | sides[1]:
        values = (side.get(name, ABSENT if seen else None) for side, seen in zip(sides, complete, strict=True))
        yield _row(group, name, *values)


def _file_rows(path: str, views: tuple[NodeView, NodeView]) -> list[Row]:
    ours, theirs = texts = [view.host.text(path) for view in views]
    if ours is None or theirs is None:
        exist = [view.host.exists(path) for view in views]
        words = [ABSENT if there is False else None if there is None else "present" for there in exist]
        return [
            _row(path, "contents", *(None if t is None else "read" for t in texts))
            if all(exist)
            else _row(path, "file", *words)
        ]
    summaries = [traits.cdi_summary(path, text) for text in (ours, theirs)]
    sides = [summary or traits.settings(path, text) for summary, text in zip(summaries, (ours, theirs), strict=True)]
    if sides[0] is None or sides[1] is None:
        rows = [_row(path, "syntax", *("not understood" if side is None else "valid" for side in sides))]
    else:
        rows = list(_rows(path, [sides[0], sides[1]], [True, True])) or [_row(path, "file", "present", "present")]
    if ours != theirs and not all(summaries) and all(row.state == "same" for row in rows):
        rows.append(Row(plain(path), "comments, layout or withheld settings", "differs", "(not shown)", "(not shown)"))
    return rows


def compare(node: Verdict, peer: Verdict, gaps: tuple[Gap, ...] = ()) -> Comparison:
    views = (node.view, peer.view)
    pods_seen, in_cluster = [view.pods_seen for view in views], [view.in_cluster for view in views]
    rows = [
        *_rows("versions", [traits.versions(view) for view in views], pods_seen),
        *_rows("node", [traits.node(view) for view in views], in_cluster),
        # Where there is no plugin, its settings are not absent but moot.
        *(_rows("plugin", [traits.plugin(v) for v in views], pods_seen) if all(v.plugin for v in views) else ()),
        *_rows("host", [traits.host(view) for view in views], [False, False]),
    ]
    for path in sorted({path for view in views for path in traits.config_paths(view)}):
        rows += _file_rows(path, views)
    rows += _rows("labels", [traits.labels(view) for view in views], in_cluster)
    if unseen := [view.name for view in views if not view.host.looked_at]:
        how = "To compare files and services, pass --via, or press o in the app."
        gaps += (Gap(f"host {some(unseen)}", "it was not read", how),)
    return Comparison(
        node=node.view.name,
        node_state=node.state,
        peer=peer.view.name,
        peer_state=peer.state,
        rows=tuple(rows),
        not_seen=tuple(Gap(plain(gap.what), plain(gap.why), plain(gap.how)) for gap in gaps),
    )
