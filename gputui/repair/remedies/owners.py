"""Changes to the objects that own the stack's pods, and what it takes for them to last."""

from collections.abc import Sequence

from gputui.evidence.objects import Object, Ref
from gputui.repair.diffs import as_yaml
from gputui.repair.edits import Edit, fragment
from gputui.repair.steps.base import Loss
from gputui.repair.steps.objects import PatchObject
from gputui.sources.cluster import Json
from gputui.stack.node import NodeView
from gputui.stack.operator import UPGRADE_LABEL
from gputui.stack.owners import keeper_of


def patch(target: Object, title: str, edits: Sequence[Edit]) -> PatchObject:
    hands_over = all(edit.path[-1] == UPGRADE_LABEL for edit in edits)
    return PatchObject(
        title=title, ref=Ref.to(target), uid=target.metadata.uid, edits=tuple(edits), hands_over=hands_over
    )


def lasting_change(target: Object, edits: Sequence[Edit], helm_values: Json) -> list[str]:
    keeper = keeper_of(target)
    if keeper is None:
        return [f"No manager of {Ref.to(target)} was found. If a manifest holds it, change that too."]
    where, change = ("its Helm values", helm_values) if keeper.takes_helm_values else ("its source", fragment(edits))
    return [f"{keeper.name} can revert this {keeper.reverts}. To keep it, add to {where}:\n{as_yaml(change).strip()}"]


def reach(view: NodeView, reached: list[NodeView], what: str) -> list[Loss]:
    """Nodes that are broken anyway have nothing to lose."""
    working = tuple(each.name for each in reached if each.name != view.name and any(each.allocatable.values()))
    return [Loss("all-nodes", what, working)] if working else []
