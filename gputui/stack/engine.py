"""The container engine: which runtimes its files define, and which it has loaded."""

import posixpath
import re
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Node
from gputui.evidence.text import lines_matching
from gputui.stack.configs import Table, dig, read_json, read_toml, strings, subtable
from gputui.stack.distributions import distribution_of
from gputui.stack.hostlog import logged_at
from gputui.stack.versions import find_version

CRI_SECTIONS = ("io.containerd.cri.v1.runtime", "io.containerd.grpc.v1.cri", "cri")
CRIO_CONFIG = "/etc/crio/crio.conf"
CRIO_DROP_INS = "/etc/crio/crio.conf.d"
DOCKER_CONFIG = "/etc/docker/daemon.json"
ENGINE_UNITS = {"containerd": "containerd.service", "cri-o": "crio.service", "docker": "docker.service"}
# Where the kubelet keeps its pods under each cgroup driver, and whether that driver is systemd.
POD_CGROUPS = {"/sys/fs/cgroup/kubepods.slice/cgroup.procs": True, "/sys/fs/cgroup/kubepods/cgroup.procs": False}

_STARTED = re.compile(r"systemd\[1\]: Started (?!CRI Interface).*(?:containerd container runtime|CRI-O|Docker App)")


@dataclass(frozen=True)
class Runtimes:
    source: str
    default: str
    # Handler name to binary, which is empty where it is not stated.
    handlers: dict[str, str]
    # The containerd handlers that leave cgroups to systemd.
    on_systemd: frozenset[str] = frozenset()

    def is_nvidia(self, handler: str) -> bool:
        binary = self.handlers.get(handler)
        return binary is not None and "nvidia" in (posixpath.basename(binary) or handler)

    @property
    def nvidia(self) -> str | None:
        names = (self.default, "nvidia", *self.handlers)
        return next((name for name in names if self.is_nvidia(name)), None)

    def __str__(self) -> str:
        return f"default runtime {self.default}; runtimes {', '.join(self.handlers) or 'built-in only'}"


def _handlers(runtimes: Table, *binary_key: str) -> dict[str, str]:
    return {name: str(dig(table, *binary_key) or "") for name, table in runtimes.items()}


def _on_systemd(runtimes: Table) -> frozenset[str]:
    return frozenset(name for name, table in runtimes.items() if dig(table, "options", "SystemdCgroup") is True)


def section_for(config_version: int) -> str:
    return CRI_SECTIONS[0 if config_version >= 3 else 1 if config_version == 2 else 2]


def cri_section(config: Table | None) -> str | None:
    """The plugin table in which this file sets runtimes, if it has one."""
    version = dig(config, "version")
    names = (section_for(version),) if isinstance(version, int) else CRI_SECTIONS
    return next((name for name in names if name in subtable(config, "plugins")), None)


class Engine:
    def __init__(self, node: Node, host: HostEvidence) -> None:
        self.host = host
        self.distribution = distribution_of(node, host)
        kind, _, version = node.status.node_info.container_runtime_version.partition("://")
        self.version = find_version(version)
        self.kind = kind or next((k for k in ("cri-o", "containerd") if self.is_active(ENGINE_UNITS[k])), "")
        if not self.kind and self.distribution.engine_units:
            self.kind = "containerd"

    @cached_property
    def units(self) -> dict[str, str]:
        """The state of each unit that systemd knows."""
        states = {}
        for block in (self.host.output("services") or "").split("\n\n"):
            fields = dict(line.split("=", 1) for line in block.splitlines() if "=" in line)
            if fields.get("LoadState") == "loaded" and "Id" in fields:
                states[fields["Id"]] = fields.get("ActiveState", "")
        return states

    def is_active(self, unit: str) -> bool:
        return self.units.get(unit) == "active"

    @property
    def unit(self) -> str | None:
        names = self.distribution.engine_units or (ENGINE_UNITS.get(self.kind, ""),)
        known = [name for name in names if name in self.units]
        return next(filter(self.is_active, known), known[0] if known else None)

    @property
    def main_imports(self) -> list[str]:
        stated = strings(dig(read_toml(self.host.text(self.distribution.containerd_config)), "imports"))
        return stated or (["/etc/containerd/conf.d/*.toml"] if self.version and self.version >= (2, 2, 0) else [])

    @cached_property
    def containerd_files(self) -> dict[str, Table] | None:
        """The main file and its imports, in the order in which containerd merges them."""
        main = self.distribution.containerd_config
        if self.host.exists(main) is False:
            return {}
        files: dict[str, Table] = {}
        pending = [main]
        while pending:
            path = pending.pop(0)
            if path in files:
                continue
            config = read_toml(self.host.text(path))
            if config is None:
                return None
            files[path] = config
            imports = self.main_imports if path == main else strings(config.get("imports"))
            for pattern in (posixpath.join(posixpath.dirname(path), each) for each in imports):
                if self.host.exists(pattern) is None:
                    return None
                pending += [p for p in self.host.paths(pattern) if p.count("/") == pattern.count("/")]
        return files

    def _containerd(self) -> Runtimes | None:
        if self.containerd_files is None:
            return None
        found = Runtimes(self.distribution.containerd_config, "runc", {})
        for path, config in self.containerd_files.items():
            if section := cri_section(config):
                # Before 2.0, a later file replaces the whole section.
                base = found if self.version and self.version >= (2, 0, 0) else Runtimes(path, "runc", {})
                table = subtable(config, "plugins", section, "containerd")
                handlers = _handlers(subtable(table, "runtimes"), "options", "BinaryName")
                default = str(table.get("default_runtime_name") or base.default)
                found = Runtimes(
                    path, default, base.handlers | handlers, base.on_systemd | _on_systemd(subtable(table, "runtimes"))
                )
        return found

    @property
    def stray_drop_ins(self) -> list[str]:
        """Files beside the engine's own that define the nvidia runtime, and that it does not read."""
        if self.kind == "cri-o":
            return [path for path in self.host.paths("/etc/crio/conf.d/*") if "nvidia" in (self.host.text(path) or "")]
        if self.kind != "containerd" or self.containerd_files is None:
            return []
        folder = posixpath.dirname(self.distribution.containerd_config)
        unread = (path for path in self.host.paths(f"{folder}/*/*.toml") if path not in self.containerd_files)
        configs = {path: read_toml(self.host.text(path)) for path in unread}
        return [
            path
            for path, config in configs.items()
            if subtable(config, "plugins", cri_section(config) or "", "containerd", "runtimes", "nvidia")
        ]

    @property
    def crio_files(self) -> list[str]:
        return self.host.paths(CRIO_CONFIG) + self.host.paths(f"{CRIO_DROP_INS}/*")

    def _crio(self) -> Runtimes | None:
        if self.host.exists(CRIO_CONFIG) is None:
            return None
        found = Runtimes(CRIO_CONFIG, "crun" if self.version and self.version >= (1, 31, 0) else "runc", {})
        for path in self.crio_files:
            config = read_toml(self.host.text(path))
            if config is None:
                return None
            table = subtable(config, "crio", "runtime")
            handlers = _handlers(subtable(table, "runtimes"), "runtime_path")
            if handlers or "default_runtime" in table:
                found = Runtimes(path, str(table.get("default_runtime", found.default)), found.handlers | handlers)
        return found

    def _docker(self) -> Runtimes | None:
        config = {} if self.host.exists(DOCKER_CONFIG) is False else read_json(self.host.text(DOCKER_CONFIG))
        if config is None:
            return None
        handlers = _handlers(subtable(config, "runtimes"), "path")
        return Runtimes(DOCKER_CONFIG, str(config.get("default-runtime", "runc")), handlers)

    @cached_property
    def on_disk(self) -> Runtimes | None:
        read = {"containerd": self._containerd, "cri-o": self._crio, "docker": self._docker}.get(self.kind)
        return read() if read else None

    @cached_property
    def loaded(self) -> Runtimes | None:
        info = read_json(self.host.output("cri-info"))
        if table := subtable(info, "config", "containerd"):
            handlers = _handlers(subtable(table, "runtimes"), "options", "BinaryName")
            return Runtimes(
                "crictl info",
                str(table.get("defaultRuntimeName", "runc")),
                handlers,
                _on_systemd(subtable(table, "runtimes")),
            )
        listed = dig(info, "runtimeHandlers")
        if self.kind == "cri-o" and isinstance(listed, list) and (disk := self.on_disk):
            # CRI-O names its handlers but not its default.
            names = [name for each in listed if isinstance(name := dig(each, "name"), str) and name]
            default = disk.default if disk.default in names else "built-in"
            return Runtimes("crictl info", default, {name: disk.handlers.get(name, "") for name in names})
        return None

    @property
    def runtimes(self) -> Runtimes | None:
        """What new containers get."""
        return self.loaded or self.on_disk

    @property
    def is_down(self) -> bool:
        return self.unit is not None and not self.is_active(self.unit)

    @property
    def started(self) -> datetime | None:
        """When systemd last started the engine."""
        lines = lines_matching(_STARTED, self.host.output("journal") or "", 1)
        return logged_at(lines[0]) if lines else None

    def kubelet_setting(self, name: str, flag: str) -> str | None:
        config = self.host.text(self.distribution.kubelet_config) or ""
        match = re.search(rf"(?m)(?:^\s*\"?{name}\"?:|--{flag}=)\s*[\"']?([\w-]+)", config)
        return match[1] if match else None

    @property
    def systemd_cgroups(self) -> bool | None:
        """What the kubelet does counts before its file: a recent one takes the driver from the engine."""
        in_use = [systemd for path, systemd in POD_CGROUPS.items() if self.host.exists(path)]
        if len(in_use) == 1:
            return in_use[0]
        driver = self.kubelet_setting("cgroupDriver", "cgroup-driver")
        return driver == "systemd" if driver else None

    @property
    def cgroup_drivers_differ(self) -> bool:
        runtimes = self.runtimes
        if self.kind != "containerd" or not runtimes or not runtimes.nvidia or self.systemd_cgroups is None:
            return False
        return (runtimes.nvidia in runtimes.on_systemd) != self.systemd_cgroups
