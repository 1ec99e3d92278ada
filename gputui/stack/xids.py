"""What an Xid asks of the operator, following the immediate actions in NVIDIA's Xid catalogue."""

import re
from enum import Enum


class Fault(Enum):
    # Needs a reboot, and often a look at the hardware.
    LOST = "lost"
    # Needs a reset, and a replacement if it recurs.
    MEMORY = "memory"
    NEEDS_RESET = "needs reset"
    # No reset mends it.
    HARDWARE = "hardware"
    # The plugin or NVML calls the GPU faulty, for a reason that the catalogue does not hold against it.
    OTHER = "other"


CONTAINED_ERROR = 94
_RECOVERY_ACTION = 154
# Every other Xid ends one program or only informs, and leaves the GPU usable. The catalogue asks for a
# reset after 109 too, but the device plugin counts it among the faults of programs, and so do we.
_XIDS = {
    79: Fault.LOST,
    **dict.fromkeys((48, 64, CONTAINED_ERROR, 95, 140, 171, 172), Fault.MEMORY),
    **dict.fromkeys((46, 62, 74, 110, 119, 120, 136, 143, 151, 155, 156, 158), Fault.NEEDS_RESET),
    **dict.fromkeys((54, 142), Fault.HARDWARE),
}
_NVLINK = range(144, 151)
NOTABLE_XIDS = (*_XIDS, *_NVLINK, _RECOVERY_ACTION)

# It stops at the next Xid, for text that has lost its line breaks.
KERNEL_XID = re.compile(r"NVRM: Xid \([^)\n]{0,40}\): (\d{1,4})(?:(?!NVRM: )[^\n]){0,300}")


def classify(xid: int, line: str) -> Fault | None:
    if xid == _RECOVERY_ACTION:
        return Fault.NEEDS_RESET if re.search(r"\bto \S+ \([^)]*(?:Reset|Reboot)", line) else None
    if xid in _NVLINK:
        return Fault.NEEDS_RESET if " Fatal " in line else None
    return _XIDS.get(xid)
