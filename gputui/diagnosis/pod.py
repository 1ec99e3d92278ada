"""Says why one pod is Pending or failing."""

from collections import defaultdict

from gputui.diagnosis.findings import PodAccount
from gputui.diagnosis.matching import shown
from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import plain, some
from gputui.stack import waiting
from gputui.stack.chain import troubled_workloads
from gputui.stack.pods import gpu_requests, short_status
from gputui.stack.waiting import Situation

_MOST_NODES = 20


def nodes_that_matter(pod: Pod, situation: Situation) -> list[str]:
    """Its own node, or those that it might have been given."""
    if pod.spec.node_name:
        return [pod.spec.node_name] if pod.spec.node_name in situation.fleet.gpu_nodes else []
    found = situation.obstacles(pod) if gpu_requests(pod) else {}
    return [name for name, each in found.items() if each.kind in ("unwell", "full")]


def _why_unscheduled(pod: Pod, situation: Situation) -> list[Clue]:
    asks = ", ".join(f"{amount} {name}" for name, amount in gpu_requests(pod).items())
    reasons = [Clue("the pod", f"asks for {asks or 'no GPU'}")]
    reasons.append(Clue("the scheduler", waiting.scheduler_says(pod) or "has not refused it yet"))
    alike: dict[str, list[str]] = defaultdict(list)
    for name, each in situation.obstacles(pod).items() if asks else ():
        alike[each.detail].append(name)
    return reasons + [Clue(some(names, 3), detail) for detail, names in alike.items()]


def account(pod: Pod, situation: Situation) -> PodAccount:
    view = situation.fleet.nodes.get(pod.spec.node_name) if pod.spec.node_name else None
    if view:
        reasons = troubled_workloads(view).get(pod.full_name) or view.complaints(pod)
    else:
        reasons = [] if pod.spec.node_name or pod.finished else _why_unscheduled(pod, situation)
    held = (
        (name, waiting.holders(situation.fleet.nodes[name])) for name in nodes_that_matter(pod, situation)[:_MOST_NODES]
    )
    holders = {plain(name): list(map(plain, pods)) for name, pods in held if pods}
    well = pod.ready or pod.status.phase == "Succeeded"
    return PodAccount(plain(pod.full_name), plain(short_status(pod)), well, shown(reasons), holders)
