"""Watches a change that rolls a DaemonSet, on all the nodes that it reaches."""

from msgspec.structs import replace

from gputui.evidence.objects import Ref
from gputui.evidence.text import count, some
from gputui.repair import proofs
from gputui.repair.plan import Plan
from gputui.repair.steps.base import Run, StepFailed
from gputui.repair.steps.objects import PatchObject
from gputui.repair.world import look_at
from gputui.stack.configs import dig
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView

_HOLDING = "every node has the change; watching that it lasts"
# A rollback may bring back a plugin that fails, which holds up the rollout for good.
_ROLLBACK_PATIENCE_S = 30


def _offers(view: NodeView) -> bool:
    return any(view.allocatable.values()) and (view.plugin is None or view.plugin.pod.ready)


class Rollout:
    def __init__(self, run: Run, plan: Plan) -> None:
        self._run, self._plan = run, plan
        self._worked = [name for loss in plan.losses if loss.flag == "all-nodes" for name in loss.items]
        # Pods that are still old, nodes that worked and do not now, and those that should be repaired too.
        self._old, self._down, self._unrepaired = 0, list[str](), list[str]()
        self._reached: dict[str, NodeView] = {}
        self._broken: list[str] = []
        self._manual: list[str] = []
        self._change = "the rollback" if plan.undoing else "the change"
        self._patience = min(plan.timeout, _ROLLBACK_PATIENCE_S) if plan.undoing else plan.timeout
        self._harm: list[str] = []

    @property
    def reaches_others(self) -> bool:
        rolls = any(isinstance(step, PatchObject) and step.ref.kind != "Node" for step in self._plan.steps)
        if self._plan.undoing:
            return rolls and bool(self._worked)
        return rolls or bool(self._plan.request.also_for or self._plan.request.left_out)

    def _count_old_pods(self, fleet: Fleet) -> None:
        changed, self._old, self._manual = self._plan.shared_objects, 0, []
        for daemonset in (each for group in fleet.shared.daemonsets.values() for each in group):
            owner = daemonset.controller
            if Ref.to(daemonset) not in changed and not (owner and Ref(owner.kind, owner.name) in changed):
                continue
            views, current = fleet.running(daemonset), self._run.world.cluster.get(Ref.to(daemonset)) or {}
            self._reached |= {view.name: view for view in views}
            status = current.get("status", {})
            old = status.get("desiredNumberScheduled", 0) - status.get("updatedNumberScheduled", 0)
            if dig(current, "spec", "updateStrategy", "type") == "OnDelete":
                self._manual += [daemonset.full_name] * (old > 0)
            elif status.get("observedGeneration", 0) < daemonset.metadata.generation:
                self._old += len(views)
            else:
                self._old += max(old - sum(not view.ready for view in views), 0)

    def _look(self, cached: bool = True) -> int:
        """How much is left."""
        fleet = look_at(self._run.world, self._plan.request.node, everywhere=True, cached=cached)
        self._count_old_pods(fleet)
        worked = [view for name in self._worked if (view := fleet.nodes.get(name)) and view.ready]
        for view in worked:
            if view.plugin and (failures := view.failures(view.plugin.pod)):
                raise StepFailed(f"{self._change} broke the plugin on {view.name}: {failures[0].text}")
        self._down = [view.name for view in worked if not _offers(view)]
        any_node = replace(self._plan, steps=(), expected_gpus=0)
        request = self._plan.request
        names = () if self._plan.undoing else (*request.also_for, *request.left_out)
        asked = (view for name in names if (view := fleet.nodes.get(name)))
        self._broken = [view.name for view in asked if proofs.gpus_back(view, any_node)]
        self._unrepaired = [name for name in self._broken if name in request.also_for]
        return self._old + len(self._down) + len(self._unrepaired)

    def watch(self) -> None:
        """The deadline starts anew with each node that is done. StepFailed if a node that worked has suffered."""
        world, least = self._run.world, float("inf")
        since, over = world.clock.monotonic(), False

        def pending() -> str | None:
            nonlocal least, since, over
            left, now = self._look(), world.clock.monotonic()
            # Returning lets the run's own deadline, for a cluster that does not answer, start anew too.
            if left < least or (left and not least):
                least, since = left, now
                return None
            steady_for = min(world.steady_for, self._plan.timeout) if len(self._reached) > 1 else 0
            if now - since >= (self._patience if left else steady_for):
                over = True
                return None
            waiting = f"; waiting for {some(nodes, 3)}" if (nodes := self._down + self._unrepaired) else ""
            return f"{count(self._old, 'pod')} still to be replaced{waiting}" if left else _HOLDING

        while not over:
            self._run.wait(pending)

        def last_look() -> None:
            self._look(cached=False)

        self._run.wait(last_look)
        if self._down:
            raise StepFailed(f"since {self._change}, {some(self._down)} offers no GPUs")

    def watch_rollback(self) -> None:
        """There is nothing further to go back to, so harm is only told."""
        try:
            self.watch()
        except StepFailed as harm:
            self._harm = [f"The settings are restored, but {str(harm).rstrip('.')}."]

    @property
    def after_rollback(self) -> list[str]:
        left = [f"The rollout has {count(self._old, 'pod')} still to replace."] * bool(self._old)
        return self._harm + left + self.remarks

    @property
    def shortfalls(self) -> list[str]:
        lines = [f"The rollout has stalled, with {count(self._old, 'pod')} still to be replaced."] * bool(self._old)
        return lines + [f"Not repaired by it: {some(self._broken, 20)}."] * bool(self._broken)

    @property
    def remarks(self) -> list[str]:
        lines = [f"{name} replaces a pod only when that is deleted." for name in self._manual]
        offering = sum(map(_offers, self._reached.values()))
        reach = f"{self._change.capitalize()} reached {len(self._reached)} nodes, and {offering} of them offer GPUs."
        return [reach] * (len(self._reached) > 1) + lines
