"""What all changes to the plugin's settings have in common: they roll its pod on every node."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from gputui.evidence.objects import ClusterPolicy, DaemonSet
from gputui.evidence.text import count
from gputui.repair import guards
from gputui.repair.edits import Edit, Path, fragment, named
from gputui.repair.plan import Check
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate
from gputui.repair.remedies.owners import lasting_change, patch, reach
from gputui.repair.steps.base import Step
from gputui.repair.steps.objects import PatchObject
from gputui.sources.cluster import Json
from gputui.stack.node import NodeView
from gputui.stack.plugin import Plugin

POD_SPEC = ("spec", "template", "spec")
_ROLLS = "The plugin is also replaced on these working nodes"


@dataclass
class Setting:
    title: str
    edits: list[Edit]
    # For the plugin's own chart. The operator's chart mirrors its ClusterPolicy.
    helm_values: Json
    notes: list[str] = field(default_factory=list)
    first: list[Step] = field(default_factory=list)


def plugin_of(view: NodeView) -> tuple[Plugin, DaemonSet]:
    """For use behind the guard that has found both."""
    assert view.plugin and view.plugin.daemonset
    return view.plugin, view.plugin.daemonset


def by_operator(view: NodeView) -> bool:
    owner = plugin_of(view)[1].controller
    return owner is not None and owner.kind == "ClusterPolicy"


def container_path(view: NodeView) -> Path:
    return (*POD_SPEC, "containers", named(plugin_of(view)[0].container.name))


def set_variable(view: NodeView, name: str, value: str) -> Edit:
    owner = ("spec", "devicePlugin") if by_operator(view) else container_path(view)
    return Edit((*owner, "env", named(name)), {"name": name, "value": value})


def reached(site: Site) -> list[NodeView]:
    return site.fleet.running(plugin_of(site.view)[1])


def rollout_guards(site: Site) -> Iterator[Check]:
    name = plugin_of(site.view)[1].full_name
    yield site.fleet.once(("faults", name), lambda: guards.no_gpu_fault(reached(site)))
    yield site.fleet.once(("work", name), lambda: guards.nobody_else_at_work(reached(site)))


class PluginChange(Remedy):
    def helps(self, site: Site) -> Iterator[Check]:
        raise NotImplementedError

    def setting(self, site: Site) -> Setting:
        raise NotImplementedError

    def guards(self, site: Site) -> Iterator[Check]:
        view = site.view
        yield guards.node_is_up(view)
        yield from guards.plugin_can_be_recreated(view)
        if not plugin_of(view)[0].is_nvidias:
            yield Check("NVIDIA's plugin", "blocked", "this is Google's plugin, which has no such setting")
        if by_operator(view) and view.shared.policy is None:
            yield Check("Owner is visible", "blocked", "a ClusterPolicy owns the plugin, and it was not seen")
        yield from rollout_guards(site)
        yield from self.helps(site)

    def draft(self, site: Site) -> Draft:
        view, setting = site.view, self.setting(site)
        plugin, daemonset = plugin_of(view)
        owner = view.shared.policy if view.shared.policy and by_operator(view) else daemonset
        values = fragment(setting.edits)["spec"] if isinstance(owner, ClusterPolicy) else setting.helm_values
        others = len(reached(site)) - 1
        rolls = [f"The DaemonSet then replaces the plugin on {count(others, 'other node')}."] if others else []
        return Draft(
            [*setting.first, patch(owner, setting.title, setting.edits), *recreate(view, plugin.pod, changed=True)],
            [*setting.notes, *rolls, *lasting_change(owner, setting.edits, values)],
            reach(view, reached(site), _ROLLS),
        )

    def undo(self, site: Site, restores: list[Step], attempted: list[Step]) -> Draft:
        plugin = site.view.plugin
        if not any(isinstance(step, PatchObject) for step in restores):
            return Draft(restores)
        if plugin is None or plugin.daemonset is None:
            # The change may be what keeps the pod away. Its DaemonSet still rolls wherever it runs.
            everywhere = [view for view in site.fleet.gpu_nodes.values() if view.plugin]
            return Draft(restores, [], reach(site.view, everywhere, _ROLLS), [guards.no_gpu_fault(everywhere)])
        steps = restores + recreate(site.view, plugin.pod, changed=True)
        return Draft(steps, [], reach(site.view, reached(site), _ROLLS), list(rollout_guards(site)))
