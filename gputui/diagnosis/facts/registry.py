"""Facts register themselves under their function's name, with hyphens."""

from collections.abc import Callable

from gputui.evidence.snapshot import Clue
from gputui.stack.node import NodeView
from gputui.stack.waiting import Situation

Fact = Callable[[NodeView], list[Clue]]
ClusterFact = Callable[[Situation], list[Clue]]
FACTS: dict[str, Fact] = {}
CLUSTER_FACTS: dict[str, ClusterFact] = {}


def fact(function: Fact) -> Fact:
    FACTS[function.__name__.replace("_", "-")] = function
    return function


def cluster_fact(function: ClusterFact) -> ClusterFact:
    CLUSTER_FACTS[function.__name__.replace("_", "-")] = function
    return function


def clue_if(holds: object, source: str, text: str) -> list[Clue]:
    return [Clue(source, text)] if holds else []
