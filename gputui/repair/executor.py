"""Takes an approved preview through locks and journal to its result."""

from collections.abc import Callable, Collection
from contextlib import ExitStack
from dataclasses import dataclass

from gputui.errors import READ_ONLY, Blocked, GputuiError
from gputui.evidence.text import plain
from gputui.repair.announce import announce
from gputui.repair.execution import Execution, Progress, Stop, Stopped
from gputui.repair.fleet.plan import AnyPreview
from gputui.repair.journal import Began, Ended, Journal, Outcome, RunWriter
from gputui.repair.ledger import JournalError
from gputui.repair.locks import leased
from gputui.repair.plan import Plan, Preview
from gputui.repair.planner import Planner
from gputui.repair.remedies import REMEDIES
from gputui.repair.world import World
from gputui.sources.cluster import ClusterError

Ending = tuple[Outcome, tuple[str, ...]]


class PlanChanged(Blocked):
    def __init__(self, preview: AnyPreview) -> None:
        why = f" ({preview.blockers[0]})" if preview.blockers else ""
        super().__init__(f"things have changed since the preview, so nothing was done{why}")
        self.preview = preview


@dataclass(frozen=True)
class Result:
    run: str
    outcome: Outcome
    details: tuple[str, ...]


def _same_change(approved: Plan, fresh: Plan) -> bool:
    fields = ("node_uid", "steps", "losses", "conflicts")
    return all(getattr(approved, name) == getattr(fresh, name) for name in fields)


def _stopped(writer: RunWriter, why: Exception) -> Ending:
    held = [step.title for step in writer.log.passes[-1].unreleased.values()]
    lines = (f"Stopped: {why}.", *(f"Not taken back yet: {title}." for title in held))
    return "stopped", tuple(map(plain, lines))


def check_approved(world: World, preview: AnyPreview, approved: Collection[str]) -> None:
    if world.read_only:
        raise Blocked(READ_ONLY)
    if preview.blockers:
        raise Blocked(str(preview.blockers[0]))
    if missing := sorted(preview.flags - set(approved)):
        raise Blocked(f"this needs your approval: pass {' '.join(f'--{flag}' for flag in missing)}")


class Executor:
    def __init__(self, world: World, report: Callable[[Progress], None], stop: Stop, part: str | None = None) -> None:
        """`part` is the run's id, where it is one node's part of a fleet's run."""
        self._world = world
        self._report = report
        self._stop = stop
        self._part = part

    def execute(self, preview: Preview, approved: Collection[str]) -> Result:
        """Raises Blocked, with nothing changed, unless the plan is approved in full and still holds."""
        self._world, journal = self._world.at(preview.plan.request.node), Journal(self._world.state_folder)
        check_approved(self._world, preview, approved)
        self._report(Progress("start", "Check the guards again"))
        fresh = self._preview_again(preview, journal)
        if fresh.blockers or fresh.resuming != preview.resuming or not _same_change(preview.plan, fresh.plan):
            raise PlanChanged(fresh)

        if self._stop.requested:
            raise Blocked(f"{self._stop.reason}; nothing was changed")
        with ExitStack() as journalling:
            with ExitStack() as locks:
                try:
                    writer = self._open(fresh, journal, journalling, locks)
                except GputuiError as error:
                    raise Blocked(f"{error}; nothing was changed") from None
                self._report(Progress("done", "Check the guards again"))
                outcome, details = self._see_through(writer, fresh.in_cluster)
            # Only now, so that a run which the journal shows as ended holds no lock.
            outcome, details = self._end(writer, outcome, details)
        failure = writer.log.passes[0].judged
        if failure and not fresh.plan.undoing and outcome.endswith("rolled back"):
            return Result(writer.log.id, "not fixed", (*failure.details, f"The changes were {outcome}.", *details))
        return Result(writer.log.id, outcome, details)

    def _open(self, preview: Preview, journal: Journal, journalling: ExitStack, locks: ExitStack) -> RunWriter:
        world, plan = self._world, preview.plan
        writer = RunWriter(
            journal.folder / preview.run if preview.run else journal.new_folder(world.clock.now(), self._part)
        )
        journalling.callback(writer.close)
        try:
            # A pass is on record before it takes a lock, so that no lock is left without a record.
            if not preview.resuming:
                self._begin(writer, plan)
            if plan.on_host:
                locks.enter_context(world.host.lock())
            if preview.in_cluster:
                plans = [each.plan for each in writer.log.passes]
                locks.enter_context(leased(world, plans, writer.log.id, self._stop.request))
        except GputuiError:
            writer.withdraw()
            raise
        return writer

    def _preview_again(self, preview: Preview, journal: Journal) -> Preview:
        # A part changes nothing beyond its node, so the rest of a large cluster need not be listed for each.
        alone = self._part is not None and not preview.plan.shared_objects
        planner = Planner(self._world, preview.plan.request, preview.run, alone=alone)
        if preview.run is None:
            return planner.fix()
        log = journal.find(preview.run)
        return planner.resume(log) if preview.resuming else planner.rollback(log)

    def _begin(self, writer: RunWriter, plan: Plan) -> None:
        world = self._world
        writer.append(Began(at=world.clock.now(), who=world.who, context=world.collector.context, plan=plan))

    def _end(self, writer: RunWriter, outcome: Outcome, details: tuple[str, ...]) -> Ending:
        now = self._world.clock.now()
        try:
            writer.append(Ended(at=now, outcome=outcome, details=details, unattended=self._stop.unattended))
        except JournalError as why:
            if outcome != "stopped":
                return _stopped(writer, why)
        return outcome, details

    def _announce(self, writer: RunWriter, state: str) -> None:
        try:
            announce(self._world, writer.log.passes[-1].plan, writer.log.id, state)
        except ClusterError as error:
            self._report(Progress("note", plain(f"could not record this on the node: {error}")))

    def _see_through(self, writer: RunWriter, in_cluster: bool) -> Ending:
        if in_cluster:
            self._announce(writer, "rolling back" if writer.log.passes[-1].plan.undoing else "running")
        try:
            outcome, details = self._finish(writer)
        except (Stopped, GputuiError) as why:
            outcome, details = _stopped(writer, why)
        if in_cluster:
            self._announce(writer, outcome)
        return outcome, tuple(map(plain, details))

    def _finish(self, writer: RunWriter, rescuing: bool = False) -> Ending:
        execution = Execution(self._world, writer, self._report, self._stop, rescuing)
        judged, plan = execution.judge(), writer.log.passes[-1].plan
        if judged.outcome != "not fixed":
            left_alone = execution.release()
            execution.confirm()
            return judged.outcome, (*judged.details, *left_alone)
        if REMEDIES[plan.request.remedy].keep_on_failure:
            kept = "The change stays, because undoing it unasked would be the greater risk."
            return "not fixed", (*judged.details, *execution.release(), kept)
        undo = self._own_rollback(writer, plan)
        if undo is None:
            return "not fixed", (*judged.details, *execution.release())
        self._report(Progress("heading", "Not fixed; rolling back"))
        self._begin(writer, undo)
        return self._finish(writer, execution.fragile)

    def _own_rollback(self, writer: RunWriter, plan: Plan) -> Plan | None:
        """None when there is nothing to undo. It asks for no approval beyond those that the repair had."""
        try:
            preview = Planner(self._world, plan.request, writer.log.id).rollback(writer.log)
        except GputuiError as error:
            raise Stopped(f"not fixed, and the rollback cannot be planned: {error}") from None
        if preview.blockers:
            raise Stopped(f"not fixed, and the rollback is blocked: {preview.blockers[0].detail}")
        if more := preview.flags - {loss.flag for loss in plan.losses}:
            raise Stopped(f"not fixed, and the rollback needs your approval of --{min(more)}")
        return preview.plan if preview.plan.steps else None
