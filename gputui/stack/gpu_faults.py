"""Faults of the GPUs themselves, from the kernel log, the plugin's log and NVML."""

import re
from datetime import datetime, timedelta
from enum import Enum

from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.hostlog import logged_at
from gputui.stack.node import NodeView


class Fault(Enum):
    LOST = "lost"
    MEMORY = "memory"
    NEEDS_RESET = "needs reset"
    OTHER = "other"


_XIDS = {
    79: Fault.LOST,
    **dict.fromkeys((48, 64, 94, 95, 140), Fault.MEMORY),
    **dict.fromkeys((62, 74, 119, 120, 143), Fault.NEEDS_RESET),
}
# A contained error stops only the program that hit it, unless the plugin has withdrawn the GPU.
_CONTAINED_XID = 94
_NVML_ERRORS = {
    "ERROR_GPU_IS_LOST": Fault.LOST,
    "ERROR_RESET_REQUIRED": Fault.NEEDS_RESET,
    "ERROR_TIMEOUT": Fault.NEEDS_RESET,
}
_KERNEL_XID = re.compile(r"NVRM: Xid \([^)\n]{0,40}\): (\d{1,4})")
_PLUGIN_XID = re.compile(r"XidCriticalError: Xid=(\d{1,4})")
_OFF_THE_BUS = re.compile(r"fallen off the bus|GPU is lost")
_RECENT = timedelta(hours=24)


def _still_counts(view: NodeView, when: datetime | None) -> bool:
    """An old Xid is history once the host shows every GPU answering and the node offers them all."""
    return when is None or view.now - when < _RECENT or bool(view.withheld) or not view.driver.working()


def _from_kernel(view: NodeView) -> list[tuple[Fault, Clue]]:
    log = view.host.output("kernel-log") or ""
    nvml, on_bus = view.host.nvml, view.driver.pci_gpus
    all_answer = bool(view.driver.working() and nvml and on_bus and len(nvml.gpus) >= len(on_bus))
    found: list[tuple[Fault, Clue]] = []
    # Loading the driver again resets the GPUs.
    for line in lines_matching(_KERNEL_XID, log[max(log.rfind("NVRM: loading NVIDIA"), 0) :], most=50):
        xid = int(_KERNEL_XID.findall(line)[0])
        fault = _XIDS.get(xid)
        if fault and fault is not Fault.LOST and (xid != _CONTAINED_XID or view.withheld):
            found += [(fault, Clue("kernel log", line))] if _still_counts(view, logged_at(line)) else []
        elif fault is Fault.LOST and not all_answer:
            found.append((fault, Clue("kernel log", line)))
    if not all_answer and not any(fault is Fault.LOST for fault, _ in found):
        found += [(Fault.LOST, Clue("kernel log", line)) for line in lines_matching(_OFF_THE_BUS, log, 1)]
    return found


def _from_plugin(view: NodeView) -> list[tuple[Fault, Clue]]:
    """The whole log counts: when the kubelet restarts, the plugin forgets an Xid, but the GPU does not."""
    plugin = view.plugin
    if not plugin or not plugin.log:
        return []
    source = str(LogKey.of(plugin.pod, plugin.container.name))
    # With the host in sight and the GPUs on offer, the kernel log and NVML know better.
    text = plugin.session if view.driver.working() and view.offers_all_gpus else plugin.log
    return [
        (_XIDS.get(int(_PLUGIN_XID.findall(line)[0]), Fault.OTHER), Clue(source, line))
        for line in lines_matching(_PLUGIN_XID, text, most=8)
    ] + [(Fault.LOST, Clue(source, line)) for line in lines_matching(_OFF_THE_BUS, plugin.session, 1)]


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
    return found


def gpu_faults(view: NodeView, kind: Fault | None = None) -> list[Clue]:
    found = _from_kernel(view) + _from_plugin(view) + _from_host(view)
    return [clue for fault, clue in found if kind in (None, fault)]
