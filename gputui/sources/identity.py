"""Tells which node a host is."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from gputui.evidence.objects import Node
from gputui.sources.host import Host


class Identity(NamedTuple):
    hostname: str
    machine_id: str
    boot_id: str

    @classmethod
    def of(cls, host: Host) -> "Identity":
        def read(path: str) -> str:
            with suppress(OSError):
                return host.read(path).strip()
            return ""

        paths = ("/proc/sys/kernel/hostname", "/etc/machine-id", "/proc/sys/kernel/random/boot_id")
        hostname, machine_id, boot_id = map(read, paths)
        return cls(hostname.lower(), machine_id, boot_id)

    def _matches(self, node: Node) -> int:
        info = node.status.node_info
        return (
            (bool(info.machine_id) and info.machine_id == self.machine_id)
            + (bool(info.boot_id) and info.boot_id == self.boot_id)
            + (self.hostname in (node.name, node.metadata.labels.get("kubernetes.io/hostname")))
        )

    def among(self, nodes: Iterable[Node]) -> Node | None:
        """Clones share a machine id and containers a boot id, so two of the three must match."""
        return max((node for node in nodes if self._matches(node) >= 2), key=self._matches, default=None)
