"""The OCI bundle of a container that is being created."""

import json
import os
import signal
from pathlib import Path
from typing import NoReturn


def option(argv: list[str], name: str) -> str:
    return argv[argv.index(name) + 1]


def hand_over(program: str | Path, argv: list[str]) -> NoReturn:
    # Python ignores these, and the container would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program, [program, *argv])


class Bundle:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.rootfs = path / "rootfs"
        self.spec = json.loads((path / "config.json").read_text())

    @classmethod
    def being_created(cls, argv: list[str]) -> "Bundle | None":
        """The bundle that this runc command line creates, unless it is only a pod's sandbox."""
        if "create" not in argv:
            return None
        bundle = cls(Path(option(argv, "--bundle")))
        kind = bundle.spec.get("annotations", {}).get("io.kubernetes.cri.container-type")
        return None if kind == "sandbox" else bundle

    @property
    def env(self) -> dict[str, str]:
        return dict(entry.split("=", 1) for entry in self.spec["process"]["env"])

    def declares(self, device: str) -> bool:
        return any(entry["path"] == device for entry in self.spec["linux"].get("devices", []))

    def bind(self, source: str | Path, destination: str | Path, access: str = "ro") -> None:
        mount = {"source": str(source), "destination": str(destination)}
        self.spec["mounts"].append(mount | {"type": "bind", "options": ["rbind", "rprivate", access]})

    def save(self) -> None:
        (self.path / "config.json").write_text(json.dumps(self.spec))
