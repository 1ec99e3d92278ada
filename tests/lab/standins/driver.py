"""The driver's user-space files, under the host's root or the driver container's."""

import shutil
from pathlib import Path

from .paths import LIBRARIES, NVIDIA_SMI, NVML_BUILD

LIBRARY_NAMES = ["libcuda.so", "libnvidia-ml.so"]
SMI = "usr/bin/nvidia-smi"


def install(root: Path, version: str) -> None:
    remove(root)
    for folder in (LIBRARIES, "usr/bin"):
        (root / folder).mkdir(parents=True, exist_ok=True)
    shutil.copy(NVIDIA_SMI, root / SMI)
    shutil.copy(NVML_BUILD, root / LIBRARIES / f"libnvidia-ml.so.{version}")
    (root / LIBRARIES / f"libcuda.so.{version}").touch()
    for name in LIBRARY_NAMES:
        (root / LIBRARIES / f"{name}.1").symlink_to(f"{name}.{version}")


def remove(root: Path) -> None:
    (root / SMI).unlink(missing_ok=True)
    for name in LIBRARY_NAMES:
        for path in (root / LIBRARIES).glob(f"{name}*"):
            path.unlink()


def installed_version(root: Path) -> str | None:
    library = root / LIBRARIES / "libnvidia-ml.so.1"
    return library.resolve().name.removeprefix("libnvidia-ml.so.") if library.exists() else None
