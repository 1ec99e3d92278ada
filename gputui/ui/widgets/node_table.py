"""The fleet's nodes, worst first."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, ClassVar

from rich.text import Text

from gputui.ui.grids import WIDE, Row
from gputui.ui.marks import mark, text
from gputui.ui.widgets.table import LiveTable, Orders

if TYPE_CHECKING:
    from gputui.diagnosis.verdict import Verdict
    from gputui.stack.node import NodeView

_WORST_FIRST = {state: rank for rank, state in enumerate(("broken", "in-progress", "unknown", "healthy"))}
_LINKS = {"driver": "DRV", "runtime": "RUN", "toolkit": "TOOL", "plugin": "PLUG", "validator": "VALID"}
_FIRST = ("NODE", "STATE", "MODEL", "GPUS", "USED")
_NARROW, _WIDE = (*_FIRST, *_LINKS.values()), (*_FIRST, *map(str.upper, _LINKS), "CAUSE")


@lru_cache(64)
def _short_model(name: str, wide: bool) -> str:
    words = [word for word in re.split(r"[ -]", name) if word.lower() not in ("", "nvidia", "tesla", "geforce")]
    return " ".join(words if wide else words[: 2 if words[:1] == ["RTX"] else 1]) or "?"


def _model(view: NodeView, wide: bool = True) -> str:
    label = view.labels.get("nvidia.com/gpu.product") or view.labels.get("cloud.google.com/gke-accelerator")
    read = view.host.nvml.gpus if view.host.nvml else ()
    return _short_model(label or next((gpu.name for gpu in read if gpu.name), ""), wide)


class NodeTable(LiveTable["Verdict"]):
    ORDERS: ClassVar[Orders] = {
        "NODE": lambda verdict: verdict.view.name,
        "MODEL": lambda verdict: _model(verdict.view),
        "GPUS": lambda verdict: sum(verdict.view.allocatable.values()),
        "USED": lambda verdict: sum(verdict.view.used.values()),
    }

    def __init__(self) -> None:
        super().__init__("Nodes", id="nodes")
        self._scanning = False
        self._marked: frozenset[str] = frozenset()

    def show(self, verdicts: dict[str, Verdict], marked: frozenset[str], scanning: bool) -> None:
        if (marked, scanning) != (self._marked, self._scanning):
            self._marked, self._scanning = marked, scanning
            self.rebuild()
        names = sorted(filter(None, verdicts), key=lambda name: _WORST_FIRST[verdicts[name].state])
        self.sync({name: verdicts[name] for name in names})

    def headings(self, width: int) -> tuple[str, ...]:
        return _WIDE if width >= WIDE else _NARROW

    def words(self, item: Verdict) -> str:
        view, causes = item.view, [finding.cause for finding in item.findings]
        return " ".join([view.name, item.state, _model(view), "cordoned" * view.node.spec.unschedulable, *causes])

    def _awaits_pods(self, verdict: Verdict) -> bool:
        return self._scanning and not verdict.view.pods_seen

    def _state(self, verdict: Verdict, wide: bool) -> Text:
        if self._awaits_pods(verdict) and verdict.state != "broken":
            return mark("waiting", "scanning")
        if not verdict.view.node.spec.unschedulable:
            return mark(verdict.state, verdict.state)
        return mark(verdict.state, "cordoned" if verdict.state == "healthy" else verdict.state + ", cordoned" * wide)

    def cells(self, item: Verdict, headings: tuple[str, ...]) -> Row:
        view, wide = item.view, headings is _WIDE
        offered = f"{sum(view.allocatable.values())}/{view.gpu_total}" if view.in_cluster else "?"
        return (
            text(f"● {view.name}", "bold cyan") if view.name in self._marked else text(view.name),
            self._state(item, wide),
            text(_model(view, wide)),
            text(offered, "" if view.offers_all_gpus else "bold red"),
            text(str(sum(view.used.values())) if view.pods_seen else "?"),
            *(mark("waiting" if self._awaits_pods(item) else item.chain[name].state.value) for name in _LINKS),
            *([text(next((finding.cause for finding in item.findings), ""))] if wide else []),
        )
