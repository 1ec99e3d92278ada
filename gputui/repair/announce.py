"""Tells the next shift who did what to a node, and where the journal is."""

from gputui.evidence.objects import Ref
from gputui.evidence.text import plain
from gputui.repair.edits import Edit, json_patch
from gputui.repair.plan import Check, Plan
from gputui.repair.world import World
from gputui.sources.cluster import ClusterError

LAST_REPAIR = "gputui/last-repair"


def announce(world: World, plan: Plan, run: str, state: str, dry_run: bool = False) -> None:
    ref, now = Ref("Node", plan.request.node), f"{world.clock.now():%Y-%m-%dT%H:%M:%SZ}"
    message = plain(f"{plan.request.remedy}: {state}, at {now} by {world.who}; run {run} in {world.state_folder}")
    node = world.cluster.get(ref) or {}
    annotation = Edit(("metadata", "annotations", LAST_REPAIR), message)
    world.cluster.patch(ref, json_patch(node, [annotation]), dry_run)
    event = {
        "metadata": {"generateName": "gputui-", "namespace": "default"},
        "involvedObject": {"apiVersion": "v1", "kind": "Node", "name": ref.name, "uid": plan.node_uid},
        "type": "Normal",
        "reason": "GputuiRollback" if plan.undoing else "GputuiRepair",
        "message": message,
        "source": {"component": "gputui"},
        "firstTimestamp": now,
        "lastTimestamp": now,
        "count": 1,
    }
    world.cluster.create(Ref("Event", "", "default"), event, dry_run)


def check_announcing(world: World, plan: Plan) -> Check | None:
    try:
        announce(world, plan, "preview", "previewed", dry_run=True)
    except ClusterError as error:
        return Check("Repair can be recorded", "blocked", str(error))
    return None
