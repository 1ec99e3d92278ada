"""Everything observed at one moment."""

from datetime import datetime
from typing import NamedTuple, TypeVar, cast

from msgspec import Struct

from gputui.evidence.figures import Figures
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Object, Pod

Kind = TypeVar("Kind", bound=Object)


class LogKey(NamedTuple):
    namespace: str
    pod: str
    container: str
    previous: bool = False

    @classmethod
    def of(cls, pod: Pod, container: str, previous: bool = False) -> "LogKey":
        return cls(pod.metadata.namespace, pod.name, container, previous)

    def __str__(self) -> str:
        return f"{'previous ' if self.previous else ''}log of {self.namespace}/{self.pod} ({self.container})"


class Clue(Struct, frozen=True):
    """A line or value, and where it was seen."""

    source: str
    text: str


class Gap(Struct, frozen=True):
    """Something that was not seen, and how to see it."""

    what: str
    why: str
    how: str


class Evidence(Struct, frozen=True):
    taken: datetime
    context: str = ""
    objects: dict[str, tuple[Object, ...]] = {}
    listed: frozenset[str] = frozenset()
    logs: dict[LogKey, str] = {}
    hosts: dict[str, HostEvidence] = {}
    gaps: tuple[Gap, ...] = ()
    # The listed kinds may have more objects than these.
    partial: bool = False
    # Text whose origin within the stack is not known, by node. The name is empty where that is unknown too.
    loose: dict[str, Clue] = {}
    # Only a capture has them; a live session asks its meter.
    figures: dict[str, Figures] = {}

    @property
    def unreached(self) -> dict[str, str]:
        """What went wrong on the way to each remote host that could not be read."""
        return {gap.what.removeprefix("host "): gap.why for gap in self.gaps if gap.what.startswith("host ")}

    def all(self, kind: type[Kind]) -> tuple[Kind, ...]:
        return cast(tuple[Kind, ...], self.objects.get(kind.__name__, ()))
