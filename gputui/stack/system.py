"""The node's operating system, and whether its kernel takes only signed modules."""

import re
from dataclasses import dataclass
from typing import Literal

from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Node

OS_RELEASE = "/etc/os-release"
LOCKDOWN = "/sys/kernel/security/lockdown"
SIGNATURES_ENFORCED = "/sys/module/module/parameters/sig_enforce"

Family = Literal["ubuntu", "debian", "rhel", "other"]
_IDS = {
    "Ubuntu": "ubuntu",
    "Debian": "debian",
    r"Red Hat Enterprise Linux \d": "rhel",
    "Rocky": "rocky",
    "AlmaLinux": "almalinux",
    "CentOS": "centos",
    "Oracle Linux": "ol",
}
_FAMILIES: dict[str, Family] = {
    "ubuntu": "ubuntu",
    "debian": "debian",
    **dict.fromkeys(("rhel", "rocky", "almalinux", "centos", "ol"), "rhel"),
}


@dataclass(frozen=True)
class System:
    name: str
    id: str
    # Digits and dots only, as it goes into commands. It is the major version alone, except on Ubuntu.
    release: str
    family: Family
    # As Kubernetes names it; empty where it was not seen.
    architecture: str


def system_of(node: Node, host: HostEvidence) -> System:
    fields = dict(re.findall(r"""(?m)^(\w+)=["']?([^"'\n]*)""", host.text(OS_RELEASE) or ""))
    name = fields.get("PRETTY_NAME") or node.status.node_info.os_image
    known = fields.get("ID") or next((each for pattern, each in _IDS.items() if re.search(pattern, name)), "")
    numbers = re.search(r"\d+\.\d+" if known == "ubuntu" else r"\d+", fields.get("VERSION_ID") or name, re.ASCII)
    family = _FAMILIES.get(known, "other") if numbers else "other"
    architecture = node.metadata.labels.get("kubernetes.io/arch", "")
    return System(name or "an unknown system", known, numbers[0] if numbers else "", family, architecture)


def needs_signed_modules(host: HostEvidence) -> bool | None:
    """Secure Boot matters through the lockdown that it turns on."""
    lockdown, enforced = host.text(LOCKDOWN), host.text(SIGNATURES_ENFORCED)
    if (lockdown and "[none]" not in lockdown) or (enforced or "").startswith("Y"):
        return True
    said = re.search(r"(?i)secure ?boot (en|dis)abled", host.output("kernel-log") or "")
    if said and not lockdown:
        return said[1].lower() == "en"
    return False if lockdown or host.exists(LOCKDOWN) is False else None
