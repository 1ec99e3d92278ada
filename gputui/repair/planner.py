"""Makes previews. It sends only reads and dry runs."""

import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace as replace_field

from msgspec.structs import replace

from gputui.errors import READ_ONLY, Blocked, GputuiError
from gputui.evidence.snapshot import Evidence
from gputui.evidence.text import plain, some
from gputui.repair.announce import check_announcing
from gputui.repair.journal import Journal, RunLog
from gputui.repair.ledger import StillRunning
from gputui.repair.locks import check_locks
from gputui.repair.plan import Check, Plan, Preview, Request, ShownStep
from gputui.repair.remedies import REMEDIES
from gputui.repair.remedies.base import Draft, Remedy, Site
from gputui.repair.steps.base import Step
from gputui.repair.steps.services import must_run
from gputui.repair.steps.smoke import SmokeTest, smoke_test
from gputui.repair.world import World
from gputui.sources.cluster import ClusterError
from gputui.stack.fleet import Fleet

_HOST_CHECK = "Host can be changed"


def unknown_node(evidence: Evidence, name: str) -> GputuiError:
    if "Node" not in evidence.listed and evidence.gaps:
        gap = evidence.gaps[0]
        return Blocked(f"cannot see node {name}: {gap.why}. {gap.how}")
    known = some(list(Fleet(evidence).gpu_nodes), 8)
    return GputuiError(f"there is no node {name}" + (f"; the GPU nodes are {known}" if known else ""))


def remedy_named(name: str) -> Remedy:
    if name not in REMEDIES:
        raise GputuiError(f"there is no remedy {name}; choose from {', '.join(REMEDIES)}")
    return REMEDIES[name]


class Planner:
    """Makes one preview, from one fresh look."""

    def __init__(
        self, world: World, request: Request, own_run: str | None = None, seen: Fleet | None = None, alone: bool = False
    ) -> None:
        """`seen` is a look that many previews share. `alone` leaves the other nodes out of its own."""
        self.world, self.request, self.own_run = world.at(request.node), request, own_run
        self.remedy = remedy_named(request.remedy)
        self.access = "denied"
        self._seen, self._alone = seen, alone
        self._earlier_plans: list[Plan] = []

    def _elevate(self) -> None:
        with suppress(GputuiError):  # The look says why a host cannot be reached.
            self.access = self.world.host.elevate()

    def _look(self, elevate: bool) -> Site:
        node, collector = self.request.node, self.world.collector
        if elevate and not (self._seen and not self.world.host.via and node not in self._seen.evidence.hosts):
            self._elevate()
        # Such a change rests on what the other nodes' hosts show too.
        others = collector.remotes.hosts if self.request.all_nodes else ()
        fleet = self._seen or collector.observe({node, *others}, only=node if self._alone else None)
        if node not in fleet.nodes:
            raise unknown_node(fleet.evidence, node)
        return Site(fleet.nodes[node], fleet, self.request)

    def _needs_password(self, site: Site, checks: list[Check]) -> tuple[str, ...]:
        wanted = any(check.name == _HOST_CHECK for check in checks) and (site.view.host_seen or self.world.host.via)
        return (self.request.node,) if wanted and self.access == "needs password" else ()

    def _host_check(self, site: Site) -> Check:
        name, node, via = _HOST_CHECK, self.request.node, self.world.host.via
        if not (site.view.host_seen and self.world.host.identity.fits(site.view.node)):
            ways = f"this changes files on {node}; pass --via ssh or --via pod, or press o in the app"
            return Check(name, "blocked", site.fleet.evidence.unreached.get(node) or ways)
        if via and self.world.host.is_root():
            way = "a helper pod" if via == "pod" else "ssh and sudo" if self.access == "through sudo" else "ssh"
            return Check(name, "passed", f"as root, through {way}; it is confirmed to be {node}")
        if self.access == "granted":
            return Check(name, "passed", "as root")
        if self.access == "through sudo":
            return Check(name, "passed", "through sudo; if that took a password, losing this terminal stops the run")
        asks = self.access == "needs password"
        return Check(name, "blocked", "sudo needs your password" if asks else "it takes root, and sudo refuses")

    def _rights(self, site: Site, plan: Plan) -> Iterator[Check]:
        world = self.world
        if world.read_only:
            yield Check("Changes are allowed", "blocked", READ_ONLY)
        for other in Journal(world.state_folder).unfinished():
            earlier = other.passes[0].plan if other.id != self.own_run else None
            if earlier and (earlier.request.node, earlier.node_uid) == (plan.request.node, plan.node_uid):
                yield Check("No unfinished run", "blocked", f"resume or roll back run {other.id} first, or abandon it")
        if site.view.in_cluster:
            yield check_locks(world, [*self._earlier_plans, plan], self.own_run)
            yield from filter(None, [check_announcing(world, plan)])
        elif not all(step.on_host for step in plan.steps):
            yield Check("Cluster is reachable", "blocked", str(unknown_node(site.fleet.evidence, site.view.name)))
        else:
            yield Check("Nobody else is repairing", "not seen", "there is no cluster, so only this host is locked")

    def _preview(self, title: str, site: Site, checks: list[Check], draft: Draft, undoing: bool = False) -> Preview:
        view, steps, shown = site.view, [], []
        closing: list[ShownStep] = []
        checks = checks + draft.checks
        for step in draft.steps if all(check.state != "blocked" for check in checks) else ():
            try:
                rehearsal = step.rehearse(self.world)
            except GputuiError as refusal:
                checks.append(Check("Step would succeed", "blocked", f"{step.title}: {refusal}"))
                shown.append(ShownStep(plain(step.title)))
                continue
            if rehearsal.step:
                steps.append(rehearsal.step)
                shown.append(ShownStep(plain(step.title), plain(rehearsal.command), plain(rehearsal.diff)))
                if step.temporary and (inverse := rehearsal.step.inverse()):
                    closing.insert(0, ShownStep(plain(f"At the end: {inverse.title}")))
        plan = Plan(
            self.request,
            view.node.metadata.uid,
            self.world.host.identity.machine_id if view.host_seen else "",
            tuple(steps),
            tuple([loss for step in steps for loss in step.losses()] + draft.losses),
            self.request.timeout or self.remedy.timeout,
            undoing,
            expected_gpus=sum(view.capacity.values()),
            was_cordoned=view.node.spec.unschedulable,
            route=self.world.collector.remotes.routes.get(view.name),
        )
        if steps or (undoing and all(check.state != "blocked" for check in checks)):
            checks += self._rights(site, plan)
        elif all(check.state != "blocked" for check in checks):
            checks.append(Check("Change has an effect", "blocked", "everything is already as this would make it"))
        return Preview(
            title,
            self.world.collector.context,
            plan,
            tuple(replace(check, name=plain(check.name), detail=plain(check.detail)) for check in checks),
            tuple(shown + closing),
            "" if undoing else self.remedy.proof,
            tuple(map(plain, draft.notes)),
            needs_password=self._needs_password(site, checks),
            in_cluster=view.in_cluster,
        )

    def fix(self) -> Preview:
        remedy = self.remedy
        site = self._look(elevate=remedy.needs_host)
        checks = [self._host_check(site)] if remedy.needs_host else []
        if not checks or checks[0].state != "blocked":
            checks += remedy.checks(site)
        draft = Draft([])
        if all(check.state != "blocked" for check in checks):
            try:
                command = remedy.consults(site)
                site = replace_field(site, consulted=must_run(self.world, command, 120)) if command else site
                draft = remedy.draft(site)
                draft.notes += [f"The new file is the output of `{shlex.join(command)}`."] if command else []
            except GputuiError as refusal:
                checks.append(Check("Plan can be made", "blocked", str(refusal)))
        if not remedy.needs_host and any(step.on_host for step in draft.steps):
            self._elevate()
            checks.append(self._host_check(site))
        if self.request.smoke_test and "smoke_test" in remedy.options and draft.steps:
            smoke = smoke_test(site.view)
            draft.steps += [smoke] if smoke else []
            draft.notes += [] if smoke else ["There is no smoke test: no image on this node is known to suit."]
        return self._preview(f"{remedy.id} on {self.request.node}", site, checks, draft)

    def _revisit(self, log: RunLog) -> tuple[Site, list[Check]]:
        """Looks again at the place of an earlier run, and makes sure that it is the same place."""
        plan, name = log.passes[0].plan, "Same cluster and node"
        self._earlier_plans = [each.plan for each in log.passes]
        if log.running:
            raise StillRunning(log.id)
        try:
            site = self._look(elevate=plan.on_host)
        except GputuiError as error:
            raise Blocked(f"run {log.id} was made in context {log.passes[0].began.context}, and here {error}") from None
        uid = site.view.node.metadata.uid
        same = uid == plan.node_uid or (plan.on_host and not (uid and plan.node_uid))
        why = f"this is not the {plan.request.node} of run {log.id}, made in context {log.passes[0].began.context}"
        checks = [Check(name, "passed", "") if same else Check(name, "blocked", why)]
        if plan.on_host:
            checks.append(self._host_check(site))
            if site.view.host_seen and plan.machine_id != self.world.host.identity.machine_id:
                checks.append(Check("Same machine", "blocked", "the run changed files on another machine"))
        return site, checks

    def rollback(self, log: RunLog) -> Preview:
        if len(log.passes) > 1 and log.passes[-1].unfinished:
            return self.resume(log)
        if log.state == "rolled back":
            raise Blocked(f"run {log.id} has been rolled back already")
        site, checks = self._revisit(log)
        first, restores = log.passes[0], []
        conflicts: list[str] = []
        attempted: list[Step] = [step for index, step in sorted(first.attempted.items()) if index not in first.released]
        draft = Draft([])
        if all(check.state != "blocked" for check in checks):
            for inverse in filter(None, (step.inverse() for step in reversed(attempted))):
                left, clashes = inverse.rebase(self.world)
                restores += [replace(left, restores=True)] if left else []
                conflicts += clashes
            draft = self.remedy.undo(site, restores, attempted)
            draft.notes += dict.fromkeys(filter(None, (step.permanent_effect for step in attempted)))
            draft.notes += [] if draft.steps or draft.checks else ["Nothing is left to restore; this closes the run."]
        title = f"Roll back {self.request.remedy} on {self.request.node}"
        preview = self._preview(title, site, checks, draft, undoing=True)
        return replace_field(preview, run=log.id, plan=replace(preview.plan, conflicts=tuple(map(plain, conflicts))))

    def _forbidden(self, steps: list[Step]) -> Iterator[Check]:
        """Halfway through, a dry run can fail for harmless reasons. Only a missing right counts."""
        for step in (step for step in steps if not step.on_host):
            try:
                step.rehearse(self.world)
            except GputuiError as refusal:
                if isinstance(refusal, ClusterError) and refusal.status == 403:
                    yield Check("Step would succeed", "blocked", f"{step.title}: {refusal}")

    def _coming_rollback(self, log: RunLog) -> list[ShownStep]:
        steps = self.rollback(log).steps
        return [replace_field(step, title=f"It failed, so it is rolled back: {step.title}") for step in steps]

    def resume(self, log: RunLog) -> Preview:
        last = log.passes[-1]
        if not last.unfinished:
            raise Blocked(f"run {log.id} has ended ({log.state}); there is nothing to resume")
        site, checks = self._revisit(log)
        shown: list[ShownStep] = []
        left: list[Step] = []
        if all(check.state != "blocked" for check in checks):
            for index, step in enumerate(last.plan.steps):
                looked_at = index in last.attempted and not step.temporary
                effect = step.in_effect(self.world) if looked_at else None
                done = index in last.done if effect is None else effect
                left += [] if done else [step]
                shown.append(ShownStep(plain(f"{'Done' if done else 'To do'}: {step.title}")))
            # A run that has failed goes on to its rollback, which has guards of its own.
            if last.judged and last.judged.outcome == "not fixed":
                shown += [] if self.remedy.keep_on_failure else self._coming_rollback(log)
            else:
                changes = any(not isinstance(step, SmokeTest) for step in left)
                checks += self.remedy.harm_checks(site, last.plan) if changes else []
                checks += self._forbidden(left)
            checks += self._rights(site, last.plan)
        # What was approved then is not asked again, but it is shown.
        notes = [f"Approved earlier. {loss.what}: {some(loss.items)}." for step in left for loss in step.losses()]
        return Preview(
            f"Resume {'the rollback of ' * last.plan.undoing}{self.request.remedy} on {self.request.node}",
            self.world.collector.context,
            replace(last.plan, losses=()),
            tuple(replace(check, detail=plain(check.detail)) for check in checks),
            tuple(shown),
            "" if last.plan.undoing else self.remedy.proof,
            tuple(map(plain, notes)),
            run=log.id,
            resuming=True,
            needs_password=self._needs_password(site, checks),
            in_cluster=site.view.in_cluster,
        )
