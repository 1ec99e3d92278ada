"""The driver container: installs under /run/nvidia/driver and loads the module, until it is stopped."""

import os
import shutil
import signal
from pathlib import Path

from . import driver, kernel
from .output import say
from .paths import CONTAINER_DRIVER_ROOT, VALIDATIONS

IN_USE = "Could not unload NVIDIA driver kernel modules, driver is in use"


def unload() -> bool:
    say("Unloading NVIDIA driver kernel modules...")
    if not kernel.unload_driver():
        for line in kernel.MODULES.read_text().splitlines():
            name, size, users, holders, *_ = line.split()
            if name.startswith("nvidia"):
                say(f"{name:<19} {size:>8}  {users} {holders.strip('-,')}".rstrip())
        say(IN_USE)
        return False
    say("Unmounting NVIDIA driver rootfs...")
    for folder in CONTAINER_DRIVER_ROOT.iterdir():
        shutil.rmtree(folder)
    return True


def main(argv: list[str]) -> int:
    version = os.environ["IMAGE_VERSION"]
    say(f"Starting installation of NVIDIA driver version {version}")
    if not unload():
        return 1
    say("Loading NVIDIA driver kernel modules...")
    kernel.load_driver(version)
    say("Mounting NVIDIA driver rootfs...")
    driver.install(CONTAINER_DRIVER_ROOT, version)
    (CONTAINER_DRIVER_ROOT / "dev").mkdir(exist_ok=True)
    for device in Path("/dev").glob("nvidia*"):
        (CONTAINER_DRIVER_ROOT / "dev" / device.name).symlink_to(device)
    (VALIDATIONS / ".driver-ctr-ready").touch()
    say("Done, now waiting for signal")
    try:
        signal.pause()
    finally:
        say("Caught signal")
        unload()
    return 0
