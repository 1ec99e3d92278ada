"""What every kind of step can do."""

from collections.abc import Callable
from typing import Literal, NamedTuple, Protocol

from msgspec import Struct

from gputui.errors import GputuiError
from gputui.repair.world import World

Flag = Literal["interrupt-workloads", "delete-emptydir-data", "delete-bare-pods", "all-nodes"]


class StepFailed(GputuiError):
    pass


class Loss(Struct, frozen=True):
    """Something that needs its own approval. `flag` is the command-line option that gives it."""

    flag: Flag
    what: str
    items: tuple[str, ...]


class Rehearsal(NamedTuple):
    """A step bound to the state that it found, with what it will do. No step: there is nothing to do."""

    step: "Step | None"
    command: str = ""
    diff: str = ""


class Rebase(NamedTuple):
    """What is left to do of an undoing step, and what others have changed since and is left alone."""

    step: "Step | None"
    conflicts: tuple[str, ...] = ()


class Run(Protocol):
    """What a step may ask of the run that it is part of."""

    world: World

    def say(self, text: str) -> None: ...

    def keep(self, name: str, text: str) -> None:
        """Saves text beside the journal."""

    def wait(self, pending: Callable[[], str | None], at_most: float | None = None) -> None:
        """Polls until `pending` returns no reason. StepFailed at the run's deadline; silent after `at_most`."""


class Step(Struct, frozen=True, kw_only=True, tag_field="step", tag=True, omit_defaults=True):
    """Applying a step twice is safe, so that a run can be resumed without knowing how far it got."""

    title: str
    # Undone when the run ends, however it ends.
    temporary: bool = False
    # The node is in no state to be left after this step.
    fragile: bool = False
    # It undoes an earlier step, so it goes around what others have changed instead of stopping at it.
    restores: bool = False

    @property
    def on_host(self) -> bool:
        return False

    @property
    def permanent_effect(self) -> str | None:
        """What a rollback cannot bring back."""
        return None

    def losses(self) -> list[Loss]:
        return []

    def rehearse(self, world: World) -> Rehearsal:
        """Only reads and dry runs. Raises GputuiError where applying would be refused."""
        raise NotImplementedError

    def apply(self, run: Run) -> None:
        raise NotImplementedError

    def in_effect(self, world: World) -> bool | None:
        """None for an action, which leaves no state to look at."""
        return None

    def inverse(self) -> "Step | None":
        return None

    def rebase(self, world: World) -> Rebase:
        return Rebase(None if self.in_effect(world) else self)
