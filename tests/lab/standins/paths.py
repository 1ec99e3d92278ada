"""Places on the node that the stand-ins share."""

from pathlib import Path

LAB = Path("/opt/lab")
IMAGE_BIN = LAB / "bin"
CRUN = LAB / "crun"
ENTER = LAB / "enter"
HARDWARE = LAB / "hardware"
NVIDIA_SMI = LAB / "nvidia-smi"
NVML_BUILD = LAB / "nvml.so"
REAL_RUNC = LAB / "runc"
LENT_TO_CONTAINERS = LAB / "mounts.json"
TOOLKIT_VERSION = LAB / "toolkit-version"

# nvml.c names these three as well.
KERNEL = Path("/run/lab/kernel")
HUNG_DRIVER = KERNEL / "hung"
DEVICE_RULES = Path("/run/lab/device-rules")

SYSTEMD_SOCKET = Path("/run/lab/systemd.sock")
JOURNAL = Path("/var/log/lab/journal")

LIBRARIES = "usr/lib/x86_64-linux-gnu"
TOOLKIT_CONFIG = Path("/etc/nvidia-container-runtime/config.toml")
CONTAINER_DRIVER_ROOT = Path("/run/nvidia/driver")
VALIDATIONS = Path("/run/nvidia/validations")
