"""A plan is exactly what will be done. A preview is a plan with what the engineer needs to judge it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from gputui.repair.steps.base import Loss, Step

if TYPE_CHECKING:
    StoredStep = Step
else:
    # The journal's decoder needs every kind spelled out.
    from gputui.repair.steps import AnyStep as StoredStep


class Request(Struct, frozen=True, omit_defaults=True):
    remedy: str
    node: str
    all_nodes: bool = False
    all_pods: bool = False
    plugin_version: str = ""
    smoke_test: bool = False
    timeout: float | None = None


class Check(Struct, frozen=True):
    """One guard's answer."""

    name: str
    state: Literal["passed", "not seen", "blocked"]
    detail: str

    def __str__(self) -> str:
        name = f'The guard "{self.name}" fails' if self.state == "blocked" else self.name
        return f"{name}: {self.detail.rstrip('.')}" if self.detail else name


class Plan(Struct, frozen=True):
    request: Request
    node_uid: str
    machine_id: str
    steps: tuple[StoredStep, ...]
    losses: tuple[Loss, ...]
    timeout: float
    undoing: bool = False
    # How many GPUs the node should offer afterwards; 0 when that is not known.
    expected_gpus: int = 0
    was_cordoned: bool = False
    # What a rollback leaves alone, because someone else has changed it.
    conflicts: tuple[str, ...] = ()

    @property
    def on_host(self) -> bool:
        return any(step.on_host for step in self.steps)


@dataclass(frozen=True)
class ShownStep:
    title: str
    command: str = ""
    diff: str = ""


@dataclass(frozen=True)
class Preview:
    title: str
    context: str
    plan: Plan
    checks: tuple[Check, ...]
    steps: tuple[ShownStep, ...] = ()
    proof: str = ""
    notes: tuple[str, ...] = ()
    # The run that this rolls back or resumes.
    run: str | None = None
    resuming: bool = False
    needs_password: bool = False
    in_cluster: bool = True

    @property
    def blockers(self) -> list[Check]:
        return [check for check in self.checks if check.state == "blocked"]

    @property
    def permanent_effects(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (step.permanent_effect for step in self.plan.steps))))

    @property
    def flags(self) -> set[str]:
        """The approvals that it needs."""
        return {loss.flag for loss in self.plan.losses}
