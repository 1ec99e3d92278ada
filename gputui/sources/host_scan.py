"""Collects a host's evidence, through any `Host`."""

import glob
import posixpath
import re
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime, timezone

from msgspec.structs import replace

from gputui.evidence.host import HostEvidence, Nvml, Probe
from gputui.evidence.objects import Node
from gputui.sources.host import Host
from gputui.sources.host_paths import NOTE, PCI, READ, UNITS
from gputui.stack import disk_logs
from gputui.stack.cdi import Cdi
from gputui.stack.configs import read_toml, strings
from gputui.stack.driver import CONTAINER_ROOT, Driver
from gputui.stack.engine import Engine
from gputui.stack.toolkit import Toolkit

_VGPU = re.compile(r"^GRID |-\d+[ABCQ]$")
_MOST_POD_LOGS = 60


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
    driver = Driver(_look(host, HostEvidence(), read=[*PCI[:2], "/proc/driver/nvidia/version"]))
    return bool(driver.pci_gpus or driver.loaded)


def read_gpus(host: Host, seen: HostEvidence) -> Nvml | None:
    """NVML would load a driver that is not loaded, and looking must change nothing."""
    if not host.find("/proc/driver/nvidia/version"):
        return None
    driver = Driver(seen)
    return host.nvml(driver.libraries(CONTAINER_ROOT).get(driver.version or ""))


def _journal(host: Host, unit_matches: list[str]) -> Probe:
    """Two queries, or a talkative kubelet would push out systemd's own lines."""
    command = ["journalctl", "-o", "short-iso", "--no-pager", "-b", "-n"]
    own, units = host.run([*command, "3000", "_PID=1"]), host.run([*command, "1500", *unit_matches])
    lines = dict.fromkeys(f"{own.stdout}\n{units.stdout}".splitlines())
    return replace(own, stdout="\n".join(sorted(filter(None, lines), key=lambda line: line[:19])))


def _modified(host: Host, paths: list[str]) -> dict[str, datetime]:
    rows = (line.partition(" ") for line in host.run(["stat", "-L", "-c", "%Y %n", "--", *paths]).stdout.splitlines())
    return {path: datetime.fromtimestamp(int(time), timezone.utc) for time, _, path in rows if time.isdecimal()}


def _pod_logs(host: Host) -> dict[str, str | None]:
    with suppress(PermissionError):
        paths = [path for pattern in disk_logs.PATTERNS.values() for path in host.find(pattern)]
        return {path: host.run(["tail", "-n", "2000", "--", path]).stdout for path in paths[:_MOST_POD_LOGS]}
    return {}


def scan(host: Host, node: Node, touch_driver: bool, with_pod_logs: bool) -> HostEvidence:
    seen = _look(host, HostEvidence(files=_pod_logs(host) if with_pod_logs else {}), READ, NOTE)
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
    runtimes = Engine(node, seen).on_disk
    named = [*(path for spec in specs for path in spec.host_paths), *(runtimes.handlers.values() if runtimes else ())]
    seen = _look(host, seen, note=[glob.escape(path) for path in named if path.startswith("/")])

    toolkit = Toolkit(seen, Engine(node, seen))
    commands = {
        "kernel-log": ["dmesg", "--time-format", "iso"],
        "toolkit-version": [toolkit.ctk, "--version"],
        "cri-info": [*engine.distribution.crictl, "info"],
        "services": ["systemctl", "show", "-p", "Id,LoadState,ActiveState", *UNITS],
    }
    if runtime := toolkit.find_program(*toolkit.low_level_runtimes):
        commands["oci-runtime-version"] = [runtime, "--version"]
    touch_driver = touch_driver and bool(Driver(seen).loaded)
    if touch_driver:
        commands["nvidia-smi"] = ["nvidia-smi", "-L"]
    configs = [path for path, text in seen.files.items() if text and not path.startswith(("/proc", "/sys", "/var/log"))]
    with ThreadPoolExecutor(len(commands) + 3) as pool:
        journal = pool.submit(
            _journal,
            host,
            [
                *(f"_SYSTEMD_UNIT={unit}" for unit in UNITS),
                "_SYSTEMD_UNIT=systemd-modules-load.service",
                "+",
                "_TRANSPORT=audit",
            ],
        )
        modified = pool.submit(_modified, host, configs)
        gpus = pool.submit(read_gpus, host, seen) if touch_driver else None
        probes = dict(zip(commands, pool.map(host.run, commands.values()), strict=True))
    probes["journal"], nvml = journal.result(), gpus.result() if gpus else None
    # Only a vGPU has a licence, and the full query takes seconds on a large machine.
    if nvml and any(_VGPU.search(gpu.name or "") for gpu in nvml.gpus):
        inside = ["chroot", CONTAINER_ROOT] if Driver(seen).in_container else []
        probes["nvidia-smi-query"] = host.run([*inside, "nvidia-smi", "-q"])
    return replace(seen, probes=probes, nvml=nvml, modified=modified.result())
