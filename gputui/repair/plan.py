"""A plan is exactly what will be done. A preview is a plan with what the engineer needs to judge it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from msgspec import Struct

from gputui.evidence.objects import Ref
from gputui.repair.setup_choices import Choices
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.objects import CreateObject, PatchObject
from gputui.sources.host import Route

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
    # Other nodes that the same change to a shared object should repair.
    also_for: tuple[str, ...] = ()
    # Nodes that were asked for too, and whose guards expect nothing of it.
    left_out: tuple[str, ...] = ()
    setup: Choices = Choices()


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
    # How the host was reached, if it is another than gputui's own.
    route: Route | None = None

    @property
    def shared_objects(self) -> tuple[Ref, ...]:
        """What it changes that serves other nodes too."""
        changes = (step for step in self.steps if isinstance(step, PatchObject | CreateObject) and not step.temporary)
        return tuple(step.ref for step in changes if step.ref.kind != "Node")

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
    # The nodes whose hosts can be changed once the engineer has logged in.
    needs_password: tuple[str, ...] = ()
    in_cluster: bool = True

    @property
    def nodes(self) -> list[str]:
        return [self.plan.request.node]

    @property
    def undoing(self) -> bool:
        return self.plan.undoing

    @property
    def passphrase(self) -> tuple[str, str]:
        """What must be typed to approve a loss: in words, and as it is."""
        return "the node's name", self.plan.request.node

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
