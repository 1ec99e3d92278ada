"""How one node is drawn."""

import re

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from gputui.diagnosis.verdict import Verdict
from gputui.reports.gpus import remarks
from gputui.stack.chain import LINKS, State, validator_stages
from gputui.stack.node import NodeView
from gputui.stack.pods import gpu_requests, short_status
from gputui.stack.usage import Usage
from gputui.ui.marks import mark, text
from gputui.ui.widgets import gpu_rows
from gputui.ui.widgets.table import Row

SHOWN_LINKS = ("driver", "runtime", "toolkit", "plugin", "validator")
POD_HEADINGS = ("POD", "ROLE", "STATUS", "RESTARTS")
_NODE_HEADINGS = ("NODE", "STATE", "MODEL", "GPUS", "USED")
NARROW_HEADINGS = (*_NODE_HEADINGS, "DRV", "RUN", "TOOL", "PLUG", "VALID")
WIDE_HEADINGS = (*_NODE_HEADINGS, *(name.upper() for name in SHOWN_LINKS), "CAUSE")


def _model(view: NodeView, wide: bool) -> str:
    read = next((gpu.name for gpu in view.host.nvml.gpus if gpu.name), "") if view.host.nvml else ""
    label = view.labels.get("nvidia.com/gpu.product") or view.labels.get("cloud.google.com/gke-accelerator", "")
    words = [w for w in re.split(r"[ -]", label or read) if w.lower() not in ("", "nvidia", "tesla", "geforce")]
    return " ".join(words if wide else words[: 2 if words[:1] == ["RTX"] else 1]) or "?"


def node_row(verdict: Verdict, wide: bool) -> Row:
    view = verdict.view
    offered = f"{sum(view.allocatable.values())}/{sum(view.capacity.values())}" if view.in_cluster else "?"
    cause = next((finding.cause for finding in verdict.findings), "")
    cordoned = ", cordoned" if view.node.spec.unschedulable else ""
    return (
        text(view.name),
        mark(verdict.state, "cordoned" if cordoned and verdict.state == "healthy" else verdict.state + cordoned * wide),
        text(_model(view, wide)),
        text(offered, "" if view.offers_all_gpus else "bold red"),
        text(str(sum(view.used.values())) if view.pods_seen else "?"),
        *(mark(verdict.chain[name].state.value) for name in SHOWN_LINKS),
        *([text(cause)] if wide else []),
    )


def _grid(*headings: str) -> Table:
    table = Table(box=None, padding=(0, 1), pad_edge=False, header_style="bold dim", show_header=any(headings))
    for heading in headings:
        table.add_column(heading, no_wrap=True)
    return table


def _marked_lines(rows: list[tuple[str, str, Text]]) -> RenderableType:
    width = max(len(name) for _, name, _ in rows)
    lines = [Text.assemble(mark(state), " ", text(name.ljust(width + 2)), detail) for state, name, detail in rows]
    for line in lines:
        line.no_wrap, line.overflow = True, "ellipsis"
    return Group(*lines)


def stack(verdict: Verdict) -> RenderableType:
    first = next((name for name in LINKS if verdict.chain[name].state is State.BROKEN), None)
    return _marked_lines(
        [
            (
                link.state.value,
                name,
                text(f"◀ {link.detail}", "bold red") if name == first else text(link.detail, "dim"),
            )
            for name, link in verdict.chain.items()
        ]
    )


def resources(view: NodeView) -> RenderableType:
    if not view.capacity:
        return text(
            "The node advertises no GPUs." if view.in_cluster else "Not seen: there is no Node object.", "yellow"
        )
    table = _grid("", "CAPACITY", "ALLOC", "USED")
    for name, total in view.capacity.items():
        offered = text(str(view.allocatable.get(name, 0)), "bold red" if name in view.withheld else "")
        used = str(view.used[name]) if view.pods_seen else "?"
        table.add_row(text(name.removeprefix("nvidia.com/")), str(total), offered, used)
    return table


def validator(view: NodeView) -> RenderableType:
    stages = validator_stages(view)
    if not stages:
        return text("No validator pod runs here." if view.pods_seen else "Pods were not seen.", "dim")
    rows = [
        (link.state.value, name.removesuffix("-validation"), text(link.detail, "dim")) for name, link in stages.items()
    ]
    return _marked_lines(rows)


def gpus(usage: Usage, width: int) -> RenderableType:
    if usage.unread:
        return gpu_rows.unread(usage.unread)
    headings = gpu_rows.device_headings(width)
    table = _grid(*headings)
    for device in usage.devices:
        table.add_row(*gpu_rows.device_row(device, usage, headings))
    return Group(table, *(mark("warning", each) for each in remarks(usage)))


def pod_rows(view: NodeView) -> dict[str, Row]:
    roles = [(pod, role.value) for role, pods in view.stack_pods.items() for pod in pods]
    roles += [(pod, f"{sum(gpu_requests(pod).values())} GPU") for pod in view.gpu_pods if not view.is_history(pod)]
    rows: dict[str, Row] = {}
    for pod, role in roles:
        state = "broken" if view.failures(pod) else "ok" if pod.ready or pod.finished else "waiting"
        name = text(pod.full_name if role.endswith("GPU") else pod.name)
        restarts = str(sum(status.restart_count for status in pod.statuses))
        rows[pod.full_name] = (name, text(role), mark(state, short_status(pod)), text(restarts))
    return rows
