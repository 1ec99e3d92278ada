"""The bodies of text in which signatures are searched. Those of pods describe the present only."""

import re
from collections.abc import Callable

from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Clue, LogKey
from gputui.stack.disk_logs import PATTERNS, disk_log
from gputui.stack.node import NodeView, remembered
from gputui.stack.operator import MIG_LABEL
from gputui.stack.placement import absent_daemonsets, unmet_selectors
from gputui.stack.plugin import REGISTERED, last_session
from gputui.stack.roles import Role

Text = Callable[[NodeView], list[Clue]]
INSTALLER_LOG = "/var/log/nvidia-installer.log"
_PROBE_FAILED = re.compile(r"Startup probe failed: (?:NVIDIA-SMI has failed[^.\n]{0,80}|No devices were found)")
_DRIVER_ROW = re.compile(r"\bnvidia-(?:gpu-)?driver-\S{1,80}\s+(\d+)/(\d+)\s")


@remembered
def _unwell(view: NodeView) -> list[tuple[Role, Pod]]:
    pods = ((role, p) for role, pods in view.stack_pods.items() for p in pods if not p.metadata.deletion_timestamp)
    return [(role, p) for role, p in pods if view.failures(p) or not (p.ready or p.status.phase == "Succeeded")]


def _of_unwell(*roles: Role) -> Text:
    def text(view: NodeView) -> list[Clue]:
        return [clue for role, pod in _unwell(view) if role in roles for clue in view.said_by(pod)]

    return text


def _plugin(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if plugin is None or view.is_bystander:
        return []
    log = Clue(str(LogKey.of(plugin.pod, plugin.container.name)), plugin.session)
    sidecars = [key for key in view.current_logs(plugin.pod) if key.container != plugin.container.name]
    others = [Clue(str(key), view.logs[key]) for key in sidecars if key in view.logs and not plugin.pod.ready]
    return [log, *view.complaints(plugin.pod), *others]


def _mig(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.MIG_MANAGER)
    return view.said_by(pod) if pod and view.labels.get(MIG_LABEL) not in (None, "success") else []


def _controllers(view: NodeView) -> list[Clue]:
    if not view.shared.refusals:
        return []
    absent = (each for role in Role for each in absent_daemonsets(view, role))
    wanted = {each.full_name for each in absent if not unmet_selectors(each.spec.template.spec, view.node)}
    return [
        Clue(f"event on DaemonSet {name}", event.message)
        for event in view.shared.refusals
        if (name := f"{event.involved_object.namespace}/{event.involved_object.name}") in wanted
    ]


def _probes(**sources: str) -> Text:
    def text(view: NodeView) -> list[Clue]:
        ran = ((source, view.host.probes.get(name.replace("_", "-"))) for name, source in sources.items())
        return [Clue(source, f"{probe.stdout}\n{probe.stderr}") for source, probe in ran if probe]

    return text


_TEXTS: dict[str, Text] = {
    "driver": _of_unwell(Role.DRIVER),
    "toolkit": _of_unwell(Role.TOOLKIT),
    "plugin": _plugin,
    "validator": _of_unwell(Role.VALIDATOR, Role.VALIDATION_JOB),
    "mig": _mig,
    "operands": _of_unwell(*(role for role in Role if role is not Role.DRIVER)),
    "workloads": lambda view: [c for pod in view.gpu_pods if not view.is_history(pod) for c in view.said_by(pod)],
    "containers": lambda view: view.all_pods_complaints,
    "controllers": _controllers,
    "kernel": _probes(kernel_log="kernel log"),
    "journal": _probes(journal="journal"),
    "nvidia-smi": _probes(nvidia_smi="nvidia-smi on the host", nvidia_smi_query="nvidia-smi -q"),
    "installer": lambda view: [Clue(INSTALLER_LOG, text)] if (text := view.host.text(INSTALLER_LOG)) else [],
    # For signatures that mean something only when nothing else is known.
    "pasted": lambda view: [],
}
TEXTS = tuple(_TEXTS)


@remembered
def _pasted(view: NodeView) -> str:
    """A driver pod fails its probe until it has built the driver, and the event outlasts that."""
    text = view.loose.text if view.loose else ""
    rows = _DRIVER_ROW.findall(text) if "Startup probe failed" in text else []
    return _PROBE_FAILED.sub("", text) if rows and all(ready == total for ready, total in rows) else text


def text_of(view: NodeView, name: str) -> list[Clue]:
    if view.loose and not view.pods:
        text = _pasted(view)
        if name == "plugin" and REGISTERED.search(session := last_session(text)):
            text = session
        return [Clue(view.loose.source, text)]
    found = _TEXTS[name](view)
    if view.loose and name in ("kernel", "journal", "nvidia-smi"):
        found.append(view.loose)
    if name in PATTERNS and not view.pods:
        logs = disk_log(view.host, name)
        found += [Clue(each.source, last_session(each.text)) for each in logs]
    return found
