"""Facts that concern no single node."""

import re

from gputui.diagnosis.facts.registry import clue_if, cluster_fact
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import some
from gputui.stack import waiting
from gputui.stack.placement import absent_class
from gputui.stack.pods import gpu_requests
from gputui.stack.roles import Role
from gputui.stack.waiting import Situation


def _held_by(situation: Situation, node: str) -> str:
    holders = waiting.holders(situation.fleet.nodes[node])
    return f"; GPUs are held by {some(holders)}" if holders else ""


def _waiting_because(situation: Situation, wanted: str, ruled_out: tuple[str, ...]) -> list[Clue]:
    clues: list[Clue] = []
    pods = filter(
        waiting.scheduler_says, situation.fleet.waiting_pods if "Node" in situation.fleet.evidence.listed else ()
    )
    for pod in {pod.controller or pod.full_name: pod for pod in pods}.values():
        kinds = situation.lasting_obstacles(pod)
        if kinds and kinds.isdisjoint(ruled_out) and (not wanted or wanted in kinds):
            asks = ", ".join(f"{amount} {name}" for name, amount in gpu_requests(pod).items())
            clues.append(Clue(f"pod {pod.full_name}", f"waits for {asks}"))
            shown = [
                (name, each) for name, each in situation.obstacles(pod).items() if not wanted or each.kind == wanted
            ]
            clues += [Clue(f"node {name}", f"{each.detail}{_held_by(situation, name)}") for name, each in shown[:3]]
        if len(clues) > 8:
            break
    return clues


@cluster_fact
def pods_wait_for_held_gpus(situation: Situation) -> list[Clue]:
    return _waiting_because(situation, "full", ())


@cluster_fact
def pods_fit_no_node(situation: Situation) -> list[Clue]:
    return _waiting_because(situation, "", ("full",))


def _nothing_serves(situation: Situation) -> list[Clue]:
    seen = {"Node", "DaemonSet"} <= situation.fleet.evidence.listed
    names = [pod.full_name for pod in situation.fleet.waiting_pods]
    return clue_if(seen and names and not situation.fleet.gpu_nodes, "pods waiting for GPUs", some(names))


def _is_installed(situation: Situation) -> bool:
    return bool(situation.fleet.shared.daemonsets.get(Role.PLUGIN) or situation.fleet.shared.policy)


@cluster_fact
def pods_wait_with_no_plugin(situation: Situation) -> list[Clue]:
    return [] if _is_installed(situation) else _nothing_serves(situation)


@cluster_fact
def pods_wait_and_stack_runs_nowhere(situation: Situation) -> list[Clue]:
    return _nothing_serves(situation) if _is_installed(situation) and not situation.fleet.shared.refusals else []


@cluster_fact
def pods_name_absent_class(situation: Situation) -> list[Clue]:
    return [
        Clue(f"event on {about.kind} {about.namespace}/{about.name}", event.message)
        for event in situation.fleet.shared.refusals
        if (about := event.involved_object) and absent_class(event, situation.fleet.shared)
    ][:3]


@cluster_fact
def stack_refused_everywhere(situation: Situation) -> list[Clue]:
    if situation.fleet.gpu_nodes:
        return []
    refused = (
        e for e in situation.fleet.shared.refusals if re.search("nvidia|gpu|feature-discovery", e.involved_object.name)
    )
    return [
        Clue(f"event on {e.involved_object.name}", e.message)
        for e in refused
        if not absent_class(e, situation.fleet.shared)
    ][:2]


@cluster_fact
def operator_fails(situation: Situation) -> list[Clue]:
    """During an update, the old pod may still do the work."""
    fleet = situation.fleet
    failures = [fleet.nodes[pod.spec.node_name].failures(pod) for pod in fleet.operator_pods]
    return [clue for each in failures for clue in each] if all(failures) else []
