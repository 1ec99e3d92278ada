"""Proofs that several remedies share. Each returns what is still missing, or None when it holds."""

from gputui.repair.plan import Plan
from gputui.repair.steps.pods import RecreatePod
from gputui.stack.chain import LINKS, State, chain_of
from gputui.stack.node import NodeView
from gputui.stack.plugin import IDLE, REGISTERED

GPUS_BACK = "the plugin registers, and the GPUs are allocatable and stay so"


def gpus_back(view: NodeView, plan: Plan) -> str | None:
    chain = chain_of(view)
    for name in LINKS[: LINKS.index("workloads")]:
        link = chain[name]
        if link.state in (State.BROKEN, State.WAITING):
            return f"{name}: {link.clues[-1].text if link.clues else link.detail}"
    offered = sum(view.allocatable.values())
    if chain["plugin"].state is not State.OK or offered < plan.expected_gpus:
        return f"{offered} of {plan.expected_gpus or 'its'} GPUs are allocatable"
    plugin = view.plugin
    # Allocatable lags behind, so it may still be the old pod's.
    if plugin and plugin.is_nvidias and plugin.log is not None and not REGISTERED.search(plugin.session):
        return "the plugin has not registered" if _was_recreated(view, plan) else None
    return None


def _was_recreated(view: NodeView, plan: Plan) -> bool:
    plugin = view.plugin
    if plugin is None or plugin.daemonset is None:
        return False
    recreations = (step for step in plan.steps if isinstance(step, RecreatePod))
    return any(s.daemonset.name == plugin.daemonset.name and s.uid != plugin.pod.metadata.uid for s in recreations)


def is_hopeless(view: NodeView, plan: Plan) -> bool:
    """The new plugin has given up or keeps crashing, so there is no point in waiting for the deadline."""
    plugin, chain = view.plugin, chain_of(view)
    if plugin is None or not _was_recreated(view, plan):
        return False
    if any(chain[name].state is State.WAITING for name in ("node", "driver", "toolkit")):
        return False
    crashing = view.failures(plugin.pod) and any(status.restart_count >= 2 for status in plugin.pod.statuses)
    return bool(crashing or IDLE.search(plugin.session))
