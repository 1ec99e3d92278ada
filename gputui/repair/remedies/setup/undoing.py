"""The rollback of a setup: the cluster first, while the engine still runs the plugin, and then the host."""

from msgspec.structs import replace

from gputui.evidence.objects import Ref
from gputui.repair.remedies.base import Draft, Site, recreate
from gputui.repair.remedies.discovery import sparing_used_classes
from gputui.repair.remedies.engine import ConfigureRuntime
from gputui.repair.remedies.owners import reach
from gputui.repair.remedies.scheduling import TolerateTaint
from gputui.repair.remedies.setup import sharing
from gputui.repair.steps.base import Loss, Step
from gputui.repair.steps.files import WriteFile
from gputui.repair.steps.helm import InstallChart, UninstallChart
from gputui.repair.steps.objects import DeleteCreated, PatchObject
from gputui.repair.steps.pods import AwaitPluginGone
from gputui.stack import operator
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.roles import Role


def _removal(site: Site, restores: list[Step]) -> Draft:
    """What it costs to take out the plugin or the operator that this run installed."""
    views = [view for view in site.fleet.gpu_nodes.values() if view.stack_pods]
    draft = Draft([], losses=reach(site.view, views, "These nodes stop offering their GPUs too"))
    if any(isinstance(step, UninstallChart) for step in restores):
        served = (view for view in views if view.pod(Role.DRIVER) or view.pod(Role.TOOLKIT))
        if holders := sorted(pod.full_name for view in served for pod in view.gpu_pods if not pod.finished):
            draft.losses.append(Loss("interrupt-workloads", "These pods lose their driver or runtime", tuple(holders)))
    return draft


def undo(site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
    view, plugin = site.view, site.view.plugin
    draft = sparing_used_classes(site, [step for step in restores if not step.on_host])
    patches = [step for step in draft.steps if isinstance(step, PatchObject)]
    keys = {edit.path[-1] for step in patches for edit in step.edits}
    removes = any(
        isinstance(step, UninstallChart) or (isinstance(step, DeleteCreated) and step.ref.kind == "DaemonSet")
        for step in draft.steps
    )
    if removes:
        draft.add(_removal(site, draft.steps))
    if "tolerations" in keys:
        rolled = TolerateTaint().undo(site, draft.steps, attempted)
        draft.add(Draft([], [], rolled.losses, rolled.checks))
    elif any(step.ref.kind != "Node" for step in patches):
        rolled = sharing.TimeSlice().undo(site, draft.steps, attempted)
        draft = Draft(rolled.steps, draft.notes, draft.losses + rolled.losses, rolled.checks)
    if operator.MIG_CONFIG in keys:
        draft.checks.append(sharing.gpus_are_idle(view))
    # With the operator's own labels on the node, only the label that kept its driver pod away would go.
    if operator.DRIVER_LABEL in keys and view.labels.get("nvidia.com/gpu.present") == "true":
        draft.steps = [_without_driver_label(step) for step in draft.steps]
        draft.notes.append(f"{operator.DRIVER_LABEL}=false stays, so that no driver container comes over the host's.")

    unlabels = not view.shared.policy and any(step.ref.kind == "Node" for step in patches)
    if plugin and plugin.daemonset and (removes or unlabels):
        title = f"Wait until {view.name} offers no GPUs"
        draft.steps.append(AwaitPluginGone(title=title, node=view.name, daemonset=Ref.to(plugin.daemonset)))
        draft.notes.append("The node goes on listing the resource, with none to offer.")
    on_host = [step for step in restores if step.on_host]
    if view.shared.policy and not removes and any(isinstance(step, InstallChart) for step in attempted):
        on_host = [step for step in on_host if not isinstance(step, WriteFile)]
        draft.notes.append("The host's files stay as they are, because the operator stays and may need them.")
    draft.steps += ConfigureRuntime().undo(site, on_host, attempted).steps
    rewrites = any(isinstance(step, WriteFile) for step in on_host)
    if plugin and rewrites and not (removes or unlabels or gpu_faults(view)):
        # It would go on offering GPUs that no new container can get. But a new one would forget a GPU's fault.
        draft.steps += [step for step in recreate(view, plugin.pod) if step not in draft.steps]
    return draft


def _without_driver_label(step: Step) -> Step:
    if not isinstance(step, PatchObject):
        return step
    return replace(step, edits=tuple(edit for edit in step.edits if edit.path[-1] != operator.DRIVER_LABEL))
