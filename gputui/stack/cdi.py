"""The host's CDI specs for `nvidia.com/gpu`, and what is wrong with them."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import msgspec

from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Part
from gputui.evidence.snapshot import Clue
from gputui.stack.configs import read_yaml

GPU_KIND = "nvidia.com/gpu"
# The unit with which setup renews a spec at every boot, and the drop-in that starts it.
REFRESH_FILES = (
    "/etc/systemd/system/gputui-cdi-refresh.service",
    "/etc/systemd/system/multi-user.target.d/gputui-cdi-refresh.conf",
)


class _Path(Part, frozen=True):
    path: str = ""
    host_path: str = ""


class _Edits(Part, frozen=True):
    device_nodes: tuple[_Path, ...] = ()
    mounts: tuple[_Path, ...] = ()
    hooks: tuple[_Path, ...] = ()


class _Device(Part, frozen=True):
    name: str | int
    container_edits: _Edits = _Edits()


class _Document(Part, frozen=True):
    kind: str
    cdi_version: str | float = ""
    devices: tuple[_Device, ...] = ()
    container_edits: _Edits = _Edits()


@dataclass(frozen=True)
class Spec:
    path: str
    kind: str
    version: str
    devices: tuple[str, ...]
    host_paths: tuple[str, ...]


def parse_spec(path: str, text: str | None) -> Spec | None:
    try:
        document = msgspec.convert(read_yaml(text), _Document)
    except msgspec.ValidationError:
        return None
    paths = (
        entry.host_path or entry.path
        for edits in (document.container_edits, *(device.container_edits for device in document.devices))
        for entry in edits.mounts + edits.device_nodes + edits.hooks
    )
    names = tuple(str(device.name) for device in document.devices)
    return Spec(path, document.kind, str(document.cdi_version), names, tuple(dict.fromkeys(filter(None, paths))))


class Cdi:
    def __init__(self, host: HostEvidence, folders: list[str]) -> None:
        self.host = host
        self.folders = folders

    @cached_property
    def files(self) -> list[str]:
        """The files that get loaded, lowest precedence first."""
        return [
            path
            for folder in self.folders
            for path in self.host.paths(f"{folder}/*")
            if posixpath.dirname(path) == folder and path.endswith((".yaml", ".json"))
        ]

    @cached_property
    def specs(self) -> list[Spec]:
        parsed = (parse_spec(path, self.host.text(path)) for path in self.files)
        return [spec for spec in parsed if spec and spec.kind == GPU_KIND]

    @property
    def all_seen(self) -> bool:
        looked = all(self.host.exists(f"{folder}/*") is not None for folder in self.folders)
        return looked and all(self.host.text(path) is not None for path in self.files)

    @cached_property
    def _definitions(self) -> dict[str, list[Spec]]:
        """For each device, the specs that define it in the folder that wins."""
        found: dict[str, list[Spec]] = defaultdict(list)
        for spec in self.specs:
            folder = posixpath.dirname(spec.path)
            for name in dict.fromkeys(spec.devices):
                found[name] = [*(s for s in found[name] if posixpath.dirname(s.path) == folder), spec]
        return found

    def missing(self) -> list[Clue]:
        if self.specs or not self.all_seen:
            return []
        return [Clue(" and ".join(self.folders), f"no readable spec defines {GPU_KIND}")]

    def conflicts(self) -> list[Clue]:
        clashes = {
            " and ".join(spec.path for spec in specs): name
            for name, specs in self._definitions.items()
            if len(specs) > 1
        }
        return [Clue(paths, f"both define {GPU_KIND}={name}") for paths, name in clashes.items()]

    def outdated(self) -> list[Clue]:
        nvml = self.host.nvml
        gpus = nvml.gpus if nvml and all(gpu.uuid for gpu in nvml.gpus) else ()
        uuids = {gpu.uuid for gpu in gpus} | {mig.uuid for gpu in gpus for mig in gpu.mig_devices}
        in_force = {specs[0] for specs in self._definitions.values() if len(specs) == 1}
        clues = []
        for spec in (each for each in self.specs if each in in_force):
            gone = [path for path in spec.host_paths if self.host.exists(path) is False]
            if gpus:
                gone += [name for name in spec.devices if name.startswith(("GPU-", "MIG-")) and name not in uuids]
            clues += [Clue(spec.path, f"names {each}, which is gone") for each in gone[:3]]
        return clues
