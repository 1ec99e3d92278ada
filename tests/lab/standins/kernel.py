"""The GPUs and their kernel module, kept as files that the node and every container share."""

import fcntl
import shutil
import time
from datetime import datetime, timezone
from typing import NamedTuple

from .paths import KERNEL

LOG = KERNEL / "log"
MODULES = KERNEL / "modules"
# Read by nvml.c: the driver's version, then a line for each GPU. Absent while no driver is loaded.
STATE = KERNEL / "gpus"
# Every NVML client holds a shared lock on this, as it would hold /dev/nvidiactl open.
CLIENTS = KERNEL / "clients"
XID_EVENTS = KERNEL / "xids"

OTHER_MODULES = "overlay 151552 38 - Live 0x0000000000000000\n"
LIVE = "Live 0x0000000000000000 (POE)"


class Gpu(NamedTuple):
    uuid: str
    slot: str


GPUS = [
    Gpu("GPU-5b1c7e02-9d43-4a6f-8c15-3e7a90d2f460", "0000:17:00.0"),
    Gpu("GPU-c48f21a9-06be-47d3-b2e8-71f5ad39c681", "0000:31:00.0"),
]


def log(message: str) -> None:
    with LOG.open("a") as file:
        file.write(f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%S,%f}+00:00 {message}\n")


def boot() -> None:
    MODULES.write_text(OTHER_MODULES)
    CLIENTS.touch()
    XID_EVENTS.touch()
    (KERNEL / "driver").mkdir()
    log("Linux version 5.15.0-142-generic #1 SMP")


def loaded_version() -> str | None:
    return STATE.read_text().split()[0] if STATE.exists() else None


def load_driver(version: str, display: bool = False) -> None:
    banner = f"NVIDIA UNIX x86_64 Kernel Module  {version}  Sun Apr 13 04:50:56 UTC 2025"
    MODULES.write_text(
        (f"nvidia_drm 77824 4 - {LIVE}\n" if display else "")
        + f"nvidia_uvm 1527808 0 - {LIVE}\n"
        + f"nvidia_modeset 1306624 {'1 nvidia_drm,' if display else '0 -'} {LIVE}\n"
        + f"nvidia 56717312 41 nvidia_uvm,nvidia_modeset, {LIVE}\n"
        + OTHER_MODULES
    )
    (KERNEL / "driver/nvidia").mkdir(exist_ok=True)
    (KERNEL / "driver/nvidia/version").write_text(f"NVRM version: {banner}\nGCC version:  gcc version 11.4.0\n")
    STATE.write_text(f"{version}\n" + "".join(f"{gpu.uuid} {gpu.slot} ok\n" for gpu in GPUS))
    log(f"NVRM: loading {banner}")


def unload_driver() -> bool:
    """Fails while a process uses the GPUs, or while nvidia_drm, which nobody unloads, is there."""
    if not loaded_version():
        return True
    if "nvidia_drm" in MODULES.read_text() or not clients_let_go():
        return False
    STATE.unlink()
    shutil.rmtree(KERNEL / "driver/nvidia")
    MODULES.write_text(OTHER_MODULES)
    log("nvidia-nvlink: Unregistered Nvlink Core, major device number 234")
    return True


def clients_let_go() -> bool:
    """Waits out a brief client, such as nvidia-smi, so that tests do not depend on luck."""
    with CLIENTS.open() as file:
        for _ in range(10):
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return True
            except BlockingIOError:
                time.sleep(0.1)
    return False


def lose_gpu(index: int) -> None:
    gpu = GPUS[index]
    STATE.write_text(STATE.read_text().replace(f"{gpu.slot} ok", f"{gpu.slot} lost"))
    log(f"NVRM: GPU at PCI:{gpu.slot[:-2]}: {gpu.uuid}")
    log(f"NVRM: Xid (PCI:{gpu.slot[:-2]}): 79, pid='<unknown>', name=<unknown>, GPU has fallen off the bus.")
    log(f"NVRM: GPU {gpu.slot}: GPU has fallen off the bus.")
    with XID_EVENTS.open("a") as file:
        file.write(f"{gpu.uuid} 79\n")
