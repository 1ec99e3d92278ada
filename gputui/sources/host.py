"""The interface to a node's host, real or simulated."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Literal, Protocol

from msgspec import Struct

from gputui.evidence.host import Nvml, Probe

Access = Literal["granted", "through sudo", "needs password", "denied"]


class File(Struct, frozen=True):
    """Enough to bring a file back exactly. With `link`, the rest describes the link's target."""

    content: bytes
    mode: int = 0o644
    uid: int = 0
    gid: int = 0
    label: str = ""
    link: str = ""


class Host(Protocol):
    def find(self, pattern: str) -> list[str]:
        """Files that match a glob, or lie in a folder that does. PermissionError where it cannot look."""

    def read(self, path: str) -> str:
        """A file's text, for diagnosis. OSError where it cannot be read."""

    def run(self, argv: Sequence[str], timeout: float = 10) -> Probe:
        """Never raises: a missing program is exit status 127, a time-out 124."""

    def nvml(self, library: str | None) -> Nvml: ...

    def is_root(self) -> bool: ...

    def elevate(self) -> Access:
        """Makes later commands run as root, where that needs no prompt."""

    def load(self, path: str) -> File | None: ...

    def store(self, path: str, file: File | None) -> None:
        """Replaces or removes a file in one atomic step."""

    def lock(self) -> AbstractContextManager[None]:
        """Keeps other repairs off this host."""
