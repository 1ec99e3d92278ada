"""Logs, and objects that pods refer to. Nothing watches them, so they are read and read again where they matter."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from queue import SimpleQueue
from typing import NamedTuple

from gputui.evidence.objects import Object, Ref
from gputui.evidence.snapshot import LogKey
from gputui.sources.cluster import ClusterError
from gputui.sources.collector import LOG_READERS, Collector, Logs
from gputui.stack.attention import referred_objects, wanted_logs
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView

# The seconds for which a log of the node in view counts as current, and those for all else.
AGE_IN_VIEW, _AGE = 3.0, 30.0
# Out of view, what says nothing new is read ever more rarely, down to once in this many ages.
_RAREST = 16

Key = LogKey | Ref


class _Answer(NamedTuple):
    content: str | ClusterError | Object | None
    refreshes: int


@dataclass
class _Detail:
    # What the pod and node looked like when it was asked for; another state means another log.
    state: object
    asked: float
    answer: _Answer | None = None
    pending: bool = True
    rarity: int = 1


class Known(NamedTuple):
    logs: Logs
    referred: list[Object]
    # For each that has been read, how many refreshes had been asked for by then.
    refreshes: dict[Key, int]


def _states(view: NodeView, opened: bool) -> dict[Key, object]:
    states: dict[Key, object] = {}
    for key in wanted_logs(view, opened):
        pod = next(p for p in view.pods if (p.metadata.namespace, p.name) == key[:2])
        states[key] = (pod.metadata.uid, [each.restart_count for each in pod.statuses], view.allocatable)
    # They only add to a finding, and each one that comes or goes has all nodes judged again.
    return states if view.offers_all_gpus else states | dict.fromkeys(referred_objects(view))


class Details:
    """`serve` runs in each of the readers' threads. All else belongs to the one thread that calls `want`."""

    def __init__(self, collector: Collector, changed: Callable[[], None]) -> None:
        self._collector, self._changed = collector, changed
        self._wanted: dict[str, tuple[NodeView, bool, dict[Key, object]]] = {}
        self._details: dict[Key, _Detail] = {}
        self._requests: SimpleQueue[tuple[Key, _Detail, int] | None] = SimpleQueue()

    def serve(self) -> None:
        while request := self._requests.get():
            key, detail, refreshes = request
            content = self._collector.read_log(key) if isinstance(key, LogKey) else self._collector.fetch(key)
            same = detail.answer and str(detail.answer.content) == str(content)
            detail.rarity = min(2 * detail.rarity, _RAREST) if same else 1
            detail.answer, detail.pending = _Answer(content, refreshes), False
            self._changed()

    def stop(self) -> None:
        for _ in range(LOG_READERS):
            self._requests.put(None)

    def forget(self) -> None:
        self._wanted, self._details = {}, {}

    def known(self) -> Known:
        answers = {key: answer for key, each in self._details.items() if (answer := each.answer)}
        contents = {key: answer.content for key, answer in answers.items()}
        return Known(
            {k: each for k, each in contents.items() if isinstance(k, LogKey) and isinstance(each, str | ClusterError)},
            [each for each in contents.values() if isinstance(each, Object)],
            {key: answer.refreshes for key, answer in answers.items()},
        )

    def awaited_beyond(self, known: Known) -> bool:
        return not self._details.keys() <= known.refreshes.keys()

    def _current(self, key: Key, state: object, focused: bool, refreshes: int) -> _Detail:
        now, detail = self._collector.clock.monotonic(), self._details.get(key)
        if detail is None or detail.state != state:
            # Noted at once, as the next node may refer to the same object.
            detail = self._details[key] = _Detail(state, now)
            self._requests.put((key, detail, refreshes))
        elif not detail.pending and detail.answer:
            age = AGE_IN_VIEW if focused and isinstance(key, LogKey) else _AGE * detail.rarity
            if now - detail.asked > age or detail.answer.refreshes < refreshes:
                detail.asked, detail.pending = now, True
                self._requests.put((key, detail, refreshes))
        return detail

    def want(self, fleet: Fleet, focus: str | None, troubled: Collection[str], refreshes: int) -> None:
        """Asks for what this fleet calls for, and drops the rest.

        A node that was opened stays so while it is `troubled`, as its finding may rest on what opening it read.
        """
        earlier, self._wanted = self._wanted, {}
        details: dict[Key, _Detail] = {}
        for name, view in fleet.gpu_nodes.items():
            wanted, focused = earlier.get(name), name == focus
            opened = focused or (wanted is not None and wanted[1] and name in troubled)
            if not wanted or wanted[0] is not view or wanted[1] != opened:
                wanted = (view, opened, _states(view, opened))
            self._wanted[name] = wanted
            if wanted[2]:
                details |= {key: self._current(key, state, focused, refreshes) for key, state in wanted[2].items()}
        self._details = details
