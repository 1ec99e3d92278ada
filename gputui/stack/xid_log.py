"""Every Xid that a node's logs hold, harmless ones included."""

import re
from datetime import datetime
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from gputui.evidence.host import Gpu
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.hostlog import container_logged_at, logged_at
from gputui.stack.node import NodeView
from gputui.stack.xids import KERNEL_XID, classify

_PLUGIN_XID = re.compile(r"(?m)^(.{0,200}?)XidCriticalError: Xid=(\d{1,4}) on Device=([\w/-]+)")
_MOST_XIDS = 200


class Xid(Struct, frozen=True):
    code: int
    # A PCI address or a UUID.
    gpu: str
    source: str
    # None for one that leaves the GPU usable.
    fault: str | None = None
    times: int = 1
    first: datetime | None = None
    last: datetime | None = None
    # It still counts against the GPU: no reset or reload has put it in the past.
    current: bool = False

    def is_on(self, gpu: Gpu) -> bool:
        return self.gpu == gpu.uuid or self.gpu.lower() in (gpu.pci_bus_id or "").lower()


def noted(code: int, gpu: str, source: str, line: str = "", time: datetime | None = None) -> Xid:
    fault = classify(code, line)
    return Xid(code, gpu, source, fault.value if fault else None, 1, time, time, current=bool(fault))


def _counted(xids: list[Xid]) -> tuple[Xid, ...]:
    """One for each GPU and code, in the order in which they last occurred."""
    found: dict[tuple[str, int], Xid] = {}
    for new in xids:
        old = found.pop((new.gpu, new.code), None)
        found[new.gpu, new.code] = (
            Xid(new.code, new.gpu, new.source, new.fault or old.fault, old.times + 1, old.first, new.last)
            if old
            else new
        )
    return tuple(found.values())


@lru_cache(maxsize=8)
def _from_kernel(log: str, source: str) -> tuple[Xid, ...]:
    xids = []
    for match in KERNEL_XID.finditer(log):
        before = log[max(match.start() - 80, 0) : match.start()].rpartition("\n")[2]
        address = match[1].removeprefix("PCI:").partition(" ")[0] or "?"
        xids.append(noted(int(match[2]), address, source, match[0], logged_at(before)))
    return _counted(xids)


def kernel_log_seen(view: NodeView) -> bool:
    return view.host.output("kernel-log") is not None


def _logged(view: NodeView) -> tuple[Xid, ...]:
    """The kernel logs them all, and the plugin only those for which it withdraws a GPU."""
    if kernel_log_seen(view):
        return _from_kernel(view.host.output("kernel-log") or "", "kernel log")
    if view.loose:
        return _from_kernel(view.loose.text, view.loose.source)
    log = view.plugin.log or "" if view.plugin else ""
    said = _PLUGIN_XID.findall(log) if "XidCriticalError" in log else []
    return _counted(
        [noted(int(code), gpu, "plugin log", time=container_logged_at(start, view.now)) for start, code, gpu in said]
    )


def logged_xids(view: NodeView) -> tuple[Xid, ...]:
    xids = _logged(view)[-_MOST_XIDS:]
    faults = "\n".join(clue.text for clue in gpu_faults(view)) if xids else ""

    def is_current(xid: Xid) -> bool:
        gpu = re.escape(xid.gpu)
        return bool(re.search(rf"{gpu}[^)\n]*\): {xid.code}\b|Xid={xid.code} on Device={gpu}", faults))

    return tuple(replace(xid, current=is_current(xid)) for xid in xids)
