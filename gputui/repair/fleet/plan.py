"""What is asked of many nodes, and its preview."""

from dataclasses import dataclass, field

from msgspec import Struct

from gputui.repair.plan import Check, Preview, Request


class FleetRequest(Struct, frozen=True):
    # What is done on each node; its own `node` is empty.
    each: Request
    nodes: tuple[str, ...]
    max_unavailable: int = 1


@dataclass(frozen=True)
class FleetPreview:
    title: str
    context: str
    request: FleetRequest
    # In the order of their turns.
    parts: tuple[Preview, ...]
    # Nodes whose guards say no, and why. Those in `needless` are well without the remedy.
    left_out: dict[str, str] = field(default_factory=dict)
    needless: tuple[str, ...] = ()
    # What was wrong with each node beforehand.
    causes: dict[str, set[str]] = field(default_factory=dict)
    blockers: list[Check] = field(default_factory=list)
    notes: tuple[str, ...] = ()
    run: str | None = None
    undoing: bool = False
    needs_password: tuple[str, ...] = ()

    @property
    def nodes(self) -> list[str]:
        return [part.plan.request.node for part in self.parts]

    @property
    def batches(self) -> list[tuple[Preview, ...]]:
        size = self.request.max_unavailable
        return [self.parts[:1], *(self.parts[start : start + size] for start in range(1, len(self.parts), size))]

    @property
    def flags(self) -> set[str]:
        return {flag for part in self.parts for flag in part.flags}

    @property
    def passphrase(self) -> tuple[str, str]:
        return "the node count", str(len(self.parts))


AnyPreview = Preview | FleetPreview
