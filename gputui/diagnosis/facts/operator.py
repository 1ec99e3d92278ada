"""Facts about the GPU Operator's work on the node."""

from gputui.diagnosis.facts.registry import clue_if, fact
from gputui.evidence.snapshot import Clue
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.versions import dotted


@fact
def operator_has_root_race(view: NodeView) -> list[Clue]:
    version = operator.operator_version(view)
    return clue_if(version and version < (23, 3, 0), "GPU Operator", dotted(version))


@fact
def operands_paused(view: NodeView) -> list[Clue]:
    return [] if operator.work_under_way(view) else operator.paused_labels(view)[:3]


@fact
def upgrade_failed(view: NodeView) -> list[Clue]:
    failed = view.labels.get(operator.UPGRADE_LABEL) == "upgrade-failed"
    return clue_if(failed, f"labels of {view.name}", f"{operator.UPGRADE_LABEL}=upgrade-failed")


@fact
def mig_change_failed(view: NodeView) -> list[Clue]:
    state = view.labels.get(operator.MIG_LABEL)
    stuck = state == "failed" or (state in ("pending", "rebooting") and not view.advancing)
    return clue_if(stuck, f"labels of {view.name}", f"{operator.MIG_LABEL}={state}")
