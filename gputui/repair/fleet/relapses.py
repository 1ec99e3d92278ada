"""Looks again at the nodes that a run has repaired, since a fault can take longer to show than a proof lasts."""

from collections.abc import Iterator, Sequence

from gputui.repair import proofs
from gputui.repair.assessment import assess
from gputui.repair.fleet.plan import FleetPreview
from gputui.repair.plan import Preview
from gputui.repair.remedies import REMEDIES
from gputui.repair.world import World


def relapses(world: World, whole: FleetPreview, done: Sequence[Preview], latest: Sequence[Preview]) -> Iterator[str]:
    """Only the latest batch has its hosts read again, or the cost would grow with the square of the fleet."""
    remedy = REMEDIES[whole.request.each.remedy]
    repaired = {part.nodes[0]: part.plan for part in done if not part.undoing and remedy.repairs(part.plan)}
    if not any(plan.node_uid for plan in repaired.values()):
        return
    recent = [part.nodes[0] for part in latest]
    fleet = world.collector.observe(recent)
    if not {"Node", "Pod"} <= fleet.evidence.listed:
        yield f"The repaired nodes cannot be seen: {fleet.evidence.gaps[0].why}."
        return
    for node, plan in repaired.items():
        view = fleet.nodes.get(node)
        # An engine may be prepared on a node that has no plugin yet.
        if view and (plan.expected_gpus or view.stack_pods) and (missing := proofs.gpus_back(view, plan)):
            yield f"{node} has broken again since its repair: {missing}."
        elif view and node in recent:
            found = (each for each in assess(fleet, node).diagnosis.problems if each.severity == "critical")
            if new := [each for each in found if each.cause not in whole.causes.get(node, ())]:
                yield f"{node} has a fault that it did not show before: {new[0].summary}"
