"""Collects a host's evidence, through any `Host`."""

import glob
import posixpath
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from msgspec.structs import replace

from gputui.evidence.host import HostEvidence, Nvml
from gputui.evidence.objects import Node
from gputui.sources.host import Host
from gputui.stack.cdi import Cdi
from gputui.stack.configs import read_toml, strings
from gputui.stack.distributions import DISTRIBUTIONS
from gputui.stack.driver import CONTAINER_ROOT, Driver
from gputui.stack.engine import CRIO_CONFIG, CRIO_DROP_INS, DOCKER_CONFIG, ENGINE_UNITS, Engine
from gputui.stack.operator import VALIDATIONS
from gputui.stack.toolkit import HOST_CONFIG, OPERATOR_CONFIG, OPERATOR_FOLDER, RUNC_OFF_PATH, Toolkit

_PCI = [f"/sys/bus/pci/devices/*/{name}" for name in ("vendor", "class", "uevent")]
_READ = [
    "/proc/modules",
    "/proc/driver/nvidia/version",
    *_PCI,
    HOST_CONFIG,
    OPERATOR_CONFIG,
    "/etc/containerd/*.toml",
    CRIO_CONFIG,
    f"{CRIO_DROP_INS}/*",
    DOCKER_CONFIG,
    f"{VALIDATIONS}/*-ready",
    *(path for each in DISTRIBUTIONS for path in (each.containerd_config, each.kubelet_config, each.template) if path),
    *(f"{each.containerd_config.rpartition('/')[0]}/*.tmpl" for each in DISTRIBUTIONS if each.settings),
    *(f"{each.settings}/*gputui*" for each in DISTRIBUTIONS if each.settings),
]
_LIBRARY_FOLDERS = ("/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu")
_NOTE = [
    "/sys/fs/cgroup/cgroup.controllers",
    "/dev/nvidia*",
    "/usr/bin/nvidia-smi",
    f"{OPERATOR_FOLDER}/nvidia-c*",
    *RUNC_OFF_PATH,
    *(f"{root}{folder}/libnvidia-ml.so*" for root in ("", CONTAINER_ROOT) for folder in _LIBRARY_FOLDERS),
]
_UNITS = [
    *ENGINE_UNITS.values(),
    *(unit for each in DISTRIBUTIONS for unit in (*each.engine_units, each.kubelet_unit) if unit),
    *(f"nvidia-{name}.service" for name in ("persistenced", "fabricmanager", "cdi-refresh")),
]


def _look(host: Host, seen: HostEvidence, read: Iterable[str] = (), note: Iterable[str] = ()) -> HostEvidence:
    """Adds files to what was seen: those in `read` with their text, those in `note` by name."""
    looked_at, files = list(seen.looked_at), dict(seen.files)
    for pattern, with_text in (dict.fromkeys(note, False) | dict.fromkeys(read, True)).items():
        with suppress(PermissionError):
            for path in host.find(pattern):
                files.setdefault(path, None)
                with suppress(OSError):
                    files[path] = host.read(path) if with_text else files[path]
            looked_at.append(pattern)
    return HostEvidence(tuple(dict.fromkeys(looked_at)), files, seen.probes, seen.nvml)


def has_gpu(host: Host) -> bool:
    driver = Driver(_look(host, HostEvidence(), read=[*_PCI[:2], "/proc/driver/nvidia/version"]))
    return bool(driver.pci_gpus or driver.loaded)


def read_gpus(host: Host, seen: HostEvidence) -> Nvml | None:
    """NVML would load a driver that is not loaded, and looking must change nothing."""
    if not host.find("/proc/driver/nvidia/version"):
        return None
    driver = Driver(seen)
    return host.nvml(driver.libraries(CONTAINER_ROOT).get(driver.version or ""))


def scan(host: Host, node: Node, touch_driver: bool) -> HostEvidence:
    seen = _look(host, HostEvidence(), _READ, _NOTE)
    engine = Engine(node, seen)
    toolkit = Toolkit(seen, engine)
    main = engine.distribution.containerd_config
    folder = posixpath.dirname(main)
    imports = [posixpath.join(folder, each) for each in strings((read_toml(seen.text(main)) or {}).get("imports"))]
    programs = (*toolkit.low_level_runtimes, "runc", "nvidia-container-runtime", "nvidia-ctk")
    seen = _look(
        host,
        seen,
        read=[f"{folder}/*/*.toml", *imports, *(f"{each}/*" for each in toolkit.spec_folders)],
        note=[glob.escape(path) for program in programs for path in toolkit.candidates(program)],
    )
    specs = Cdi(seen, toolkit.spec_folders).specs
    seen = _look(host, seen, note=[glob.escape(path) for spec in specs for path in spec.host_paths])

    toolkit = Toolkit(seen, Engine(node, seen))
    commands = {
        "kernel-log": ["dmesg", "--time-format", "iso"],
        "toolkit-version": [toolkit.ctk, "--version"],
        "cri-info": [*engine.distribution.crictl, "info"],
        "services": ["systemctl", "show", "-p", "Id,LoadState,ActiveState", *_UNITS],
        "journal": ["journalctl", "-o", "short-iso", "--no-pager", "-b", "-n", "5000", "_PID=1"],
    }
    if runtime := toolkit.find_program(*toolkit.low_level_runtimes):
        commands["oci-runtime-version"] = [runtime, "--version"]
    touch_driver = touch_driver and bool(Driver(seen).loaded)
    if touch_driver:
        commands["nvidia-smi"] = ["nvidia-smi", "-L"]
    with ThreadPoolExecutor(len(commands) + 1) as pool:
        gpus = pool.submit(read_gpus, host, seen) if touch_driver else None
        probes = dict(zip(commands, pool.map(host.run, commands.values()), strict=True))
    return replace(seen, probes=probes, nvml=gpus.result() if gpus else None)
