"""Carries out one pass of a run: its steps, its proof and its cleaning up."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from gputui.errors import GputuiError
from gputui.evidence.text import plain
from gputui.repair import verification
from gputui.repair.journal import Done, Intent, Judged, Outcome, Released, RunWriter
from gputui.repair.ledger import JournalError
from gputui.repair.rollout import Rollout
from gputui.repair.steps.base import Step, StepFailed
from gputui.repair.steps.smoke import SmokeTest
from gputui.repair.world import World
from gputui.sources.host import Unreachable


@dataclass(frozen=True)
class Progress:
    """`start` opens a stage, which `done` or `failed` closes. `wait` replaces the last `wait`.

    In a fleet's run, `node` says whose turn it tells of, and `ended` gives that turn's outcome.
    """

    kind: Literal["start", "wait", "note", "done", "failed", "heading", "ended"]
    text: str
    node: str = ""


class Stop:
    """A request, from any thread, to end the run at the next safe point."""

    def __init__(self) -> None:
        self._event = threading.Event()
        self.reason = ""
        self.unattended = False
        # A fleet's run ends once the nodes that are under way have finished.
        self.pausing = False

    def hang_up(self) -> None:
        """The terminal is gone. An approved run goes on, as that is safer than being left halfway."""
        self.unattended = True

    def request(self, reason: str) -> None:
        self.reason = self.reason or reason
        self._event.set()

    @property
    def requested(self) -> bool:
        return self._event.is_set()


class Stopped(Exception):
    pass


class Execution:
    def __init__(
        self, world: World, writer: RunWriter, report: Callable[[Progress], None], stop: Stop, rescuing: bool = False
    ) -> None:
        """`rescuing`: the pass before this one failed at a point where the node must not be left."""
        self.world = world
        self._writer = writer
        self._report = report
        self._stop = stop
        self._pass = writer.log.passes[-1]
        self._plan = self._pass.plan
        self._rescuing = rescuing
        self.fragile = False

    def say(self, text: str) -> None:
        self._report(Progress("note", plain(text)))

    def keep(self, name: str, text: str) -> None:
        self._writer.keep(name, text)

    def wait(self, pending: Callable[[], str | None], at_most: float | None = None) -> None:
        clock, said = self.world.clock, None
        started = clock.monotonic()
        while True:
            lost_host = False
            try:
                reason = pending()
            except GputuiError as error:
                if not error.transient:
                    raise
                reason, lost_host = str(error), isinstance(error, Unreachable)
            waited = clock.monotonic() - started
            if reason is None or (at_most is not None and waited > at_most):
                return
            if at_most is None and waited > self._plan.timeout:
                # Without the host, nothing is known and nothing can be undone, so the run is left open.
                raise (Stopped if lost_host else StepFailed)(f"after {self._plan.timeout:g} s, {reason}")
            if reason != said:
                self._report(Progress("wait", plain(said := reason)))
            self._stop_if_asked()
            clock.sleep(min(0.25 + waited / 10, 2))

    def _stop_if_asked(self) -> None:
        if self._stop.requested and not (self.fragile or self._rescuing):
            raise Stopped(self._stop.reason)

    def _stage(self, title: str, work: Callable[[], None]) -> None:
        self._report(Progress("start", plain(title)))
        try:
            work()
        except GputuiError as error:
            self._report(Progress("failed", plain(str(error))))
            raise
        self._report(Progress("done", plain(title)))

    def _perform(self, index: int, step: Step) -> None:
        conflicts: tuple[str, ...] = ()

        def attempt() -> None:
            nonlocal conflicts
            left, conflicts = step.rebase(self.world) if step.restores else (step, ())
            if left:
                self._writer.append(Intent(at=self.world.clock.now(), index=index, step=left))
                left.apply(self)

        self._stop_if_asked()
        self.fragile = self.fragile or step.fragile
        self._stage(step.title, lambda: self.wait(attempt))
        self._writer.append(Done(at=self.world.clock.now(), index=index, conflicts=conflicts))
        self.fragile = step.fragile

    def _undone(self, steps: Sequence[Step]) -> list[Step]:
        lasting = [step for step in steps if not (step.temporary or self._plan.undoing)]
        undone: list[Step] = []

        def look() -> None:
            undone[:] = [step for step in lasting if step.in_effect(self.world) is False]

        self.wait(look)
        return undone

    def _first_to_do(self) -> int:
        """Trusts what can be seen over the journal: a timer, or someone else, may have undone a step."""
        steps, done = self._plan.steps, self._pass.done
        first = next((index for index in range(len(steps)) if index not in done), len(steps))
        if self._undone(steps[:first]):
            return 0
        # A sequence that must not be left halfway is done again whole, as its timer may have run out.
        while 0 < first < len(steps) and (steps[first - 1].fragile or steps[first - 1].temporary):
            first -= 1
        return first

    def _carry_out(self) -> tuple[Outcome, tuple[str, ...]]:
        plan, todo = self._plan, list(enumerate(self._plan.steps))[self._first_to_do() :]
        for index, step in todo:
            if not isinstance(step, SmokeTest):
                self._perform(index, step)
        rollout = Rollout(self, plan)
        if plan.undoing:
            if rollout.reaches_others:
                self._stage("Watch the other nodes", rollout.watch_rollback)
            conflicts = tuple(dict.fromkeys([*plan.conflicts, *self._pass.conflicts]))
            return "partly rolled back" if conflicts else "rolled back", (*conflicts, *rollout.after_rollback)
        self._stage("Verify", lambda: verification.prove(self, plan))
        for index, step in todo:
            if isinstance(step, SmokeTest):
                self._perform(index, step)
        if rollout.reaches_others:
            self._stage("Watch the other nodes", rollout.watch)
        return verification.conclude(self, plan, rollout)

    def judge(self) -> Judged:
        """Raises Stopped where the run can be resumed, as it must be when a rollback fails."""
        # A success from before an interruption is proved anew: the timed revert may have fired since.
        if self._pass.judged is None or self._pass.judged.outcome in ("fixed", "partly fixed"):
            try:
                outcome, details = self._carry_out()
            except JournalError:
                raise
            except GputuiError as error:
                if self._plan.undoing:
                    raise Stopped(f"the rollback failed: {error}") from None
                outcome, details = "not fixed", (str(error),)
            self._writer.append(Judged(at=self.world.clock.now(), outcome=outcome, details=tuple(map(plain, details))))
        assert self._pass.judged
        return self._pass.judged

    def release(self) -> list[str]:
        """Undoes the temporary steps, and returns what had to be left."""
        left_alone: list[str] = []
        self.fragile = True
        for index, step in self._pass.unreleased.items():
            if (inverse := step.inverse()) is None:
                continue

            def attempt(inverse: Step = inverse) -> None:
                left, conflicts = inverse.rebase(self.world)
                left_alone.extend(conflicts)
                if left:
                    left.apply(self)

            try:
                self._stage(inverse.title, lambda: self.wait(attempt))
            except GputuiError as error:
                raise Stopped(f"{inverse.title} failed: {error}") from None
            self._writer.append(Released(at=self.world.clock.now(), index=index))
        return left_alone

    def confirm(self) -> None:
        """For a success, once no timer is left: that none fired between the proof and its cancelling."""
        if undone := self._undone([step for step in self._plan.steps if step.on_host]):
            raise Stopped(f'"{undone[0].title}" has been undone since the proof')
