"""Decides how a repair ended, by watching the node."""

from gputui.evidence.text import some
from gputui.repair import proofs
from gputui.repair.assessment import assess
from gputui.repair.journal import Outcome
from gputui.repair.plan import Plan
from gputui.repair.remedies import REMEDIES
from gputui.repair.rollout import Rollout
from gputui.repair.steps.base import Run, StepFailed
from gputui.repair.steps.objects import Cordon
from gputui.repair.world import look_at
from gputui.stack import device_access
from gputui.stack.fleet import Fleet

_HOLDING = "the proof holds; watching that it lasts"


def prove(run: Run, plan: Plan) -> None:
    """Returns once the remedy's proof has held for a while. StepFailed if it does not."""
    world, node, remedy = run.world, plan.request.node, REMEDIES[plan.request.remedy]
    steady_for = world.steady_for if remedy.repairs(plan) and plan.node_uid else 0
    since: float | None = None

    def pending() -> str | None:
        nonlocal since
        # What was not seen does not count towards the time that the proof has held.
        held_since, since = since, None
        view = look_at(world, node, needs_cluster=bool(plan.node_uid), needs_host=plan.on_host).nodes.get(node)
        if view is None:
            missing: str | None = f"node {node} is gone"
        else:
            missing = remedy.pending(view, plan)
            if missing and proofs.is_hopeless(view, plan):
                raise StepFailed(missing)
        now = world.clock.monotonic()
        since = None if missing else now if held_since is None else held_since
        return missing or (_HOLDING if since is not None and now - since < steady_for else None)

    try:
        run.wait(pending)
    except StepFailed:
        if since is None:
            raise
        run.wait(pending)  # It came good just before the deadline.


def conclude(run: Run, plan: Plan, rollout: Rollout) -> tuple[Outcome, tuple[str, ...]]:
    """For a proof that holds: what is still left to do."""
    node, remedy = plan.request.node, REMEDIES[plan.request.remedy]
    if not remedy.repairs(plan):
        if any(isinstance(step, Cordon) for step in plan.steps):
            return "fixed", (f"{node} is cordoned. That repairs nothing; a rollback lifts our cordon.",)
        return "fixed", ("The change is made. It does not bring GPUs back by itself.",)
    fleets: list[Fleet] = []

    def look() -> None:
        fleets.append(look_at(run.world, node, needs_cluster=bool(plan.node_uid), needs_host=plan.on_host))

    run.wait(look)
    fleet = fleets[-1]
    assessment = assess(fleet)
    view = fleet.nodes.get(node)
    if view is None or not view.in_cluster:
        return "partly fixed", ("The host is repaired, but no cluster was seen to offer its GPUs.",)
    left = [finding.summary for finding in assessment.diagnosis.problems if node in finding.nodes]
    if cut_off := [pod.full_name for pod in device_access.cut_off_workloads(view)]:
        left.append(f"Recreate these workloads, which lost their GPUs: {some(cut_off, 20)}.")
    left += rollout.shortfalls
    remarks = rollout.remarks
    if view.node.spec.unschedulable and not any(isinstance(step, Cordon) for step in plan.steps):
        # A driver manager that is stopped midway leaves its cordon behind, and that looks like anyone's.
        cordon = f"{node} is cordoned, and not by this run. If nobody needs that: kubectl uncordon {node}"
        (remarks if plan.was_cordoned else left).append(cordon)
    offered = f"{node} offers {sum(view.allocatable.values())} of {sum(view.capacity.values())} GPUs."
    return "partly fixed" if left else "fixed", (offered, *left, *remarks)
