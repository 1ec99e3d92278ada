"""What one node lacks. The checklist puts it into words, and the remedy into steps."""

from dataclasses import replace as replace_field
from functools import cached_property

from msgspec.structs import asdict, replace

from gputui.diagnosis.facts.runtime import files_ahead_of_engine
from gputui.evidence.objects import Pod, PodMetadata
from gputui.repair.remedies.engine import ConfigureRuntime, EngineChange, serves
from gputui.repair.remedies.engine_settings import MatchCgroupDriver
from gputui.repair.remedies.setup.approach import approach_for, has_own_driver
from gputui.repair.remedies.setup.manifests import GPU_LABEL
from gputui.repair.setup_choices import Choices
from gputui.stack import device_access, known_issues, operator, placement
from gputui.stack.cdi import GPU_KIND
from gputui.stack.chain import State, chain_of
from gputui.stack.fleet import Fleet
from gputui.stack.node import NodeView
from gputui.stack.plugin import Plugin
from gputui.stack.roles import Role
from gputui.stack.system import system_of
from gputui.stack.toolkit import RUNC_OFF_PATH
from gputui.stack.toolkit_settings import wrong_settings
from gputui.stack.versions import Version, find_version

MODE = ("nvidia-container-runtime", "mode")


def gpu_count(view: NodeView) -> int:
    """Of physical GPUs. The label counts MIG instances where there are some."""
    label, split = view.labels.get("nvidia.com/gpu.count", ""), "-MIG-" in view.labels.get("nvidia.com/gpu.product", "")
    return (
        len(view.host.gpus) or len(view.driver.pci_gpus or ()) or (int(label) if label.isdecimal() and not split else 0)
    )


class Needs:
    def __init__(self, view: NodeView, fleet: Fleet, choices: Choices) -> None:
        self.view, self.fleet, self.choices = view, fleet, choices
        self.system = system_of(view.node, view.host)
        self.approach = approach_for(view, fleet, choices)
        self.chain = chain_of(view)
        self.gpus = gpu_count(view)
        self.works = self.chain["plugin"].state is State.OK and bool(view.ready)
        # A node that has served GPUs is not hardened unasked: its risks and faults have remedies of their own.
        runtimes = view.engine.runtimes
        self.new = not (self.works or (view.plugin and any(view.capacity.values()) and runtimes and runtimes.nvidia))
        self.installs = "" if self.approach.existing else self.approach.install
        # Whether the toolkit and the engine are setup's to configure.
        self.configures = self.approach.toolkit == "host" and self.approach.install != "other" and view.host_seen

    @cached_property
    def plugin(self) -> Plugin | None:
        """The existing plugin, as it runs or would run here."""
        daemonsets = self.view.shared.daemonsets.get(Role.PLUGIN)
        if self.view.plugin or not daemonsets:
            return self.view.plugin
        chosen = min(daemonsets, key=lambda d: len(placement.unmet_selectors(d.spec.template.spec, self.view.node)))
        return Plugin(Pod(PodMetadata(**asdict(chosen.metadata)), chosen.spec.template.spec), chosen, None)

    @property
    def plugin_version(self) -> Version | None:
        if self.installs == "plugin":
            return known_issues.plugin_for(self.view.toolkit.version)
        if self.installs:
            return known_issues.OPERATORS_PLUGIN
        policy = self.view.shared.policy
        planned = find_version(policy.spec.device_plugin.version) if policy else None
        return self.plugin.version if self.plugin else planned

    @property
    def needs_nvidia_runtime(self) -> bool:
        """Google's plugin mounts the driver itself, and with a CDI list strategy the engine may."""
        plugin = self.plugin
        return not plugin or (plugin.is_nvidias and not (self.works and "cdi" in plugin.list_strategy))

    @cached_property
    def handler(self) -> str:
        """The handler that pods will name; empty where NVIDIA's is to be the default."""
        view, disk = self.view, self.view.engine.on_disk
        named = view.handler_of(self.plugin.pod) if self.plugin else ""
        if self.approach.existing and (self.approach.install == "plugin" or serves(disk, named)):
            return named
        return named or (disk and disk.nvidia) or "nvidia" if self.choices.keep_default_runtime else ""

    @property
    def lacks_runtime(self) -> bool:
        engine = self.view.engine
        return any(each and not serves(each, self.handler) for each in (engine.on_disk, engine.loaded))

    @cached_property
    def engine_change(self) -> EngineChange | None:
        view, engine = self.view, self.view.engine
        if not (self.configures and self.needs_nvidia_runtime) or engine.runtimes is None:
            return None
        # It may work in a way that is not setup's, as through one of CRI-O's hooks. Otherwise no new pod gets a GPU.
        if not self.new and (engine.runtimes.nvidia or engine.kind == "cri-o"):
            return None
        if self.lacks_runtime or (engine.loaded is None and files_ahead_of_engine(view)):
            return ConfigureRuntime(self.handler)
        mismatched = engine.cgroup_drivers_differ and not engine.distribution.generates_config
        return MatchCgroupDriver() if mismatched else None

    @property
    def hook_is_unsafe(self) -> bool:
        """Whether the legacy hook would be the only thing that lets some container at its GPUs."""
        plugin = self.plugin
        declared = plugin is None or not plugin.is_nvidias or (plugin.privileged and plugin.declares_devices)
        return self.view.toolkit.mode == "legacy" and bool(not declared or device_access.crun_denies(self.view))

    @cached_property
    def new_mode(self) -> str | None:
        toolkit = self.view.toolkit
        if not (self.configures and self.new) or toolkit.mode != "legacy" or toolkit.version is None:
            return None
        if toolkit.version >= known_issues.AUTOMATIC_CDI:
            return "auto"
        return "cdi" if self.hook_is_unsafe and toolkit.version >= known_issues.COMPLETE_SPECS else None

    @property
    def lacks_low_level_runtime(self) -> bool:
        """CRI-O's packages keep theirs off the search path, where the NVIDIA runtime finds none."""
        view, toolkit = self.view, self.view.toolkit
        paths = (path for name in toolkit.low_level_runtimes for path in toolkit.candidates(name))
        return view.engine.kind == "cri-o" and all(view.host.exists(path) is False for path in paths)

    @cached_property
    def toolkit_settings(self) -> dict[tuple[str, ...], object]:
        """What must change in the toolkit's config.toml, besides its mode."""
        view = self.view
        if not (self.configures and self.new) or view.toolkit.config is None:
            return {}
        settings: dict[tuple[str, ...], object] = {each.path: each.right for each in wrong_settings(view)}
        if self.lacks_low_level_runtime and (runc := view.toolkit.find_program(*RUNC_OFF_PATH)):
            settings[MODE[0], "runtimes"] = [runc, *view.toolkit.low_level_runtimes]
        return settings

    @cached_property
    def wants_spec(self) -> bool:
        toolkit, cdi = self.view.toolkit, self.view.cdi
        read = (self.new_mode or toolkit.mode) == "cdi" and toolkit.default_kind == GPU_KIND
        flaws = cdi.conflicts() or cdi.outdated()
        return self.configures and self.new and bool(flaws or (read and cdi.missing()))

    @property
    def wants_links(self) -> bool:
        able = (self.view.toolkit.version or (0,)) >= (1, 12) and self.approach.install == "plugin"
        return self.configures and able and self.new and bool(device_access.links_wanted(self.view))

    @property
    def wants_class(self) -> bool:
        """The operator makes its own."""
        view, runtimes = self.view, self.view.engine.runtimes
        if self.approach.install != "plugin" or not self.needs_nvidia_runtime:
            return False
        if named := self.plugin and self.plugin.pod.spec.runtime_class_name:
            return named not in view.shared.runtime_classes
        handler = (runtimes and runtimes.nvidia) or "nvidia"
        present = any(name == "nvidia" or each.handler == handler for name, each in view.shared.runtime_classes.items())
        return not present and bool(self.installs or self.engine_change)

    @cached_property
    def labels(self) -> dict[str, str] | None:
        """The labels to add. None if one that the node has keeps the stack away."""
        view = self.view
        if self.installs == "plugin":
            present = view.labels.get(GPU_LABEL)
            return {GPU_LABEL: "true"} if present is None else {} if present == "true" else None
        missing = placement.missing_labels(view) if self.approach.install != "other" else None
        if missing is None:
            return {}
        # In the same patch, so that the driver pod never comes.
        shield = view.shared.policy and operator.driver_container_expected(view) and has_own_driver(view)
        return (missing | ({operator.DRIVER_LABEL: "false"} if shield else {})) or None

    @cached_property
    def labelled(self) -> NodeView:
        """The node as it will be once it has its labels, the operator's among them."""
        view = self.view
        labels = view.labels | (self.labels or {})
        if view.shared.policy and self.labels:
            labels = (
                dict.fromkeys((f"{operator.DEPLOY}{name}" for name in ("driver", "device-plugin")), "true") | labels
            )
        return replace_field(view, node=replace(view.node, metadata=replace(view.node.metadata, labels=labels)))

    @property
    def barring_taints(self) -> list[str]:
        return list(dict.fromkeys(str(taint) for _, taint in placement.barring_taints(self.labelled)))
