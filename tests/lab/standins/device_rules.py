"""Stands in for each container's device cgroup: marker files in its bundle, which nvml.c can see."""

from pathlib import Path

BUNDLES = Path("/run/containerd/io.containerd.runtime.v2.task/k8s.io")

# Access that the legacy hook granted behind the OCI runtime's back.
UNDECLARED = "undeclared"
# The container's cgroup belongs to systemd.
SYSTEMD = "systemd"
DENIED = "denied"


def folder(bundle: Path) -> Path:
    return bundle / "device-rules"


def mark(bundle: Path, marker: str) -> None:
    folder(bundle).mkdir(exist_ok=True)
    (folder(bundle) / marker).touch()


def apply_declared(bundle: Path) -> None:
    """systemd writes the rules that it knows of, which revokes any others."""
    if all((folder(bundle) / marker).exists() for marker in (UNDECLARED, SYSTEMD)):
        mark(bundle, DENIED)


def reapply() -> None:
    for bundle in BUNDLES.glob("*"):
        apply_declared(bundle)
