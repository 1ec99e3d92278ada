"""Faults of the GPUs themselves, from the kernel log, the plugin's log and NVML."""

import re
from datetime import datetime, timedelta

from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.hostlog import logged_at
from gputui.stack.node import NodeView
from gputui.stack.xids import CONTAINED_ERROR, KERNEL_XID, NOTABLE_XIDS, Fault, classify

_NVML_ERRORS = {
    "ERROR_GPU_IS_LOST": Fault.LOST,
    "ERROR_RESET_REQUIRED": Fault.NEEDS_RESET,
    "ERROR_TIMEOUT": Fault.NEEDS_RESET,
}
_PLUGIN_XID = re.compile(r"XidCriticalError: Xid=(\d{1,4})")
_OFF_THE_BUS = re.compile(r"fallen\s+off\s+the\s+bus|GPU is lost")
_RESET_REQUIRED = re.compile(r"NV_ERR_RESET_REQUIRED|GPU requires reset")
# What this module and the plugin's sessions look for, so that the digest of a long log keeps it.
TELLING_PATTERNS = (
    *(rf"Xid(?: \(\S+\): |=){xid}\b" for xid in NOTABLE_XIDS),
    *(each.pattern for each in (_OFF_THE_BUS, _RESET_REQUIRED)),
    *("XidCriticalError", "NVRM: loading NVIDIA", "^NVRM version: ", "Starting Plugins", "Registered device plugin"),
)
_RECENT = timedelta(hours=24)


def _still_counts(view: NodeView, when: datetime | None) -> bool:
    """An old Xid is history once the host shows every GPU answering and the node offers them all."""
    return when is None or view.now - when < _RECENT or bool(view.withheld) or not view.driver.working()


def _from_kernel(view: NodeView) -> list[tuple[Fault, Clue]]:
    log, source = (
        (view.loose.text, view.loose.source) if view.loose else (view.host.output("kernel-log") or "", "kernel log")
    )
    nvml, on_bus = view.host.nvml, view.driver.pci_gpus
    all_answer = bool(view.driver.working() and nvml and on_bus and len(nvml.gpus) >= len(on_bus))
    # Loading the driver again resets the GPUs.
    since_load = log[max(log.rfind("NVRM: loading NVIDIA"), 0) :]
    found: list[tuple[Fault, Clue]] = []
    for xid, line in {int(match[1]): match[0] for match in KERNEL_XID.finditer(since_load)}.items():
        fault = classify(xid, line)
        if fault is Fault.LOST:
            counts = not all_answer
        else:
            harmless = xid == CONTAINED_ERROR and view.offers_all_gpus
            counts = not harmless and _still_counts(view, logged_at(_whole_line(since_load, line)))
        found += [(fault, Clue(source, _whole_line(since_load, line)))] if fault and counts else []
    if not all_answer and not any(fault is Fault.LOST for fault, _ in found):
        found += [(Fault.LOST, Clue(source, line)) for line in lines_matching(_OFF_THE_BUS, log, 1)]
    if not view.driver.working():
        found += [(Fault.NEEDS_RESET, Clue(source, line)) for line in lines_matching(_RESET_REQUIRED, since_load, 1)]
    return found


def _whole_line(log: str, part: str) -> str:
    start = log.rfind(part)
    return log[max(log.rfind("\n", 0, start) + 1, start - 100) : start] + part.strip()


def _from_plugin(view: NodeView) -> list[tuple[Fault, Clue]]:
    """The whole log counts: when the kubelet restarts, the plugin forgets an Xid, but the GPU does not."""
    plugin = view.plugin
    if view.loose:
        source, text, session = view.loose.source, view.loose.text, ""
    elif plugin and plugin.log:
        source, session = str(LogKey.of(plugin.pod, plugin.container.name)), plugin.session
        # With the host in sight and the GPUs on offer, the kernel log and NVML know better.
        text = session if view.driver.working() and view.offers_all_gpus else plugin.log
    else:
        return []
    return [
        (classify(int(_PLUGIN_XID.findall(line)[0]), "") or Fault.OTHER, Clue(source, line))
        for line in lines_matching(_PLUGIN_XID, text, most=8)
    ] + [(Fault.LOST, Clue(source, line)) for line in lines_matching(_OFF_THE_BUS, session, 1)]


def _from_host(view: NodeView) -> list[tuple[Fault, Clue]]:
    found = []
    for gpu in view.host.nvml.gpus if view.host.nvml else ():
        source = f"NVML, GPU {gpu.index}"
        if gpu.error:
            found.append((_NVML_ERRORS.get(gpu.error, Fault.OTHER), Clue(source, gpu.error)))
        if gpu.remap_failed or gpu.remap_pending:
            found.append((Fault.MEMORY, Clue(source, f"row remap {'failed' if gpu.remap_failed else 'pending'}")))
    if smi := view.host.probes.get("nvidia-smi"):
        lost = lines_matching(_OFF_THE_BUS, f"{smi.stdout}\n{smi.stderr}", 1)
        found += [(Fault.LOST, Clue("nvidia-smi on the host", line)) for line in lost]
    rejections = (
        clue for pod in view.gpu_pods if pod.finished and not view.is_history(pod) for clue in view.failures(pod)
    )
    if not view.driver.working():
        found += [(Fault.LOST, clue) for clue in rejections if _OFF_THE_BUS.search(clue.text)][:1]
    return found


def gpu_faults(view: NodeView, kind: Fault | None = None) -> list[Clue]:
    if not (view.host_seen or view.logs or view.loose or any(pod.finished for pod in view.gpu_pods)):
        return []
    found = _from_kernel(view) + _from_plugin(view) + _from_host(view)
    return [clue for fault, clue in found if kind in (None, fault)]
