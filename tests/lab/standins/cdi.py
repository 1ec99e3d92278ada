"""CDI specs: generating the driver's, and finding devices in those on disk."""

from collections import Counter
from pathlib import Path

import yaml

from . import driver, kernel
from .paths import LIBRARIES

KIND = "nvidia.com/gpu"
SPEC_DIRS = ["/etc/cdi", "/var/run/cdi"]


class DriverError(Exception):
    pass


def generate(root: Path, naming: tuple[str, ...] = ("index", "uuid")) -> dict:
    version, loaded = driver.installed_version(root), kernel.loaded_version()
    if not version:
        raise DriverError("ERROR_LIBRARY_NOT_FOUND")
    if version != loaded:
        raise DriverError("Driver/library version mismatch" if loaded else "Driver Not Loaded")

    def nodes(*names: str) -> list[dict]:
        paths = [f"dev/nvidia{name}" for name in names]
        if root == Path("/"):
            return [{"path": f"/{path}"} for path in paths]
        return [{"path": f"/{path}", "hostPath": str(root / path)} for path in paths]

    def hook(*args: str) -> dict:
        program = "nvidia-cdi-hook"
        return {"hookName": "createContainer", "path": f"/usr/bin/{program}", "args": [program, *args]}

    def mount(path: str) -> dict:
        options = ["ro", "nosuid", "nodev", "rbind", "rprivate"]
        return {"hostPath": str(root / path), "containerPath": f"/{path}", "options": options}

    devices = {"all": [str(index) for index in range(len(kernel.GPUS))]}
    for index, gpu in enumerate(kernel.GPUS):
        names = {"index": str(index), "type-index": f"gpu{index}", "uuid": gpu.uuid}
        devices |= {names[strategy]: [str(index)] for strategy in naming}
    libraries = [f"{LIBRARIES}/{name}.{version}" for name in driver.LIBRARY_NAMES]
    return {
        "cdiVersion": "0.5.0",
        "kind": KIND,
        "devices": [
            {"name": name, "containerEdits": {"deviceNodes": nodes(*minors)}}
            for name, minors in sorted(devices.items())
        ],
        "containerEdits": {
            "env": ["NVIDIA_VISIBLE_DEVICES=void"],
            "deviceNodes": nodes("-uvm", "ctl"),
            "hooks": [
                hook("create-symlinks", "--link", f"libcuda.so.1::/{LIBRARIES}/libcuda.so"),
                hook("enable-cuda-compat", f"--host-driver-version={version}"),
                hook("update-ldcache", "--folder", f"/{LIBRARIES}"),
            ],
            "mounts": [mount(path) for path in (driver.SMI, *libraries)],
        },
    }


def devices_of(spec: dict) -> dict[str, list[dict]]:
    """Each qualified device name, with the edits that injecting it takes."""
    common = spec.get("containerEdits", {})
    return {f"{spec['kind']}={item['name']}": [common, item["containerEdits"]] for item in spec["devices"]}


def registry(folders: list[str]) -> dict[str, list[dict]]:
    """Later folders win. A device named twice in one folder is dropped, and a broken file is skipped."""
    devices: dict[str, list[dict]] = {}
    for folder in folders:
        seen: Counter[str] = Counter()
        for path in sorted(Path(folder).glob("*")):
            if path.suffix not in (".yaml", ".json"):
                continue
            try:
                found = devices_of(yaml.safe_load(path.read_text()))
            except (OSError, yaml.YAMLError, KeyError, TypeError, AttributeError):
                continue
            devices |= found
            seen.update(found.keys())
        devices = {name: edits for name, edits in devices.items() if seen[name] < 2}
    return devices
