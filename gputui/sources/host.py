"""The interface to a node's host: local, remote or simulated."""

import re
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from msgspec import Struct

from gputui.errors import GputuiError
from gputui.evidence.host import HostEvidence, Nvml, Probe
from gputui.sources.identity import Identity

Access = Literal["granted", "through sudo", "needs password", "denied"]
Via = Literal["", "ssh", "pod"]
LARGEST_FILE = 8 * 1024 * 1024
RUN_FOLDER = "/run/gputui"
LOCKED = "another gputui is repairing this host; wait for it to end"
# As sudo and sudo-rs say it.
SUDO_ASKS = re.compile("password|authentication is required")
TAIL_LINES = 2000
MOST_TAILS = 60


class Unreachable(GputuiError):
    """There is no way to the host just now."""

    @property
    def transient(self) -> bool:
        return True


class CutOff(Unreachable):
    """The connection broke after the host had begun a command."""


class Route(Struct, frozen=True, omit_defaults=True):
    """How to reach another node's host."""

    via: Via = ""
    # ssh's destination, with {node} and {address} to fill in.
    ssh_to: str = ""
    helper_image: str = ""
    helper_namespace: str = "kube-system"


class File(Struct, frozen=True):
    """Enough to bring a file back exactly. With `link`, the rest describes the link's target."""

    content: bytes
    mode: int = 0o644
    uid: int = 0
    gid: int = 0
    label: str = ""
    link: str = ""


class Survey(Struct, frozen=True):
    """What to find out in one round trip. A glob that ends in * also takes the files in the folders it matches."""

    read: Sequence[str] = ()
    note: Sequence[str] = ()
    # Logs, of which only the end is read.
    tail: Sequence[str] = ()
    commands: Mapping[str, Sequence[str]] = {}
    read_gpus: bool = False
    # NVML's library, where it is off the linker's path.
    library: str | None = None

    @property
    def patterns(self) -> dict[str, bool]:
        """Each glob, and whether its files' text is wanted. A relative one, from a host's config, names nothing."""
        wanted = dict.fromkeys(self.note, False) | dict.fromkeys(self.read, True)
        return {pattern: wanted[pattern] for pattern in wanted if pattern.startswith("/") and "\0" not in pattern}


class Host(Protocol):
    """On a remote host, any method may raise Unreachable."""

    @property
    def via(self) -> Via: ...

    @property
    def identity(self) -> Identity: ...

    def survey(self, wanted: Survey) -> HostEvidence:
        """A glob whose folder may not be read is left out of `looked_at`."""

    def run(self, argv: Sequence[str], timeout: float = 10) -> Probe:
        """A missing program is exit status 127, a time-out 124."""

    def nvml(self, library: str | None) -> Nvml | None:
        """None where there is nothing to ask the GPUs with."""

    def is_root(self) -> bool: ...

    def elevate(self) -> Access:
        """Makes later commands run as root, where that needs no prompt."""

    def log_in(self) -> None:
        """Asks on the terminal for what `elevate` lacked."""

    def load(self, path: str) -> File | None: ...

    def store(self, path: str, file: File | None) -> None:
        """Replaces or removes a file in one atomic step."""

    def lock(self) -> AbstractContextManager[None]:
        """Keeps other repairs off this host."""

    def close(self) -> None:
        """Ends the connection, and removes whatever was made for it."""


def fixed_folder(pattern: str) -> str:
    """The deepest folder of a glob that has no wildcard in it."""
    fixed = min((index for index in map(pattern.find, "*?[") if index >= 0), default=len(pattern))
    return pattern[:fixed].rpartition("/")[0] or "/"
