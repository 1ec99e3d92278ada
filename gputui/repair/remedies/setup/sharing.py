"""The optional last step: time-slicing, or a MIG profile."""

from collections.abc import Iterator

from gputui.evidence.objects import Ref
from gputui.evidence.text import count, some
from gputui.repair import guards
from gputui.repair.edits import Edit
from gputui.repair.plan import Check
from gputui.repair.remedies.base import Site
from gputui.repair.remedies.plugin_change import PluginChange, Setting, by_operator, plugin_of
from gputui.repair.remedies.setup.item import Answer, by_hand
from gputui.repair.remedies.setup.manifests import SHARING_KEY, sharing_data, sharing_edits, sharing_map
from gputui.repair.remedies.setup.needs import Needs
from gputui.repair.setup_choices import Choices
from gputui.repair.steps.base import Step
from gputui.repair.steps.objects import CreateObject
from gputui.stack.cdi import GPU_KIND
from gputui.stack.mig_profiles import gpu_models, mig_profiles
from gputui.stack.node import NodeView
from gputui.stack.operator import MIG_CONFIG, MIG_LABEL
from gputui.stack.plugin import Plugin
from gputui.stack.roles import Role

SHARED_MEMORY = "Pods that share a GPU take turns on it, and nothing keeps one from using up its memory."


def parts_per_gpu(view: NodeView, choices: Choices) -> int:
    """0 where no sharing was asked for."""
    return choices.time_slices or mig_profiles(view).get(choices.mig_profile, 0)


def outcome(needs: Needs) -> str:
    profile, parts = needs.choices.mig_profile, parts_per_gpu(needs.view, needs.choices)
    mixed = profile and needs.view.labels.get("nvidia.com/mig.strategy") == "mixed"
    resource = f"nvidia.com/mig-{profile}" if mixed else GPU_KIND
    kind = f"{count(parts, 'instance')} of {profile}" if profile else count(parts, "time slice")
    return f"{count(needs.gpus, 'GPU')} × {kind} = {needs.gpus * parts} {resource}"


def config_map(slices: int, namespace: str) -> Step:
    ref = Ref("ConfigMap", sharing_map(slices), namespace)
    return CreateObject(title=f"Create {ref}", ref=ref, fields={"data": sharing_data(slices)}, reusable=True)


def _config_maps(plugin: Plugin) -> list[str]:
    """Those that configure the plugin. The operator also mounts one that holds a script."""
    names = (volume.config_map.name for volume in plugin.pod.spec.volumes if volume.config_map)
    return [name for name in names if not name.endswith("-entrypoint")]


def _is_split(view: NodeView) -> bool:
    return any(gpu.mig_enabled for gpu in view.host.gpus) or view.labels.get(MIG_CONFIG) not in (None, "all-disabled")


def _time_slices(needs: Needs) -> Answer:
    view, plugin, result = needs.view, needs.plugin, outcome(needs)
    if _is_split(view):
        return by_hand("the GPUs are split by MIG", "Time-slicing on top of that takes a plugin config of your own.")
    if needs.installs:
        return Answer("to-do", "each GPU is whole", f"gputui has the plugin offer {result}.")
    if not needs.works:
        return Answer("waiting", "the node must offer its GPUs first", f"A second run then makes that {result}.")
    if not (plugin and plugin.is_nvidias and plugin.daemonset):
        return by_hand("no DaemonSet runs NVIDIA's plugin here", "Set up time-slicing in whatever offers the GPUs.")
    if sum(view.allocatable.values()) == needs.gpus * needs.choices.time_slices:
        return Answer("done", result)
    maps = _config_maps(plugin)
    if sharing_map(needs.choices.time_slices) in maps:
        return Answer("waiting", "the plugin has the setting", f"The node will offer {result}.")
    foreign = [name for name in maps if not name.startswith(sharing_map(""))]
    if foreign or (not maps and (plugin.container.variable("CONFIG_FILE") or plugin.flag("config-file"))):
        where = f"ConfigMap {foreign[0]}" if foreign else "its config file"
        return by_hand("the plugin has a config of yours", f"Add `sharing.timeSlicing` to {where}, for {result}.")
    return Answer("to-do", f"{sum(view.allocatable.values())} on offer", f"gputui has the plugin offer {result}.")


def _mig(needs: Needs) -> Answer:
    view, profile, known = needs.view, needs.choices.mig_profile, mig_profiles(needs.view)
    if needs.approach.install != "operator":
        return by_hand("only the GPU Operator splits GPUs, and keeps them so", "Use it, or take --time-slices.")
    if (models := gpu_models(view)) and profile not in known:
        advice = f"Choose from {', '.join(known)}." if known else "Take --time-slices instead."
        return by_hand(f"no profile {profile} is known for {some(models)}", advice)
    if not needs.works:
        then = f"A second run then makes that {outcome(needs)}." if known else ""
        return Answer("waiting", "the node must offer its GPUs first", then)
    if not (known and view.pod(Role.MIG_MANAGER)):
        return by_hand("the operator runs no MIG manager here", "Set migManager.enabled=true in its values.")
    if view.labels.get(MIG_CONFIG) != f"all-{profile}":
        return Answer("to-do", view.labels.get(MIG_CONFIG, "not split"), f"The MIG manager makes {outcome(needs)}.")
    if view.labels.get(MIG_LABEL) == "failed":
        return by_hand(f"the MIG manager could not make {profile}", "Its log says why.")
    unmet = still_missing(view, needs.choices, needs.gpus)
    return Answer("waiting", unmet) if unmet else Answer("done", outcome(needs))


def answer(needs: Needs) -> Answer:
    choices, profiles = needs.choices, mig_profiles(needs.view)
    if not (choices.time_slices or choices.mig_profile):
        mig = f", and --mig-profile splits it into {', '.join(profiles)}" if profiles else ""
        return Answer("optional", "left as it is", f"--time-slices N lets N pods take turns on each GPU{mig}.")
    if not needs.gpus:
        return Answer(
            "not-seen", "the GPUs were not counted", f"Pass --via, or run gputui as root on {needs.view.name}."
        )
    return _time_slices(needs) if choices.time_slices else _mig(needs)


def still_missing(view: NodeView, choices: Choices, gpus: int) -> str | None:
    wanted, offered = gpus * parts_per_gpu(view, choices), sum(view.allocatable.values())
    if choices.mig_profile and (state := view.labels.get(MIG_LABEL)) != "success":
        return f"the MIG manager says {state or 'nothing yet'}"
    if choices.mig_profile and any(gpu.mig_enabled is False for gpu in view.host.gpus):
        return "MIG mode is not on yet"
    return None if offered == wanted else f"the node offers {offered}, not {wanted}"


def gpus_are_idle(view: NodeView) -> Check:
    holders = [pod.full_name for pod in view.gpu_pods if not pod.finished]
    return guards.require("GPUs are idle", not holders, f"a MIG change needs {some(holders)} gone; see drain-node")


class TimeSlice(PluginChange):
    """For a plugin that runs already."""

    def helps(self, site: Site) -> Iterator[Check]:
        yield guards.driver_works(site.view)

    def setting(self, site: Site) -> Setting:
        slices, plugin = site.request.setup.time_slices, plugin_of(site.view)[0]
        config = {"name": sharing_map(slices), "default": SHARING_KEY}
        edits = sharing_edits(plugin.container.name, slices)
        if by_operator(site.view):
            edits = [Edit(("spec", "devicePlugin", "config", key), value) for key, value in config.items()]
        first = [config_map(slices, plugin.pod.metadata.namespace)]
        note = "The setting holds on every node that runs this plugin."
        return Setting(f"Offer each GPU {slices} times", edits, {"config": config}, [note], first)
