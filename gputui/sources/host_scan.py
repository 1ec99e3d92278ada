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
from gputui.stack import disk_logs
from gputui.stack.cdi import Cdi
from gputui.stack.configs import read_toml, strings
from gputui.stack.distributions import DISTRIBUTIONS
from gputui.stack.driver import CONTAINER_ROOT, DEV_CHAR_LINK, DEV_CHAR_RULE, Driver
from gputui.stack.engine import CRIO_CONFIG, CRIO_DROP_INS, DOCKER_CONFIG, ENGINE_UNITS, Engine
from gputui.stack.operator import VALIDATIONS
from gputui.stack.toolkit import HOST_CONFIG, OPERATOR_CONFIG, OPERATOR_FOLDER, RUNC_OFF_PATH, TALOS_CONFIG, Toolkit

_PCI = [f"/sys/bus/pci/devices/*/{name}" for name in ("vendor", "class", "uevent")]
_READ = [
    "/proc/modules",
    "/proc/driver/nvidia/version",
    *_PCI,
    "/sys/fs/selinux/enforce",
    DEV_CHAR_RULE,
    "/etc/crio/conf.d/*",
    TALOS_CONFIG,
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
_OTHER_DRIVER_FOLDERS = ("/usr/local/lib", "/usr/local/glibc/usr/lib", "/home/kubernetes/bin/nvidia/lib64")
_NOTE = [
    "/sys/fs/cgroup/cgroup.controllers",
    "/dev/nvidia*",
    DEV_CHAR_LINK,
    *(f"{root}/sbin/ldconfig*" for root in ("", CONTAINER_ROOT)),
    *(f"{folder}/libnvidia-ml.so*" for folder in _OTHER_DRIVER_FOLDERS),
    "/usr/bin/nvidia-smi",
    f"{OPERATOR_FOLDER}/nvidia-c*",
    *RUNC_OFF_PATH,
    *(f"{root}{folder}/libnvidia-ml.so*" for root in ("", CONTAINER_ROOT) for folder in _LIBRARY_FOLDERS),
]
_UNITS = list(
    dict.fromkeys(
        [
            *ENGINE_UNITS.values(),
            *(unit for each in DISTRIBUTIONS for unit in (*each.engine_units, each.kubelet_unit) if unit),
            *(
                f"nvidia-{name}.service"
                for name in ("persistenced", "fabricmanager", "cdi-refresh", "gridd", "k8s-device-plugin")
            ),
        ]
    )
)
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
    driver = Driver(_look(host, HostEvidence(), read=[*_PCI[:2], "/proc/driver/nvidia/version"]))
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
    seen = _look(host, HostEvidence(files=_pod_logs(host) if with_pod_logs else {}), _READ, _NOTE)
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
        "services": ["systemctl", "show", "-p", "Id,LoadState,ActiveState", *_UNITS],
    }
    if runtime := toolkit.find_program(*toolkit.low_level_runtimes):
        commands["oci-runtime-version"] = [runtime, "--version"]
    touch_driver = touch_driver and bool(Driver(seen).loaded)
    if touch_driver:
        commands["nvidia-smi"] = ["nvidia-smi", "-L"]
    configs = [path for path, text in seen.files.items() if text and not path.startswith(("/proc", "/sys", "/var/log"))]
    with ThreadPoolExecutor(len(commands) + 3) as pool:
        journal = pool.submit(_journal, host, [*(f"_SYSTEMD_UNIT={unit}" for unit in _UNITS), "+", "_TRANSPORT=audit"])
        modified = pool.submit(_modified, host, configs)
        gpus = pool.submit(read_gpus, host, seen) if touch_driver else None
        probes = dict(zip(commands, pool.map(host.run, commands.values()), strict=True))
    probes["journal"], nvml = journal.result(), gpus.result() if gpus else None
    # Only a vGPU has a licence, and the full query takes seconds on a large machine.
    if nvml and any(_VGPU.search(gpu.name or "") for gpu in nvml.gpus):
        inside = ["chroot", CONTAINER_ROOT] if Driver(seen).in_container else []
        probes["nvidia-smi-query"] = host.run([*inside, "nvidia-smi", "-q"])
    return replace(seen, probes=probes, nvml=nvml, modified=modified.result())
