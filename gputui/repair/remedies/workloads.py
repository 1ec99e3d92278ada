"""Remedies for pods that a working node cannot help as they are."""

from collections.abc import Iterator

from gputui.evidence.objects import Pod
from gputui.evidence.text import count, some
from gputui.repair import guards, proofs
from gputui.repair.edits import Edit
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site
from gputui.repair.remedies.plugin_change import PluginChange, Setting, by_operator, container_path, plugin_of
from gputui.repair.steps.pods import Evictee, EvictPods
from gputui.stack import device_access
from gputui.stack.chain import troubled_workloads
from gputui.stack.node import NodeView
from gputui.stack.pods import is_mirror, quantity

_MIB = 1024 * 1024


def _affected(view: NodeView) -> list[Pod]:
    names = {*troubled_workloads(view), *(pod.full_name for pod in device_access.cut_off_workloads(view))}
    return sorted(
        (pod for pod in view.gpu_pods if pod.full_name in names and not is_mirror(pod)), key=lambda p: p.full_name
    )


class RecreateWorkloads(Remedy):
    id = "recreate-workloads"
    title = "Evict the workloads that lost their GPUs, so that their controllers make new ones"
    proof = "the pods are gone, and no workload on the node fails over its GPU"
    timeout = 600.0

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        yield guards.require("Some are affected", _affected(view), "no workload here has trouble with its GPU")
        yield guards.require(
            "New pods get GPUs", view.offers_all_gpus, "the node does not offer its GPUs; repair it first"
        )
        yield guards.no_gpu_fault([view])
        yield guards.budgets_allow(site.fleet.evidence, _affected(view))

    def draft(self, site: Site) -> Draft:
        pods = tuple(map(Evictee.of, _affected(site.view)))
        return Draft([EvictPods(title=f"Evict {count(len(pods), 'workload')}", node=site.view.name, pods=pods)])

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        failing = [pod.full_name for pod in _affected(view)]
        return f"still failing: {some(failing)}" if failing else proofs.gpus_back(view, plan)


class RaisePluginMemory(PluginChange):
    id = "raise-plugin-memory"
    title = "Raise the plugin's memory limit"

    def helps(self, site: Site) -> Iterator[Check]:
        limits = plugin_of(site.view)[0].container.resources.limits
        yield guards.require(
            "Plugin has a limit", "memory" in limits, "it has none, so the node itself is short of memory"
        )

    def setting(self, site: Site) -> Setting:
        old = quantity(plugin_of(site.view)[0].container.resources.limits["memory"])
        mebibytes = max(256, 2 * old // _MIB)
        # As the API server will write it back.
        new = f"{mebibytes}Mi" if mebibytes % 1024 else f"{mebibytes // 1024}Gi"
        owner = ("spec", "devicePlugin") if by_operator(site.view) else container_path(site.view)
        edit = Edit((*owner, "resources", "limits", "memory"), new)
        return Setting(f"Raise the plugin's memory limit to {new}", [edit], {"resources": {"limits": {"memory": new}}})
