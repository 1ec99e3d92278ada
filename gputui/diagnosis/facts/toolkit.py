"""Facts about the container toolkit and CDI."""

from gputui.diagnosis.facts.registry import FACTS, clue_if, fact
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import some
from gputui.stack import device_access, operator
from gputui.stack.cdi import GPU_KIND
from gputui.stack.driver import DEV_CHAR_LINK
from gputui.stack.known_issues import LINKER_CACHE, bad_pair
from gputui.stack.node import NodeView
from gputui.stack.roles import Role
from gputui.stack.toolkit_settings import wrong_settings

FACTS.update(
    {
        "systemd-reloaded": device_access.last_reload,
        "devices-undeclared": device_access.unprotected,
        "runc-needs-links": device_access.links_wanted,
        "crun-with-legacy-hook": device_access.crun_denies,
        "cdi-spec-absent": lambda view: view.cdi.missing(),
        "cdi-specs-clash": lambda view: view.cdi.conflicts(),
        "cdi-spec-outdated": lambda view: view.cdi.outdated() if view.driver.working() else [],
    }
)


@fact
def toolkit_pod_unready(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.TOOLKIT)
    return clue_if(pod and (not pod.ready or view.failures(pod)), f"pods on {view.name}", "the toolkit pod is not up")


@fact
def workloads_protected(view: NodeView) -> list[Clue]:
    return clue_if(device_access.workloads_protected(view), "the plugin", "declares devices to the runtime")


@fact
def workloads_cut_off(view: NodeView) -> list[Clue]:
    names = [pod.full_name for pod in device_access.cut_off_workloads(view)]
    return clue_if(names, "workloads that were running", some(names, 20))


@fact
def toolkit_has_linker_bug(view: NodeView) -> list[Clue]:
    version = view.toolkit.version
    return clue_if(LINKER_CACHE.affects(toolkit=version), "the host", LINKER_CACHE.describe(toolkit=version))


@fact
def plugin_and_toolkit_clash(view: NodeView) -> list[Clue]:
    clash = bad_pair(view.plugin.version, view.toolkit.version) if view.plugin else None
    return clue_if(clash, f"node {view.name}", clash or "")


@fact
def toolkit_no_cgroups(view: NodeView) -> list[Clue]:
    applies = view.toolkit.no_cgroups and view.toolkit.mode == "legacy"
    return clue_if(applies, view.toolkit.config_path, "no-cgroups = true")


@fact
def toolkit_ignores_plugin_envvar(view: NodeView) -> list[Clue]:
    applies = view.toolkit.ignores_unprivileged_envvar and view.plugin and not view.plugin.privileged
    return clue_if(applies, view.toolkit.config_path, "accept-nvidia-visible-devices-envvar-when-unprivileged = false")


@fact
def runtime_reads_cdi_spec(view: NodeView) -> list[Clue]:
    toolkit, runtimes = view.toolkit, view.engine.runtimes
    reads = toolkit.mode == "cdi" and toolkit.default_kind == GPU_KIND and (not runtimes or runtimes.nvidia)
    return clue_if(reads, toolkit.config_path, 'mode = "cdi"')


@fact
def cdi_folders_seen(view: NodeView) -> list[Clue]:
    return clue_if(view.cdi.all_seen, "the host", "its CDI folders were read")


def _setting_fact(view: NodeView, key: str) -> list[Clue]:
    return [Clue(view.toolkit.config_path, each.complaint) for each in wrong_settings(view) if each.path[-1] == key]


@fact
def toolkit_root_wrong(view: NodeView) -> list[Clue]:
    return _setting_fact(view, "root")


@fact
def toolkit_ldconfig_wrong(view: NodeView) -> list[Clue]:
    return _setting_fact(view, "ldconfig")


@fact
def toolkit_ignores_volume_mounts(view: NodeView) -> list[Clue]:
    return _setting_fact(view, "accept-nvidia-visible-devices-as-volume-mounts")


@fact
def toolkit_config(view: NodeView) -> list[Clue]:
    return [Clue("the toolkit's config", view.toolkit.config_path)]


@fact
def toolkit_from_operator(view: NodeView) -> list[Clue]:
    return clue_if(view.pod(Role.TOOLKIT), f"pods on {view.name}", "the operator runs the toolkit")


@fact
def toolkit_absent(view: NodeView) -> list[Clue]:
    absent = view.host.exists("/usr/bin/nvidia-container-runtime") is False and not view.toolkit.wrapper
    return clue_if(absent and not view.pod(Role.TOOLKIT), "the host", "has no nvidia-container-runtime")


@fact
def toolkit_aims_elsewhere(view: NodeView) -> list[Clue]:
    wrong = operator.wrong_containerd_settings(view)
    text = ", ".join(f"{name} should be {value}" for name, value in wrong.items())
    return clue_if(wrong, f"the toolkit pod, on {view.engine.distribution.name}", text)


@fact
def cdi_spec_present(view: NodeView) -> list[Clue]:
    return [Clue(spec.path, f"cdiVersion {spec.version}") for spec in view.cdi.specs[:1]]


@fact
def dev_char_links_absent(view: NodeView) -> list[Clue]:
    return clue_if(view.host.exists(DEV_CHAR_LINK) is False, "/dev/char", "has no links to NVIDIA's devices")


@fact
def selinux_enforcing(view: NodeView) -> list[Clue]:
    return clue_if((view.host.text("/sys/fs/selinux/enforce") or "").strip() == "1", "SELinux", "is enforcing")
