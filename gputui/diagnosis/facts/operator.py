"""Facts about the GPU Operator's work on the node."""

import re

from gputui.diagnosis.facts.registry import clue_if, fact
from gputui.evidence.snapshot import Clue
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.versions import dotted

_POD_NAME = re.compile(r"[\w-]{1,63}/[\w.-]+")
# Only an eviction that is refused with status 429 is retried until the time is up.
_REFUSED = re.compile(r'error when evicting pods/"([^"]+)" -n "([^"]+)": global timeout reached')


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
def upgrade_stops_at_local_storage(view: NodeView) -> list[Clue]:
    return [
        clue
        for clue in operator.eviction_failures(view)
        if (named := _POD_NAME.findall(clue.text.partition("Pods with local storage")[2]))
        and any(pod.full_name in named and not pod.finished for pod in view.pods)
    ]


@fact
def upgrade_stops_at_budget(view: NodeView) -> list[Clue]:
    return [
        clue
        for clue in operator.eviction_failures(view)
        if any(pod.ready and (pod.name, pod.metadata.namespace) in _REFUSED.findall(clue.text) for pod in view.pods)
    ]


@fact
def mig_change_failed(view: NodeView) -> list[Clue]:
    state = view.labels.get(operator.MIG_LABEL)
    stuck = state == "failed" or (state in ("pending", "rebooting") and not view.advancing)
    return clue_if(stuck, f"labels of {view.name}", f"{operator.MIG_LABEL}={state}")
