"""Faults of the GPUs themselves, from the kernel log, the plugin's log and NVML."""

import re
from datetime import timedelta

from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.hostlog import logged_at
from gputui.stack.node import NodeView, remembered
from gputui.stack.xids import CONTAINED_ERROR, KERNEL_XID, NOTABLE_XIDS, RECOVERY_ACTION, Fault, classify

_NVML_ERRORS = {
    "ERROR_GPU_IS_LOST": Fault.LOST,
    "ERROR_RESET_REQUIRED": Fault.NEEDS_RESET,
    "ERROR_TIMEOUT": Fault.NEEDS_RESET,
}
_PLUGIN_XID = re.compile(r"XidCriticalError: Xid=(\d{1,4})")
_EXPORTED_XID = re.compile(r"DCGM_FI_DEV_XID_ERRORS\{[^}\n]{0,1000}\}\s+(\d{1,4})\b")
_OFF_THE_BUS = re.compile(
    r"fallen\s+off\s+the\s+bus|GPU is lost|ERROR_GPU_IS_LOST|Attempting to remove device \S+ with non-zero usage count"
)
_RESET_REQUIRED = re.compile(r"(?:NV_ERR|ERROR)_RESET_REQUIRED|GPU requires reset")
# What this module and the plugin's sessions look for, so that the digest of a long log keeps it.
TELLING_PATTERNS = (
    *(rf"Xid(?: \(\S+\): |=){xid}\b" for xid in NOTABLE_XIDS),
    rf"DCGM_FI_DEV_XID_ERRORS\{{[^}}]*\}}\s+(?:{'|'.join(map(str, NOTABLE_XIDS))})\b",
    *(each.pattern for each in (_OFF_THE_BUS, _RESET_REQUIRED)),
    *("XidCriticalError", "NVRM: loading NVIDIA", "^NVRM version: ", "Starting Plugins", "Registered device plugin"),
)
_LOST_AT_LOAD = re.compile(r"fallen off the bus and is not responding")
_PCI_ADDRESS = re.compile(r"\b[0-9a-fA-F]{4}:[0-9a-fA-F]{2}:[0-9a-fA-F]{2}\b")
_MOST_XIDS = 50
_RECENT = timedelta(hours=24)


def _is_back(view: NodeView, line: str, all_answer: bool) -> bool:
    """Counting will not do where the line names the GPU: one that is unplugged also leaves the bus's list."""
    address, gpus = _PCI_ADDRESS.search(line), view.host.gpus
    return all_answer and (not address or any(address[0].lower() in (gpu.pci_bus_id or "").lower() for gpu in gpus))


def _is_history(view: NodeView, xid: int, fault: Fault, line: str, all_answer: bool) -> bool:
    """Only what the GPU can get over by itself, and only once the host and the node both show it well."""
    if fault is Fault.LOST:
        return _is_back(view, line, all_answer)
    if xid == CONTAINED_ERROR:
        return view.offers_all_gpus
    when = logged_at(line)
    old = when is not None and view.now - when > _RECENT
    return fault is Fault.NEEDS_RESET and old and all_answer and view.offers_all_gpus


def _from_kernel(view: NodeView) -> list[tuple[Fault, Clue]]:
    log = view.loose or Clue("kernel log", view.host.output("kernel-log") or "")
    nvml, on_bus = view.host.nvml, view.driver.pci_gpus
    all_answer = bool(view.driver.working() and nvml and on_bus and len(nvml.gpus) >= len(on_bus))
    # Loading the driver again resets the GPUs. One that is off the bus by then is reported just before.
    loaded_at = max(log.text.rfind("NVRM: loading NVIDIA"), 0)
    this_load = log.text[log.text.rfind("NVRM: loading NVIDIA", 0, loaded_at) + 1 :]
    since_load = log.text[loaded_at:]
    latest: dict[tuple[str, int], str] = {}
    for match in KERNEL_XID.finditer(since_load):
        if classify(xid := int(match[2]), match[0]) or xid == RECOVERY_ACTION:
            latest[match[1], xid] = match[0]
    found: list[tuple[Fault, Clue]] = []
    for (_, xid), part in list(latest.items())[-_MOST_XIDS:]:
        fault, line = classify(xid, part), _whole_line(since_load, part)
        if fault and not _is_history(view, xid, fault, line, all_answer):
            found.append((fault, Clue(log.source, line)))
    if not any(fault is Fault.LOST for fault, _ in found):
        lost = lines_matching(_OFF_THE_BUS, since_load, 1) or lines_matching(_LOST_AT_LOAD, this_load, 1)
        found += [(Fault.LOST, Clue(log.source, line)) for line in lost if not _is_back(view, line, all_answer)]
    if not view.driver.working():
        found += [(Fault.NEEDS_RESET, Clue(log.source, x)) for x in lines_matching(_RESET_REQUIRED, since_load, 1)]
    return found


def _whole_line(log: str, part: str) -> str:
    start = log.rfind(part)
    return log[max(log.rfind("\n", 0, start) + 1, start - 100) : start] + part.strip()


def _from_plugin(view: NodeView) -> list[tuple[Fault, Clue]]:
    """The whole log counts: when the kubelet restarts, the plugin forgets an Xid, but the GPU does not."""
    plugin = view.plugin
    if plugin and plugin.log:
        source, session = str(LogKey.of(plugin.pod, plugin.container.name)), plugin.session
        # With the host in sight and the GPUs on offer, the kernel log and NVML know better.
        text = session if view.driver.working() and view.offers_all_gpus else plugin.log
    elif view.loose:
        source, text, session = view.loose.source, view.loose.text, ""
    else:
        return []
    return [
        (classify(int(_PLUGIN_XID.findall(line)[0]), "") or Fault.OTHER, Clue(source, line))
        for line in lines_matching(_PLUGIN_XID, text, most=8)
    ] + [
        (fault, Clue(source, line))
        for fault, pattern in ((Fault.LOST, _OFF_THE_BUS), (Fault.NEEDS_RESET, _RESET_REQUIRED))
        for line in lines_matching(pattern, session, 1)
    ]


def _from_metrics(view: NodeView) -> list[tuple[Fault, Clue]]:
    """The exporter's value is the GPU's last Xid."""
    if not view.loose:
        return []
    samples = ((classify(int(each[1]), ""), each[0]) for each in _EXPORTED_XID.finditer(view.loose.text))
    return [(fault, Clue(view.loose.source, sample)) for fault, sample in samples if fault][:_MOST_XIDS]


def _from_host(view: NodeView) -> list[tuple[Fault, Clue]]:
    found = []
    for gpu in view.host.gpus:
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


@remembered
def _all_faults(view: NodeView) -> list[tuple[Fault, Clue]]:
    if not (view.host_seen or view.logs or view.loose or any(pod.finished for pod in view.gpu_pods)):
        return []
    return _from_kernel(view) + _from_plugin(view) + _from_metrics(view) + _from_host(view)


def gpu_faults(view: NodeView, kind: Fault | None = None) -> list[Clue]:
    return [clue for fault, clue in found if kind in (None, fault)] if (found := _all_faults(view)) else []
