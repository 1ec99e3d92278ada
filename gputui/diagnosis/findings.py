"""The result of a diagnosis, in the shape of the public JSON format."""

from typing import Literal

from msgspec import UNSET, Struct, UnsetType

from gputui.evidence.snapshot import Clue, Gap

Severity = Literal["critical", "warning", "info"]
Confidence = Literal["confirmed", "likely", "possible"]
Status = Literal["recommended", "possible", "blocked"]
NodeState = Literal["broken", "in-progress", "unknown", "healthy"]


class Advice(Struct, frozen=True):
    id: str
    status: Status
    reason: str


class Finding(Struct, frozen=True):
    cause: str
    nodes: tuple[str, ...]
    severity: Severity
    confidence: Confidence
    summary: str
    evidence: tuple[Clue, ...]
    remedies: tuple[Advice, ...] = ()
    # What to do by hand, now or to make the fix last.
    next_steps: tuple[str, ...] = ()

    @property
    def recommended(self) -> str | None:
        return next((each.id for each in self.remedies if each.status == "recommended"), None)


class PodAccount(Struct, frozen=True):
    """Why one pod is Pending or failing."""

    name: str
    status: str
    well: bool
    reasons: tuple[Clue, ...]
    # For each node that it could use, the pods that hold its GPUs.
    holders: dict[str, list[str]]


class Diagnosis(Struct, frozen=True, kw_only=True):
    version: int = 1
    findings: tuple[Finding, ...]
    nodes: dict[str, NodeState]
    not_seen: tuple[Gap, ...]
    pod: PodAccount | UnsetType = UNSET

    @property
    def problems(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.severity != "info"]
