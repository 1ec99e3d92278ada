"""Who loses the GPUs when cgroup rules are applied again.

The legacy hook grants device access behind the back of runc, crun and systemd. Only a container that is
privileged, or whose devices were declared to the runtime, keeps it.
"""

import re
from datetime import datetime

from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import lines_matching
from gputui.stack.driver import DEV_CHAR_LINK
from gputui.stack.hostlog import logged_at
from gputui.stack.known_issues import DEVICES_NEED_LINKS, HOOK_IS_IGNORED
from gputui.stack.node import NodeView
from gputui.stack.versions import dotted

ACCESS_DENIED = re.compile(r"Failed to initialize NVML: Unknown Error|Can't initialize NVML|NVMLError_Unknown")
RELOAD = re.compile(r"(?m)systemd\[1\]: Reloading(?:\.+| finished.*)\s*$")
_CPU_MANAGER = ("cpuManagerPolicy", "cpu-manager-policy")


def workloads_protected(view: NodeView) -> bool:
    return bool(view.plugin and view.plugin.declares_devices) or view.toolkit.mode in ("cdi", "jit-cdi")


def plugin_protected(view: NodeView) -> bool:
    return bool(view.plugin and view.plugin.privileged) or view.toolkit.mode in ("cdi", "jit-cdi")


def last_reload(view: NodeView) -> list[Clue]:
    return [Clue("journal", line) for line in lines_matching(RELOAD, view.host.output("journal") or "", 1)]


def crun_denies(view: NodeView) -> list[Clue]:
    """From 1.18, crun puts device rules on the systemd scope, which the hook does not edit."""
    version = view.toolkit.crun_version
    if (
        not HOOK_IS_IGNORED.affects(crun=version)
        or view.toolkit.mode != "legacy"
        or view.engine.systemd_cgroups is False
        or view.host.exists("/sys/fs/cgroup/cgroup.controllers") is False
    ):
        return []
    runtimes = ", ".join(view.toolkit.low_level_runtimes)
    return [Clue(view.toolkit.config_path, f"legacy mode with runtimes [{runtimes}]: crun {dotted(version)}")]


def unprotected(view: NodeView) -> list[Clue]:
    """Who would lose the GPUs at the next reload of systemd, or the next update by the CPU manager."""
    engine = view.engine
    triggered = engine.systemd_cgroups is not False or engine.kubelet_setting(*_CPU_MANAGER) == "static"
    if not (view.plugin and view.plugin.is_nvidias and view.toolkit.mode == "legacy" and triggered):
        return []
    exposed = ["workloads"] * (not workloads_protected(view)) + ["the plugin"] * (not plugin_protected(view))
    text = f"legacy mode, and nothing declares the devices of {' or '.join(exposed)}"
    return [Clue(view.toolkit.config_path, text)] if exposed else []


def links_wanted(view: NodeView) -> list[Clue]:
    runc = view.toolkit.runc_version
    lacking = view.host.exists(DEV_CHAR_LINK) is False and view.engine.systemd_cgroups is not False
    if not (lacking and DEVICES_NEED_LINKS.affects(runc=runc)):
        return []
    return [Clue("the host", DEVICES_NEED_LINKS.describe(runc=runc))]


def cut_off_workloads(view: NodeView) -> list[Pod]:
    """Running workloads that say they lost their GPU, or that were running unprotected during a reload."""
    reload = next((logged_at(clue.text) for clue in last_reload(view)), None)
    if view.engine.systemd_cgroups is False or workloads_protected(view):
        reload = None
    return [
        pod
        for pod in view.gpu_pods
        if pod.status.phase == "Running"
        and (
            any(ACCESS_DENIED.search(clue.text) for clue in view.said_by(pod))
            # Both times are in whole seconds, so one that started in the same second may have been running.
            or (reload and any(started <= reload for started in unprivileged_starts(pod)))
        )
    ]


def unprivileged_starts(pod: Pod) -> list[datetime]:
    exposed = {each.name for each in pod.spec.containers if not each.security_context.privileged}
    running = (s.state.running for s in pod.status.container_statuses if s.name in exposed)
    return [each.started_at for each in running if each and each.started_at]
