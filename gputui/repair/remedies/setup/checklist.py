"""The checklist. It keeps no state, so it goes on after a reboot by looking again."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from gputui.diagnosis.findings import Finding
from gputui.evidence.text import plain
from gputui.repair.remedies.setup import cluster_items, host_items, manifests, sharing
from gputui.repair.remedies.setup.approach import Approach
from gputui.repair.remedies.setup.item import Answer, Item, by_hand
from gputui.repair.remedies.setup.needs import Needs
from gputui.sources.cluster import Json
from gputui.stack.chain import State

Progress = Literal["ready", "to-do", "by-hand", "waiting", "not-seen"]
_ITEMS = {
    "node": ("Node", "The system, the distribution and the engine decide which packages and files matter."),
    "approach": ("Approach", ""),
    "gpu": ("GPU", "Nothing above can work until the kernel sees the card on the PCI bus."),
    "modules": ("Other modules", "A GPU has one driver at a time, and Secure Boot loads only signed ones."),
    "driver": ("Driver", "Its kernel modules run the GPU, and its libraries go into every GPU container."),
    "fabric-manager": ("Fabric Manager", "On a machine with NVSwitches, CUDA does not start without it."),
    "toolkit": ("Toolkit", "NVIDIA's container toolkit puts the driver's libraries and devices into containers."),
    "runtime": ("Runtime", "The engine that the kubelet uses must start GPU containers through the toolkit."),
    "cdi": ("CDI", "Containers keep their GPUs through a systemd reload only if the devices are declared."),
    "runtime-class": ("RuntimeClass", "It lets a pod ask for the NVIDIA runtime by name, as many charts do."),
    "placement": ("Labels, taints", "They decide whether the plugin's pod comes to this node."),
    "plugin": ("Device plugin", "It tells the kubelet which GPUs there are, and hands them to pods."),
    "allocatable": ("Allocatable", "The scheduler places GPU pods by this number."),
    "smoke-pod": ("Smoke pod", "Only a pod that sees its GPU proves the whole chain."),
    "sharing": ("Sharing", "Unless a GPU is shared, one pod takes all of it."),
}


class Checklist(Struct, frozen=True, kw_only=True):
    """In the shape of the public JSON format."""

    version: int = 1
    node: str
    state: Progress
    approach: Approach
    items: tuple[Item, ...]
    # For the operator's chart, where setup would install that.
    helm_values: Json | None
    risks: tuple[Finding, ...]
    continue_with: str

    @property
    def current(self) -> Item | None:
        """The first item that is in the checklist's own state."""
        return next((item for item in self.items if item.state == self.state), None)


def _answers(needs: Needs, helm_found: bool) -> Iterator[tuple[str, Answer | None]]:
    unseen = cluster_items.unseen(needs)
    # The host can be prepared before the node has joined a cluster.
    later = unseen and Answer("not-seen", "needs the cluster", unseen.next)
    yield "node", unseen or cluster_items.node(needs)
    yield "approach", cluster_items.approach(needs)
    yield "gpu", host_items.gpu(needs)
    yield "modules", host_items.modules(needs)
    yield "driver", host_items.driver(needs)
    yield "fabric-manager", host_items.fabric_manager(needs)
    yield "toolkit", host_items.toolkit(needs)
    yield "runtime", later or host_items.runtime(needs)
    yield "cdi", later or host_items.cdi(needs)
    yield "runtime-class", later or cluster_items.runtime_class(needs)
    yield "placement", later or cluster_items.placement_of(needs)
    yield "plugin", later or cluster_items.plugin(needs, helm_found)
    yield "allocatable", later or cluster_items.allocatable(needs)
    yield "smoke-pod", later or cluster_items.smoke_pod(needs)
    yield "sharing", later or sharing.answer(needs)


def _broken(needs: Needs, findings: Sequence[Finding]) -> Answer | None:
    """What is wrong although nothing is missing calls for a repair, and must not pass for waiting or for ready."""
    node = needs.view.name
    diagnose = shlex.join(["gputui", "diagnose", "--node", node])
    if problem := next((each for each in findings if each.severity != "info"), None):
        fix = [shlex.join(["gputui", "fix", problem.recommended, "--node", node])] if problem.recommended else []
        return by_hand(problem.cause, problem.summary, [diagnose, *fix])
    name = next((name for name, link in needs.chain.items() if link.state is State.BROKEN), None)
    return by_hand(f"{name}: {needs.chain[name].detail}", "Find out why.", [diagnose]) if name else None


def checklist(
    needs: Needs, findings: Sequence[Finding] = (), helm_found: bool = True, unfinished: str = ""
) -> Checklist:
    """`unfinished` is a run on this node that was cut off. Its timer may yet take back what looks done."""
    answers = {name: answer for name, answer in _answers(needs, helm_found) if answer}
    if unfinished:
        resume = shlex.join(["gputui", "resume", unfinished])
        answers["node"] = Answer("to-do", f"run {unfinished} is unfinished", "gputui resumes it first.", (resume,))
    states = {answer.state for name, answer in answers.items() if name != "sharing"}
    if not states & {"to-do", "by-hand", "not-seen"} and (broken := _broken(needs, findings)):
        answers["allocatable"] = broken
    states = {answer.state for answer in answers.values()}
    order: tuple[Literal["by-hand", "not-seen", "to-do", "waiting"], ...] = ("by-hand", "not-seen", "to-do", "waiting")
    if answers["node"].state in ("waiting", "to-do"):
        order = ("to-do",) if unfinished else ("waiting",)
    items = (
        Item(
            name,
            _ITEMS[name][0],
            answer.state,
            plain(answer.found),
            plain(_ITEMS[name][1] or needs.approach.reason),
            plain(answer.next),
            tuple(map(plain, answer.commands)),
        )
        for name, answer in answers.items()
    )
    view, approach = needs.view, needs.approach
    chart = (
        manifests.operator_chart(view, needs.fleet, approach, needs.choices) if needs.installs == "operator" else None
    )
    return Checklist(
        node=plain(view.name),
        state=next((state for state in order if state in states), "ready"),
        approach=approach,
        items=tuple(items),
        helm_values=chart.values if chart else None,
        risks=tuple(each for each in findings if each.severity == "info"),
        continue_with=plain(needs.choices.command(view.name)),
    )
