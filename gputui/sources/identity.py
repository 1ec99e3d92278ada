"""Tells which node a host is."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from gputui.errors import Blocked
from gputui.evidence.objects import Node, condition

PATHS = ("/proc/sys/kernel/hostname", "/etc/machine-id", "/proc/sys/kernel/random/boot_id")


class Identity(NamedTuple):
    hostname: str
    machine_id: str
    boot_id: str

    @classmethod
    def from_files(cls, files: Mapping[str, str | None]) -> "Identity":
        hostname, machine_id, boot_id = ((files.get(path) or "").strip() for path in PATHS)
        return cls(hostname.lower(), machine_id, boot_id)

    def _matches(self, node: Node) -> int:
        info, ready = node.status.node_info, condition(node.status.conditions, "Ready")
        # A running kubelet reports the present boot, so this is a namesake: a clone in another cluster, say.
        if info.boot_id and self.boot_id not in ("", info.boot_id) and ready and ready.status == "True":
            return 0
        return (
            (bool(info.machine_id) and info.machine_id == self.machine_id)
            + (bool(info.boot_id) and info.boot_id == self.boot_id)
            + (self.hostname in (node.name, node.metadata.labels.get("kubernetes.io/hostname")))
        )

    def among(self, nodes: Iterable[Node]) -> Node | None:
        """Clones share a machine id and containers a boot id, so two of the three must match."""
        ids = (self.machine_id, self.boot_id)
        near = (n for n in nodes if n.status.node_info.machine_id in ids or n.status.node_info.boot_id in ids)
        return max((node for node in near if self._matches(node) >= 2), key=self._matches, default=None)

    def fits(self, node: Node) -> bool:
        """Where the cluster did not show the node, its name is all that there is to go by."""
        if node.metadata.uid:
            return self.among([node]) is not None
        return self.hostname in (node.name, node.name.partition(".")[0])

    def check(self, node: Node) -> None:
        if not self.fits(node):
            why = "its machine and boot ids are not the node's" if node.metadata.uid else "the cluster cannot be asked"
            raise Blocked(f"the host that was reached, {self.hostname or 'nameless'}, is not node {node.name}: {why}")
