"""Collects a host's evidence in three round trips, through any `Host`."""

import glob
import posixpath
from collections.abc import Sequence
from datetime import datetime, timezone

from msgspec.structs import replace

from gputui.evidence.host import HostEvidence, Nvml, Probe
from gputui.evidence.objects import Node
from gputui.sources.host import Host, Survey
from gputui.sources.host_paths import NOTE, PCI, READ, UNITS
from gputui.stack import disk_logs
from gputui.stack.cdi import Cdi
from gputui.stack.configs import read_toml, strings
from gputui.stack.driver import CONTAINER_ROOT, Driver
from gputui.stack.engine import Engine
from gputui.stack.toolkit import Toolkit

_DRIVER_VERSION = "/proc/driver/nvidia/version"
# Only a vGPU has a licence, and only its driver has this daemon.
_LICENCE_DAEMON = "/usr/bin/nvidia-gridd"
_JOURNAL = ("journalctl", "-o", "short-iso", "--no-pager", "-b", "-n")


def _add(seen: HostEvidence, more: HostEvidence) -> HostEvidence:
    files = seen.files | {path: seen.files.get(path) if text is None else text for path, text in more.files.items()}
    return HostEvidence(tuple(dict.fromkeys(seen.looked_at + more.looked_at)), files, more.probes, more.nvml)


def has_gpu(host: Host) -> bool:
    driver = Driver(host.survey(Survey(read=[*PCI[:2], _DRIVER_VERSION])))
    return bool(driver.pci_gpus or driver.loaded)


def _library(seen: HostEvidence) -> str | None:
    driver = Driver(seen)
    return driver.libraries(CONTAINER_ROOT).get(driver.version or "")


def read_gpus(host: Host, seen: HostEvidence) -> Nvml | None:
    """NVML would load a driver that is not loaded, and looking must change nothing."""
    return host.nvml(_library(seen)) if host.survey(Survey(note=[_DRIVER_VERSION])).files else None


def _named_by_configs(node: Node, seen: HostEvidence) -> Survey:
    engine = Engine(node, seen)
    toolkit, main = Toolkit(seen, engine), engine.distribution.containerd_config
    folder = posixpath.dirname(main)
    imports = [posixpath.join(folder, each) for each in strings((read_toml(seen.text(main)) or {}).get("imports"))]
    programs = (*toolkit.low_level_runtimes, "runc", "nvidia-container-runtime", "nvidia-ctk")
    return Survey(
        read=[f"{folder}/*/*.toml", *imports, *(f"{each}/*" for each in toolkit.spec_folders)],
        note=[glob.escape(path) for program in programs for path in toolkit.candidates(program)],
    )


def _commands(toolkit: Toolkit, touch_driver: bool) -> dict[str, Sequence[str]]:
    seen, units = toolkit.host, (*UNITS, "systemd-modules-load.service")
    configs = [path for path, text in seen.files.items() if text and not path.startswith(("/proc", "/sys", "/var/log"))]
    commands: dict[str, Sequence[str]] = {
        "kernel-log": ["dmesg", "--time-format", "iso"],
        "toolkit-version": [toolkit.ctk, "--version"],
        "cri-info": [*toolkit.engine.distribution.crictl, "info"],
        "services": ["systemctl", "show", "-p", "Id,LoadState,ActiveState", *UNITS],
        # Two queries, or a talkative kubelet would push out systemd's own lines.
        "journal": [*_JOURNAL, "3000", "_PID=1"],
        "units-journal": [*_JOURNAL, "1500", *(f"_SYSTEMD_UNIT={unit}" for unit in units), "+", "_TRANSPORT=audit"],
        "modified": ["stat", "-L", "-c", "%Y %n", "--", *configs],
    }
    if runtime := toolkit.find_program(*toolkit.low_level_runtimes):
        commands["oci-runtime-version"] = [runtime, "--version"]
    if touch_driver:
        commands["nvidia-smi"] = ["nvidia-smi", "-L"]
        root = CONTAINER_ROOT if Driver(seen).in_container else ""
        if seen.exists(root + _LICENCE_DAEMON):
            commands["nvidia-smi-query"] = [*(["chroot", root] if root else []), "nvidia-smi", "-q"]
    return commands


def _named_by_specs(node: Node, seen: HostEvidence, touch_driver: bool) -> Survey:
    toolkit = Toolkit(seen, Engine(node, seen))
    specs, runtimes = Cdi(seen, toolkit.spec_folders).specs, toolkit.engine.on_disk
    named = [*(path for spec in specs for path in spec.host_paths), *(runtimes.handlers.values() if runtimes else ())]
    return Survey(
        note=[glob.escape(path) for path in named if path.startswith("/")],
        commands=_commands(toolkit, touch_driver),
        read_gpus=touch_driver,
        library=_library(seen),
    )


def _merged(own: Probe, units: Probe) -> Probe:
    lines = dict.fromkeys(f"{own.stdout}\n{units.stdout}".splitlines())
    return replace(own, stdout="\n".join(sorted(filter(None, lines), key=lambda line: line[:19])))


def _times(stat: Probe) -> dict[str, datetime]:
    rows = (line.partition(" ") for line in stat.stdout.splitlines())
    return {path: datetime.fromtimestamp(int(time), timezone.utc) for time, _, path in rows if time.isdecimal()}


def scan(host: Host, node: Node, touch_driver: bool, with_pod_logs: bool) -> HostEvidence:
    note = [*NOTE, _LICENCE_DAEMON, CONTAINER_ROOT + _LICENCE_DAEMON]
    seen = host.survey(Survey(READ, note, list(disk_logs.PATTERNS.values()) if with_pod_logs else ()))
    seen = _add(seen, host.survey(_named_by_configs(node, seen)))
    seen = _add(seen, host.survey(_named_by_specs(node, seen, touch_driver and bool(Driver(seen).loaded))))
    probes = dict(seen.probes)
    probes["journal"] = _merged(probes["journal"], probes.pop("units-journal"))
    modified = _times(probes.pop("modified"))
    return replace(seen, probes=probes, modified=modified)
