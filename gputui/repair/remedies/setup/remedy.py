"""The remedy behind `gputui setup`: all that a new node lacks, as one run."""

from collections.abc import Iterator
from dataclasses import replace as replace_field
from datetime import timedelta

from msgspec.structs import replace

from gputui.errors import Blocked
from gputui.repair import guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate, recreate_unready
from gputui.repair.remedies.setup import sharing, undoing
from gputui.repair.remedies.setup.checklist import checklist
from gputui.repair.remedies.setup.needs import gpu_count
from gputui.repair.remedies.setup.parts import Borrowed, Parts, created
from gputui.repair.setup_choices import REMEDY
from gputui.repair.steps.base import Step, StepFailed
from gputui.repair.steps.helm import InstallChart
from gputui.repair.steps.objects import PatchObject
from gputui.repair.steps.pods import RecreatePod
from gputui.repair.steps.smoke import smoke_pod
from gputui.sources.cluster import OURS
from gputui.stack import operator
from gputui.stack.node import NodeView
from gputui.stack.plugin import IDLE, REGISTERED
from gputui.stack.roles import Role

# A registry that is only slow or busy gets this long.
_PULL_PATIENCE = timedelta(seconds=90)


def _give_up_on_new_plugin(view: NodeView) -> None:
    """So that a failed setup does not wait out a deadline that is meant for a driver's build."""
    plugin = view.plugin
    if plugin is None:
        return
    failures, born = view.failures(plugin.pod), plugin.pod.metadata.creation_timestamp or view.now
    if failures and "Image" in failures[0].text.partition(":")[0] and view.now - born > _PULL_PATIENCE:
        raise StepFailed(f"{view.name} cannot pull {plugin.container.image}; --registry names a mirror")
    if IDLE.search(plugin.session) or (failures and any(each.restart_count >= 2 for each in plugin.pod.statuses)):
        said = plugin.session.strip().rpartition("\n")[2]
        raise StepFailed(f"the new plugin does not work: {said or failures[0].text}")


def _shares(plan: Plan) -> bool:
    """On a node that joins, sharing is left to a second run."""
    edits = (edit for step in plan.steps if isinstance(step, PatchObject) for edit in step.edits)
    if plan.request.setup.mig_profile:
        return any(edit.path[-1] == operator.MIG_CONFIG for edit in edits)
    installs = created(plan.steps, "DaemonSet") or any(isinstance(step, InstallChart) for step in plan.steps)
    configures = any(segment in ("config", "volumes") for edit in edits for segment in edit.path)
    return bool(plan.request.setup.time_slices and (installs or configures))


class SetUpNode(Remedy):
    id = REMEDY
    title = "Do what `gputui setup` finds missing on a new node"
    proof = f"{proofs.GPUS_BACK}; then a pod sees its GPU"
    # Images are pulled, and a driver may be built.
    timeout = 900.0
    needs_host = True
    options = ()

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        yield guards.require("Host is seen", view.host_seen, f"pass --via, or run gputui on {view.name}")
        try:
            parts = Parts(site)
        except Blocked as refusal:  # Guards are asked during a diagnosis too, which must go on.
            yield Check("Config can be edited", "blocked", f"{view.toolkit.config_path}: {refusal}")
            return
        found = checklist(parts.needs)
        if (item := found.current) and item.state != "to-do":
            yield Check("Nothing else comes first", "blocked", f"{item.title}: {item.found}. {item.next}")
        wanted = item or site.request.smoke_test
        yield guards.require("Something is missing", wanted, f"{view.name} is set up already")
        if parts.needs.installs:
            yield Check("No second plugin", "passed", "the cluster has no plugin or operator")
        yield guards.no_gpu_fault([view])
        asked = {"Node is up", "No faulty GPU"}
        for part in parts:
            for check in part.remedy.checks(part.site) if isinstance(part, Borrowed) else ():
                if check.state == "blocked" or check.name not in asked:
                    asked.add(check.name)
                    yield check

    def consults(self, site: Site) -> list[str] | None:
        return Parts(site).consults

    def draft(self, site: Site) -> Draft:
        # The timer that reverts the engine's change must outlast this run's deadline, not configure-runtime's.
        request = replace(site.request, timeout=site.request.timeout or self.timeout)
        view, parts, draft = site.view, Parts(replace_field(site, request=request)), Draft([])
        for part in parts:
            draft.add(part.remedy.draft(part.site) if isinstance(part, Borrowed) else part)
        # Several parts recreate the same pods, which is needed once, when all else is in place.
        again = [step for step in draft.steps if isinstance(step, RecreatePod)]
        last: list[Step] = []
        if any(step.on_host for step in draft.steps):
            last = recreate(view, view.pod(Role.PLUGIN)) + recreate_unready(view, Role.VALIDATOR)
        draft.steps = [step for step in draft.steps if step not in again]
        draft.steps += {step.title: step for step in (*last, *again)}.values()
        if parts.needs.plugin is None or parts.needs.plugin.is_nvidias:
            draft.steps.append(smoke_pod(view, *parts.smoke_place))
        return draft

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        return undoing.undo(site, restores, attempted)

    def harm_checks(self, site: Site, plan: Plan) -> list[Check]:
        checks, shared = super().harm_checks(site, plan), site.view.shared
        if created(plan.steps, "DaemonSet"):
            plugins = shared.daemonsets.get(Role.PLUGIN, [])
            others = shared.policy or any(not OURS.items() <= each.metadata.labels.items() for each in plugins)
            checks.append(guards.require("No second plugin", not others, "one has been installed since; roll back"))
        elif any(isinstance(step, InstallChart) for step in plan.steps):
            others = Role.PLUGIN in shared.daemonsets and not shared.policy
            checks.append(guards.require("No second plugin", not others, "one has been installed since; roll back"))
        return checks

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        choices, plugin = plan.request.setup, view.plugin
        if created(plan.steps, "DaemonSet"):
            _give_up_on_new_plugin(view)
            if plugin and plugin.pod.ready and plugin.log is not None and not REGISTERED.search(plugin.session):
                return "the plugin has not registered"
        if plugin is None and any(not step.temporary for step in plan.steps):
            # Allocatable may be left over from an earlier plugin.
            return proofs.gpus_back(view, plan) or "the plugin's pod is not there yet"
        if _shares(plan):
            if choices.mig_profile and view.labels.get(operator.MIG_LABEL) == "failed":
                raise StepFailed(f"the MIG manager could not make {choices.mig_profile}; its log says why")
            if missing := sharing.still_missing(view, choices, gpu_count(view)):
                return proofs.gpus_back(view, replace(plan, expected_gpus=0)) or missing
        # What the node had before says nothing of what it should have now.
        return proofs.gpus_back(view, replace(plan, expected_gpus=0))
