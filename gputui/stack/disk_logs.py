"""The stack's logs as the kubelet keeps them on the host, for when the cluster is out of reach."""

import re

from gputui.evidence.host import HostEvidence
from gputui.evidence.snapshot import Clue

POD_LOGS = "/var/log/pods"
_OPERANDS = {
    "driver": "nvidia*-driver-",
    "toolkit": "nvidia-container-toolkit-",
    "plugin": "*device-plugin-",
    "validator": "nvidia-operator-validator-",
    "mig": "nvidia-mig-manager-",
}
PATTERNS = {name: f"{POD_LOGS}/*_{prefix}*/*/*.log" for name, prefix in _OPERANDS.items()}
_CRI_PREFIX = re.compile(r"(?m)^\S+ std(?:out|err) [FP] ")


def _last_written(text: str) -> str:
    return text.rstrip().rpartition("\n")[2].partition(" ")[0]


def disk_log(host: HostEvidence, operand: str) -> list[Clue]:
    """The log that was written last. Those of earlier runs and finished init containers are history."""
    logs = {path: text for path in host.paths(PATTERNS[operand]) if (text := host.text(path))}
    path = max(logs, key=lambda each: ("sidecar" not in each, _last_written(logs[each])), default=None)
    return [Clue(path, _CRI_PREFIX.sub("", logs[path]))] if path else []
