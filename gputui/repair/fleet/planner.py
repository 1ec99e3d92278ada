"""Previews for many nodes, from one look at the cluster. Each node is put to its own guards."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace as replace_field

from msgspec.structs import replace

from gputui.errors import Blocked, GputuiError
from gputui.evidence.text import count, plain, some
from gputui.repair.assessment import assess
from gputui.repair.fleet.journal import FleetLog
from gputui.repair.fleet.plan import AnyPreview, FleetPreview, FleetRequest
from gputui.repair.journal import RunLog
from gputui.repair.ledger import StillRunning
from gputui.repair.plan import Check, Preview
from gputui.repair.planner import Planner, remedy_named, unknown_node
from gputui.repair.steps.base import Step
from gputui.repair.steps.objects import CreateObject, PatchObject
from gputui.repair.world import World
from gputui.stack.fleet import Fleet

_PLANNERS = 8
SUCCESSES = ("fixed", "partly fixed")
Previews = dict[str, Preview | GputuiError]


def _refusal(outcome: Preview | GputuiError) -> str | None:
    if isinstance(outcome, GputuiError):
        return plain(str(outcome))
    return str(outcome.blockers[0]) if outcome.blockers else None


def _shared_change(part: Preview) -> list[Step]:
    shared = part.plan.shared_objects
    return [step for step in part.plan.steps if isinstance(step, PatchObject | CreateObject) and step.ref in shared]


def _changes_own_node(part: Preview) -> bool:
    return any(step.on_host or (isinstance(step, PatchObject) and step.ref.kind == "Node") for step in part.plan.steps)


def _has_failed(part: RunLog) -> bool:
    """One that succeeded and was then rolled back was not wanted."""
    judged = part.passes[0].judged
    return part.state == "abandoned" or (judged is not None and judged.outcome == "not fixed")


class FleetPlanner:
    def __init__(self, world: World, request: FleetRequest) -> None:
        self._world, self._request = world, request
        self._remedy = remedy_named(request.each.remedy)

    def _look(self, nodes: Collection[str]) -> Fleet:
        collector = self._world.collector
        fleet = collector.observe(nodes)
        here = collector.local_node(fleet)
        if self._remedy.needs_host and here and here.name in nodes and not collector.host.is_root():
            collector.host.elevate()
            return collector.observe(nodes)
        return fleet

    def _planner(self, fleet: Fleet, node: str, part: RunLog | None = None) -> Planner:
        return Planner(self._world, replace(self._request.each, node=node), part.id if part else None, fleet)

    def _each(self, nodes: list[str], preview: Callable[[str], Preview]) -> Previews:
        def attempt(node: str) -> Preview | GputuiError:
            try:
                return preview(node)
            except GputuiError as error:
                return error

        with ThreadPoolExecutor(_PLANNERS) as pool:
            return dict(zip(nodes, pool.map(attempt, nodes), strict=True))

    def _gathered(self, title: str, fleet: Fleet, previews: Previews, undoing: bool = False) -> FleetPreview:
        refused = {node: why for node, each in previews.items() if (why := _refusal(each))}
        made = {node: each for node, each in previews.items() if isinstance(each, Preview)}
        parts = tuple(each for node, each in made.items() if node not in refused)
        verdicts = {} if undoing else assess(fleet).verdicts
        states = {node: verdict.state for node, verdict in verdicts.items()}
        needless = [
            n for n in made if n in refused and states.get(n) == "healthy" and self._remedy.repairs(made[n].plan)
        ]
        why = next((f"{node}: {why}" for node, why in refused.items()), "")
        return FleetPreview(
            f"{title} on {count(len(parts) or len(previews), 'node')}",
            self._world.collector.context,
            self._request,
            parts,
            {node: why for node, why in refused.items() if node not in needless},
            tuple(needless),
            {node: {each.cause for each in verdicts[node].findings} for node in made if node in verdicts},
            [Check("Some node can be changed", "blocked", why)] if refused and not parts else [],
            undoing=undoing,
            needs_password=tuple(node for each in made.values() for node in each.needs_password),
        )

    def _once_for_all(self, whole: FleetPreview) -> Preview:
        """No canary can go first where all nodes share what is changed."""
        first, *others = whole.parts
        watched = tuple(each.plan.request.node for each in others)
        notes = [f"It is not expected to help {node}. {why}." for node, why in whole.left_out.items()]
        notes += [f"This one change serves {some(watched, 20)} too, so there is no canary or batch."] * bool(watched)
        plan = replace(
            first.plan, request=replace(first.plan.request, also_for=watched, left_out=tuple(whole.left_out))
        )
        return replace_field(first, title=whole.title, plan=plan, notes=(*notes, *first.notes))

    def fix(self) -> AnyPreview:
        fleet = self._look(self._request.nodes)
        if unknown := [node for node in self._request.nodes if node not in fleet.nodes]:
            raise unknown_node(fleet.evidence, unknown[0])
        # The canary is the node with the least to lose.
        nodes = sorted(self._request.nodes, key=lambda node: (sum(fleet.nodes[node].used.values()), node))
        whole = self._gathered(self._remedy.id, fleet, self._each(nodes, lambda node: self._planner(fleet, node).fix()))
        shared = [part for part in whole.parts if part.plan.shared_objects]
        if not shared:
            return whole
        first, why = shared[0].nodes[0], ""
        if unlike := [part.nodes[0] for part in whole.parts if _shared_change(part) != _shared_change(shared[0])]:
            why = f"{some(unlike)} calls for another change than {first}; repair them apart"
        elif any(_changes_own_node(part) for part in whole.parts[1:]):
            why = f"each node needs changes of its own besides; repair {first} alone first, and then the rest"
        if why:
            return replace_field(whole, blockers=[Check("One change serves all", "blocked", why)])
        return self._once_for_all(whole)

    def _check_idle(self, log: FleetLog) -> None:
        if log.running:
            raise StillRunning(log.id)

    def resume(self, log: FleetLog) -> FleetPreview:
        self._check_idle(log)
        if log.passes[-1].undoing and log.needs_attention:
            return self.rollback(log)
        latest, approved = log.latest, log.passes[0].uids
        halfway = [node for node, part in latest.items() if part.needs_attention]
        failed = [node for node, part in latest.items() if node not in halfway and _has_failed(part)]
        nodes = [*halfway, *(node for node in approved if node not in latest), *failed]
        # Nodes that could not be reached last time still get their turn.
        if not (log.needs_attention or (nodes and log.state == "partly fixed")):
            raise Blocked(f"run {log.id} has ended ({log.state}); there is nothing to resume")
        fleet = self._look(nodes)

        def preview(node: str) -> Preview:
            if node in halfway:
                return self._planner(fleet, node, latest[node]).resume(latest[node])
            return self._planner(fleet, node).fix()

        whole = self._gathered(f"Resume {self._remedy.id}", fleet, self._each(nodes, preview))
        # With those left as they are, more nodes would be out of service than were allowed.
        stuck = [Check(f"{n} can be resumed", "blocked", whole.left_out[n]) for n in halfway if n in whole.left_out]
        hopeless = whole.blockers if whole.left_out else []
        notes = [f"Done already: {count(len(latest) - len(halfway) - len(failed), 'node')}."]
        notes += [f"Failed earlier, and tried again last: {some(failed, 20)}."] * bool(failed)
        return replace_field(
            whole, run=log.id, blockers=[*self._same_place(log, fleet), *stuck, *hopeless], notes=tuple(notes)
        )

    def _same_place(self, log: FleetLog, fleet: Fleet) -> list[Check]:
        """Nodes that have had no turn yet have no journal of their own to say so."""
        first = log.passes[0]
        if any(node in fleet.nodes and fleet.nodes[node].node.metadata.uid == uid for node, uid in first.uids.items()):
            return []
        return [Check("Same cluster", "blocked", f"these are not the nodes of run {log.id}, made in {first.context}")]

    def rollback(self, log: FleetLog) -> FleetPreview:
        self._check_idle(log)
        if log.state == "rolled back":
            raise Blocked(f"run {log.id} has been rolled back already")
        parts = {part.passes[0].plan.request.node: part for part in still_in_effect(log)}
        fleet = self._look(parts)
        previews = self._each(list(parts)[::-1], lambda n: self._planner(fleet, n, parts[n]).rollback(parts[n]))
        whole = self._gathered(f"Roll back {self._remedy.id}", fleet, previews, undoing=True)
        return replace_field(whole, run=log.id, notes=() if parts else ("Nothing is left to restore.",))


def still_in_effect(log: FleetLog) -> list[RunLog]:
    """A part that failed has undone what it could, unless its remedy keeps the change."""
    kept = remedy_named(log.passes[0].request.each.remedy).keep_on_failure
    return [part for part in log.parts if part.state != "rolled back" and (kept or part.state != "not fixed")]
