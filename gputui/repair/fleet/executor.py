"""Gives each node its turn, and stops at the first failure."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from itertools import count as numbers

from gputui.errors import GputuiError
from gputui.evidence.text import count, plain, some
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import Ending, Executor, PlanChanged, Result, check_approved
from gputui.repair.fleet.journal import FILE, PART, FleetLog, History, Opened
from gputui.repair.fleet.plan import FleetPreview
from gputui.repair.fleet.planner import SUCCESSES, still_in_effect
from gputui.repair.fleet.relapses import relapses
from gputui.repair.journal import Ended, Journal
from gputui.repair.ledger import JournalError, Ledger
from gputui.repair.plan import Preview
from gputui.repair.world import World

_MOST_NAMED = 20


def _succeeded(part: Preview, result: Result | GputuiError) -> bool:
    wanted = ("rolled back", "partly rolled back") if part.undoing else SUCCESSES
    return isinstance(result, Result) and result.outcome in wanted


def _told(result: Result | GputuiError) -> str:
    return plain(" ".join((f"{result.outcome}.", *result.details)) if isinstance(result, Result) else f"{result}.")


class FleetExecutor:
    def __init__(self, world: World, report: Callable[[Progress], None], stop: Stop) -> None:
        self._world, self._report, self._stop = world, report, stop
        self._journal = Journal(world.state_folder)

    def execute(self, preview: FleetPreview, approved: Collection[str]) -> Result:
        """Raises what the first node raises if that cannot begin, as nothing has been changed then."""
        world = self._world
        check_approved(world, preview, approved)
        folder = self._journal.folder / preview.run if preview.run else self._journal.new_folder(world.clock.now())
        with closing(Ledger(folder / FILE)) as ledger:
            try:
                ledger.write(self._opening(preview))
                outcome, details = self._take_turns(preview, approved, folder.name)
            except GputuiError:
                ledger.withdraw()
                raise
            try:
                ledger.write(
                    Ended(at=world.clock.now(), outcome=outcome, details=details, unattended=self._stop.unattended)
                )
            except JournalError as why:
                outcome, details = "stopped", (*details, f"Stopped: {why}.")
        return Result(folder.name, outcome, details)

    def _opening(self, preview: FleetPreview) -> Opened:
        return Opened(
            at=self._world.clock.now(),
            who=self._world.who,
            context=preview.context,
            request=preview.request,
            undoing=preview.undoing,
            uids={part.nodes[0]: part.plan.node_uid for part in preview.parts},
            left_out=preview.left_out,
        )

    def _turn(self, part: Preview, approved: Collection[str], run: str) -> Result | GputuiError:
        def report(progress: Progress) -> None:
            self._report(replace(progress, node=part.nodes[0]))

        result: Result | GputuiError
        try:
            result = Executor(self._world, report, self._stop, part=run).execute(part, approved)
        except GputuiError as error:
            result = error
        report(Progress("ended", result.outcome if isinstance(result, Result) else "blocked"))
        return result

    def _take_turns(self, preview: FleetPreview, approved: Collection[str], run: str) -> Ending:
        used = [int(name.partition(PART)[2]) for name in self._journal.ids() if name.startswith(run + PART)]
        names = (f"{run}{PART}{number:04}" for number in numbers(max(used, default=0) + 1))
        batches, waiting = list(filter(None, preview.batches)), preview.nodes
        done: list[Preview] = []
        relapsed: list[str] = []
        for index, batch in enumerate(batches):
            if self._stop.requested or self._stop.pausing:
                why = f"Stopped: {self._stop.reason}." if self._stop.requested else "Paused."
                return "stopped", (why, self._untouched(waiting))
            title = f"Batch {index} of {len(batches) - 1}" if index else "Canary"
            self._report(Progress("heading", plain(f"{title}: {some([part.nodes[0] for part in batch])}")))
            with ThreadPoolExecutor(len(batch)) as pool:
                turns = [pool.submit(self._turn, part, approved, part.run or next(names)) for part in batch]
            results, waiting = [turn.result() for turn in turns], waiting[len(batch) :]
            if index == 0 and isinstance(results[0], GputuiError):
                raise results[0]
            ended = zip(batch, results, strict=True)
            if failures := [
                f"{part.nodes[0]}: {_told(result)}" for part, result in ended if not _succeeded(part, result)
            ]:
                changed = any(isinstance(result, PlanChanged) for result in results)
                hint = ["Resuming shows the new preview."] * changed
                return "stopped", (*failures, *hint, *([self._untouched(waiting)] if waiting else []))
            done += batch
            if (relapsed := list(map(plain, relapses(self._world, preview, done, batch)))) and waiting:
                return "stopped", (*relapsed, self._untouched(waiting))
        outcome, details = self._conclusion(preview, run)
        return "partly fixed" if relapsed and outcome == "fixed" else outcome, (*details, *relapsed)

    def _untouched(self, nodes: list[str]) -> str:
        return plain(f"{count(len(nodes), 'node')} had no turn: {some(nodes)}.")

    def _conclusion(self, preview: FleetPreview, run: str) -> Ending:
        try:
            log = History(self._world.state_folder).find(run)
        except JournalError as why:
            return "stopped", (f"Stopped: {why}.",)
        assert isinstance(log, FleetLog)
        parts = still_in_effect(log) if preview.undoing else list(log.latest.values())
        doubts = {
            part.passes[0].plan.request.node: " ".join((f"{part.state}.", *(part.ended.details if part.ended else ())))
            for part in parts
            if preview.undoing or part.state != "fixed"
        }
        doubts = {node: why for node, why in doubts.items() if node not in preview.needless}
        left_out = ({} if preview.undoing else log.passes[0].left_out) | preview.left_out
        doubts |= {node: f"left out. {why}." for node, why in left_out.items()}
        lines = [plain(f"{node}: {why}") for node, why in doubts.items()]
        more = [f"`gputui history -o json` has {len(lines) - _MOST_NAMED} more."] * (len(lines) > _MOST_NAMED)
        word = "rolled back" if preview.undoing else "fixed"
        done = f"{count(sum(part.state == word for part in log.latest.values()), 'node')} {word}."
        details = (done, *lines[:_MOST_NAMED], *more)
        if any(part.needs_attention for part in log.parts):
            return "stopped", details
        if preview.undoing:
            return "partly rolled back" if doubts else "rolled back", details
        return "partly fixed" if doubts else "fixed", details
