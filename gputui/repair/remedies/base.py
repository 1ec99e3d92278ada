"""What a remedy is: guards, steps and a proof, all worked out from evidence without I/O."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gputui.evidence.objects import Pod, Ref
from gputui.evidence.text import count
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit
from gputui.repair.plan import Check, Plan, Request
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.files import WriteFile
from gputui.repair.steps.objects import CORDON_REASON, UNSCHEDULABLE, Cordon, PatchObject
from gputui.repair.steps.pods import AwaitDriverPodGone, Evictee, EvictPods, RecreatePod
from gputui.sources.host import File
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


@dataclass(frozen=True)
class Site:
    view: NodeView
    fleet: Fleet
    request: Request
    # What the remedy's `consults` command printed.
    consulted: str = ""


@dataclass
class Draft:
    steps: list[Step]
    notes: list[str] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def add(self, other: "Draft") -> None:
        self.steps += other.steps
        self.notes += other.notes
        self.losses += other.losses
        self.checks += other.checks


def _moves_driver(site: Site, plan: Plan) -> bool:
    """Driver work that the plan starts itself would pass for someone else's."""
    drivers = {Ref.to(each) for each in site.view.shared.daemonsets.get(Role.DRIVER, ())}
    return any(
        isinstance(step, AwaitDriverPodGone) or (isinstance(step, RecreatePod) and step.daemonset in drivers)
        for step in plan.steps
    )


class Remedy:
    id: str
    title: str
    proof = proofs.GPUS_BACK
    timeout = 180.0
    needs_host = False
    # Undoing it unasked would be the more dangerous state.
    keep_on_failure = False
    # The switches of Request that apply to it.
    options: tuple[str, ...] = ("smoke_test",)

    def guards(self, site: Site) -> Iterator[Check]:
        """Asked only until one blocks, so each may rely on those before it."""
        raise NotImplementedError

    def consults(self, site: Site) -> list[str] | None:
        """A read-only command on the host whose output the plan is made from."""
        return None

    def draft(self, site: Site) -> Draft:
        raise NotImplementedError

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        """Surrounds the restoring steps with what makes them take effect."""
        return Draft(restores)

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        return proofs.gpus_back(view, plan)

    def repairs(self, plan: Plan) -> bool:
        """Whether the node should be well afterwards."""
        return True

    def harm_checks(self, site: Site, plan: Plan) -> list[Check]:
        """The guards that still make sense halfway through, when a run is resumed."""
        rolls = any(isinstance(step, PatchObject) and step.ref.kind != "Node" for step in plan.steps)
        views = [view for view in site.fleet.gpu_nodes.values() if view.plugin] if rolls else [site.view]
        restarts = rolls or any(isinstance(step, RecreatePod) for step in plan.steps)
        checks = [guards.no_gpu_fault(views)] if restarts else []
        return checks + ([guards.nobody_else_at_work(views)] if restarts and not _moves_driver(site, plan) else [])

    def checks(self, site: Site) -> list[Check]:
        checks = []
        for check in self.guards(site):
            checks.append(check)
            if check.state == "blocked":
                break
        return checks


def recreate(view: NodeView, pod: Pod | None, *, changed: bool = False, until_ready: bool = False) -> list[Step]:
    """`changed`: an earlier step changes the pod's DaemonSet."""
    daemonset = view.daemonset_of(pod) if pod else None
    if pod is None or daemonset is None:
        return []
    step = RecreatePod(
        title=f"Recreate {pod.full_name}",
        node=view.name,
        daemonset=Ref.to(daemonset),
        pod=pod.name,
        uid=pod.metadata.uid,
        after_generation=daemonset.metadata.generation if changed else 0,
        until_ready=until_ready,
    )
    return [step]


def recreate_unready(view: NodeView, *roles: Role) -> list[Step]:
    """They would otherwise sit out their back-off."""
    return [step for pod in map(view.pod, roles) if pod and not pod.ready for step in recreate(view, pod)]


def cordon(view: NodeView, reason: str, *, temporary: bool) -> Step:
    return Cordon(
        title=f"Cordon {view.name}",
        ref=Ref.to(view.node),
        uid=view.node.metadata.uid,
        edits=(Edit(UNSCHEDULABLE, True), Edit(CORDON_REASON, reason)),
        temporary=temporary,
    )


def drain(view: NodeView, pods: list[Pod], reason: str, *, temporary: bool) -> list[Step]:
    """A cordon that is already there belongs to someone else, and is left alone."""
    steps = [] if view.node.spec.unschedulable else [cordon(view, reason, temporary=temporary)]
    if pods:
        evictees = tuple(Evictee.of(pod) for pod in sorted(pods, key=lambda pod: pod.full_name))
        steps.append(EvictPods(title=f"Evict {count(len(pods), 'pod')}", node=view.name, pods=evictees))
    return steps


def rewrite(view: NodeView, path: str, text: str | None, title: str, *, fragile: bool = False) -> WriteFile:
    before, after = (None if each is None else File(each.encode()) for each in (view.host.text(path), text))
    return WriteFile(title=title, path=path, before=before, after=after, fragile=fragile)
