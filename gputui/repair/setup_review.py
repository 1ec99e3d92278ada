"""A node's setup checklist, with what the diagnosis adds to it."""

from collections.abc import Iterable

from gputui.errors import Blocked, GputuiError
from gputui.evidence.text import some
from gputui.repair.assessment import Assessment
from gputui.repair.fleet.journal import AnyLog
from gputui.repair.journal import RunLog
from gputui.repair.planner import unknown_node
from gputui.repair.remedies.setup.checklist import Checklist, checklist
from gputui.repair.remedies.setup.needs import Needs
from gputui.repair.setup_choices import REMEDY, Choices
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView


def node_to_set_up(fleet: Fleet, name: str | None) -> str:
    """Without a name: the node that gputui runs on, or else the only one."""
    evidence = fleet.evidence
    if name and name not in fleet.nodes:
        raise unknown_node(evidence, name)
    candidates = [name] if name else list(evidence.hosts or fleet.nodes)
    if len(candidates) == 1:
        return candidates[0]
    if not candidates and evidence.gaps:
        raise Blocked(f"no NVIDIA GPU is here, and no node was seen: {evidence.gaps[0].why}. {evidence.gaps[0].how}")
    raise GputuiError(f"say which node with --node; there are {some(candidates, 8) or 'none'}")


def unfinished_setup(runs: Iterable[AnyLog], view: NodeView) -> str:
    """The id of a setup of this node that was cut off, as by a reboot; empty if there is none."""
    for log in (log for log in runs if isinstance(log, RunLog) and log.needs_attention):
        plan = log.passes[0].plan
        if (plan.request.remedy, plan.request.node, plan.node_uid) == (REMEDY, view.name, view.node.metadata.uid):
            return log.id
    return ""


def review(assessment: Assessment, node: str, choices: Choices, helm_found: bool, unfinished: str = "") -> Checklist:
    needs = Needs(assessment.fleet.nodes[node], assessment.fleet, choices)
    return checklist(needs, assessment.on(node), helm_found, unfinished)
