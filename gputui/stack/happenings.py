"""Everything with a time on it that happened to one node."""

import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from gputui.evidence.objects import Object, Pod
from gputui.evidence.snapshot import LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.chain import GPU_TROUBLE, troubled_workloads
from gputui.stack.device_access import RELOAD
from gputui.stack.hostlog import container_logged_at, logged_at
from gputui.stack.node import NodeView
from gputui.stack.operator import DEPLOY, MIG_CONFIG, UPGRADE_LABEL
from gputui.stack.plugin import IDLE, WITHDRAWN
from gputui.stack.pods import failure
from gputui.stack.roles import Role, main_container
from gputui.stack.xid_log import logged_xids


class Happening(NamedTuple):
    time: datetime | None
    kind: str
    text: str
    source: str
    # It belongs to something that is wrong now.
    is_symptom: bool = False


_EVENT_KINDS = {
    "Rebooted": "reboot",
    "NodeNotSchedulable": "cordon",
    "NodeSchedulable": "cordon",
    "GPUDriverUpgrade": "driver",
    "GputuiRepair": "repair",
    "GputuiRollback": "repair",
}
# The kubelet says these at every start.
_ROUTINE = re.compile(r"NodeHas(?:Sufficient|No)|NodeAllocatableEnforced|InvalidDiskCapacity|RegisteredNode|CgroupV1")
_UNITS = {
    "kubelet": re.compile(r"kubelet|kubelite|\b(?:k3s|rke2|k0s)|Lightweight Kubernetes|Rancher Kubernetes"),
    "engine": re.compile(r"containerd|CRI-O|crio\.service|Docker App|docker\.service"),
    "service": re.compile(r"(?i)nvidia"),
    "packages": re.compile(r"apt-daily-upgrade|Daily apt upgrade|dnf-automatic|dnf automatic"),
}
_SYSTEMD = re.compile(r"systemd\[1\]: ((?:Started|Stopped|Finished|Failed to start) .*|\S+: Main process exited.*)")
_NOT_SERVICES = re.compile(r"\.(?:scope|slice|mount|timer|socket)\b|libcontainer")
_KERNEL = re.compile(r"(Linux version \S+)|NVRM: loading NVIDIA.*?\s(\d{3}\.[\d.]+)")
_KUBELET_SOCKET = re.compile(r"kubelet\.sock created, restarting")
_MIG_SAID = re.compile(r'msg="((?:Updating|Successfully updated) to MIG config[^"]*|Error[^"]*)"')
_LOG_PREFIX = re.compile(r"^[IWEF]\d{4} [^\]]{0,80}\] |^\d{4}/\d\d/\d\d \S+ ")
_MOST_LINES = 200


def _node(view: NodeView) -> Iterator[Happening]:
    node, source = view.node, "node"
    yield Happening(node.metadata.creation_timestamp, "node", "Joined the cluster", source)
    for each in node.status.conditions:
        if each.type == "Ready" or each.status == "True":
            down = each.type == "Ready" and each.status != "True"
            text = f"{each.type} became {each.status}" + (f": {each.message or each.reason}" if down else "")
            yield Happening(each.last_transition_time, "node", text, source, down)
    for taint in node.spec.taints:
        yield Happening(taint.time_added, "node", f"Tainted with {taint}", source)
    # The note of a repair outlasts its event.
    note = node.metadata.annotations.get("gputui/last-repair", "")
    if (when := re.search(r", at (\S+)Z ", note)) and all(event.message != note for event in view.events):
        yield Happening(logged_at(f"{when[1]}+00:00"), "repair", note, source)


def _labels(view: NodeView) -> Iterator[Happening]:
    """The API server keeps one time for each writer, so a label may be older than its writer's last change."""
    for writer in view.node.metadata.managed_fields:
        owned = {name[2:]: view.labels.get(name[2:], "") for name in writer.fields_v1.metadata.labels}
        kinds = {
            "MIG": [name for name in owned if name.startswith(MIG_CONFIG)],
            "driver": [name for name in owned if name == UPGRADE_LABEL],
            "labels": [
                n for n in owned if n.endswith("device-plugin.config") or (n.startswith(DEPLOY) and owned[n] != "true")
            ],
        }
        for kind, names in kinds.items():
            if names:
                text = f"Last change by {writer.manager}, which set {', '.join(f'{n}={owned[n]}' for n in names)}"
                yield Happening(writer.time, kind, text, "field managers")


def _events(view: NodeView) -> Iterator[Happening]:
    for event in view.events:
        if event.involved_object.kind == "Node" and not _ROUTINE.match(event.reason):
            kind = "kubelet" if event.message.startswith("Starting kubelet") else _EVENT_KINDS.get(event.reason, "node")
            for time in {event.first_seen, event.last_seen}:
                yield Happening(time, kind, event.message.strip() or event.reason, "event")


def _edits(item: Object) -> Iterator[Happening]:
    name = f"{type(item).__name__} {item.full_name}"
    yield Happening(item.metadata.creation_timestamp, "rollout", f"{name} was created", type(item).__name__)
    for writer in item.metadata.managed_fields:
        if (
            writer.fields_v1.spec is not None
            and item.metadata.generation > 1
            and writer.time != item.metadata.creation_timestamp
        ):
            yield Happening(writer.time, "rollout", f"{name} was changed by {writer.manager}", "field managers")


def _failures(view: NodeView, pod: Pod, role: Role | None = None) -> Iterator[Happening]:
    who = f"The {role.value}" if role else pod.full_name

    def quoted(message: str) -> str:
        """A workload may print anything, so only what it says of GPUs is kept."""
        return " ".join(message.split("\n")[:1] if role else lines_matching(GPU_TROUBLE, message, 1))

    for status in pod.statuses:
        what = who if status.name == main_container(pod.spec).name else f"{who}'s {status.name}"
        source, why = "pod status", failure(status, view.now)
        if (ended := status.state.terminated or status.last_state.terminated) and (why or ended.exit_code):
            how = quoted(ended.message) or f"{ended.reason}, exit status {ended.exit_code}"
            yield Happening(ended.finished_at, "pod", f"{what} ended: {how}", source, bool(why))
        if status.restart_count and status.state.running:
            yield Happening(status.state.running.started_at, "pod", f"{what} started again", source)
    current = bool(view.complaints(pod))
    for event in view.events:
        about = event.involved_object
        named = (about.namespace, about.name) == (pod.metadata.namespace, pod.name)
        if (
            named
            and about.uid in ("", pod.metadata.uid)
            and event.type == "Warning"
            and event.reason != "FailedScheduling"
        ):
            text = f"{who}: {quoted(event.message) or event.reason}"
            yield Happening(event.first_seen, "pod", text, "event", current)


def _rollouts(view: NodeView) -> Iterator[Happening]:
    pods = [(role, pod) for role, pods in view.stack_pods.items() for pod in pods]
    # A plugin that has no pod here may have lost it by that very change.
    absent = () if view.plugin else view.shared.daemonsets.get(Role.PLUGIN, ())
    owners: list[Object | None] = [view.shared.policy, *(view.daemonset_of(pod) for _, pod in pods), *absent]
    for owner in {each.full_name: each for each in owners if each}.values():
        yield from _edits(owner)
    for role, pod in pods:
        text = f"New {role.value} pod, with {main_container(pod.spec).image.rpartition('/')[2]}"
        yield Happening(pod.metadata.creation_timestamp, "rollout", text, "pod")
        yield from _failures(view, pod, role)


def _workloads(view: NodeView) -> Iterator[Happening]:
    troubled = troubled_workloads(view)
    for pod in (each for each in view.gpu_pods if each.full_name in troubled):
        yield from _failures(view, pod)


def _stack_logs(view: NodeView) -> Iterator[Happening]:
    if (plugin := view.plugin) and plugin.log:
        source = "plugin log"
        for line in lines_matching(_KUBELET_SOCKET, plugin.log, _MOST_LINES):
            yield Happening(
                container_logged_at(line, view.now), "kubelet", "The plugin saw the kubelet restart", source
            )
        for pattern in (WITHDRAWN, IDLE):
            for line in lines_matching(pattern, plugin.log, _MOST_LINES):
                text = re.sub(r"\b(?:GPU|MIG)-[0-9a-f-]{36}", "GPU-…", _LOG_PREFIX.sub("", line))
                yield Happening(container_logged_at(line, view.now), "plugin", text, source, line in plugin.session)
    for pod in view.stack_pods.get(Role.MIG_MANAGER, []):
        key = LogKey.of(pod, main_container(pod.spec).name)
        for line in lines_matching(_MIG_SAID, view.logs.get(key, ""), _MOST_LINES):
            yield Happening(container_logged_at(line, view.now), "MIG", _MIG_SAID.findall(line)[0], "MIG manager log")


def _host(view: NodeView) -> Iterator[Happening]:
    for line in (view.host.output("journal") or "").splitlines():
        if RELOAD.search(line):
            yield Happening(logged_at(line), "systemd", "systemd reloaded its units", "journal")
        elif (said := _SYSTEMD.search(line)) and not _NOT_SERVICES.search(line):
            for kind in [kind for kind, unit in _UNITS.items() if unit.search(said[1])][:1]:
                yield Happening(logged_at(line), kind, said[1].rstrip("."), "journal")
    for line in lines_matching(_KERNEL, view.host.output("kernel-log") or "", _MOST_LINES):
        kernel, driver = _KERNEL.findall(line)[0]
        kind, text = ("reboot", f"Booted {kernel}") if kernel else ("driver", f"Driver {driver} was loaded")
        yield Happening(logged_at(line), kind, text, "kernel log")
    for path, time in view.host.modified.items():
        yield Happening(time, "file", f"{path} was written", "host files")


def _xids(view: NodeView) -> Iterator[Happening]:
    for xid in logged_xids(view):
        for time in {xid.first, xid.last}:
            # The first may be from before a reset.
            yield Happening(time, "GPU", f"Xid {xid.code} on {xid.gpu}", xid.source, xid.current and time == xid.last)


def happenings(view: NodeView) -> Iterator[Happening]:
    for source in (_node, _labels, _events, _host, _rollouts, _workloads, _xids, _stack_logs):
        yield from source(view)
