"""The GPU Operator's labels, driver work and validator stages on one node."""

import re
from posixpath import dirname

from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.distributions import K0S, MICROK8S, STOCK, Distribution
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.node import UPGRADE_EVENT, NodeView, remembered
from gputui.stack.roles import Role, main_container
from gputui.stack.versions import Version, find_version, image_version

DEPLOY = "nvidia.com/gpu.deploy."
DRIVER_LABEL = f"{DEPLOY}driver"
UPGRADE_LABEL = "nvidia.com/gpu-driver-upgrade-state"
MIG_CONFIG = "nvidia.com/mig.config"
MIG_LABEL = "nvidia.com/mig.config.state"
VALIDATIONS = "/run/nvidia/validations"

_UPGRADE_AT_REST = ("", "upgrade-done", "upgrade-required", "upgrade-failed")
_HOST_DRIVER_SAID = re.compile(r"IS_HOST_DRIVER=true|already pre-installed on the node")


def resumed_labels(labels: dict[str, str], reasons: tuple[str, ...] = ("driver-upgrade",)) -> dict[str, str]:
    """For each label that a manager has paused for one of these reasons, the value that it would restore."""
    paused = re.compile(f"_?paused-for-(?:{'|'.join(reasons)})")
    return {
        name: paused.sub("", value).strip("_") or "true"
        for name, value in labels.items()
        if name.startswith(DEPLOY) and paused.search(value)
    }


def paused_labels(view: NodeView) -> list[Clue]:
    return [
        Clue(f"labels of {view.name}", f"{name}={value}")
        for name, value in view.labels.items()
        if name.startswith(DEPLOY) and "paused-for-" in value
    ]


def operator_version(view: NodeView) -> Version | None:
    if pod := view.pod(Role.VALIDATOR):
        return image_version(main_container(pod.spec).image)
    policy = view.shared.policy
    return find_version(policy.spec.validator.version) if policy else None


def work_under_way(view: NodeView) -> str | None:
    """The driver or MIG work that the node is in, advancing or not."""
    if view.labels.get(MIG_LABEL) in ("pending", "rebooting"):
        return "a MIG change"
    if view.labels.get(UPGRADE_LABEL, "") not in _UPGRADE_AT_REST:
        return "a driver upgrade"
    driver = view.pod(Role.DRIVER)
    return "a driver installation" if driver and not driver.ready else None


def upgrade_step(view: NodeView) -> str | None:
    """The step of a driver upgrade that the node is in, unless it is one that may rightly take hours."""
    step = view.labels.get(UPGRADE_LABEL, "")
    return None if step in (*_UPGRADE_AT_REST, "wait-for-jobs-required", "node-maintenance-required") else step


def eviction_failures(view: NodeView) -> list[Clue]:
    """Why the upgrade controller could not empty the node, since it last began with it."""
    if view.labels.get(UPGRADE_LABEL) not in ("pod-deletion-required", "drain-required", "upgrade-failed"):
        return []
    events = [event for event in view.events if event.reason == UPGRADE_EVENT]
    starts = [e.last_seen for e in events if e.last_seen and e.message.endswith("label to cordon-required")]
    return [
        Clue(f"event on {view.name}", event.message)
        for event in events
        if event.type == "Warning" and not any(event.last_seen and event.last_seen < start for start in starts)
    ]


@remembered
def advancing_work(view: NodeView) -> str | None:
    """Work that shows no error and moved recently, so that nobody should interfere."""
    pods = filter(None, (view.pod(Role.DRIVER), view.pod(Role.MIG_MANAGER)))
    if any(view.failures(pod) or (not pod.ready and _has_crashed(pod)) for pod in pods):
        return None
    return work_under_way(view) if view.advancing else None


def _has_crashed(pod: Pod) -> bool:
    ended = (status.last_state.terminated for status in pod.statuses if not status.ready)
    return any(each and each.exit_code and each.reason != "Unknown" for each in ended)


def host_driver(view: NodeView) -> list[Clue]:
    """Positive evidence that the node has a driver of its own."""
    driver_pod = view.pod(Role.DRIVER)
    if driver_pod and driver_pod.ready:
        return []
    if "nvidia-smi" in view.host.probes:
        return view.driver.installed_on_host()
    if view.labels.get(DRIVER_LABEL) == "pre-installed":
        return [Clue(f"labels of {view.name}", f"{DRIVER_LABEL}=pre-installed")]
    said = view.said_by(driver_pod) if driver_pod else []
    if (plugin := view.plugin) and plugin.log and plugin.pod.ready:
        said.append(Clue(str(LogKey.of(plugin.pod, plugin.container.name)), plugin.log))
    return [Clue(c.source, line) for c in said for line in lines_matching(_HOST_DRIVER_SAID, c.text, 1)]


def needs_no_driver_container(view: NodeView) -> list[Clue]:
    """Signs of a host driver that are good enough for a diagnosis, though not for removing a driver."""
    if found := host_driver(view):
        return found
    policy = view.shared.policy
    if policy and policy.spec.driver.enabled is False and not view.pod(Role.DRIVER):
        return [Clue(f"ClusterPolicy {policy.name}", "driver.enabled=false")]
    if view.labels.get(DRIVER_LABEL) == "false":
        return [Clue(f"labels of {view.name}", f"{DRIVER_LABEL}=false")]
    return []


def plugin_root_is_wrong(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if plugin and plugin.driver_root.rstrip("/") == CONTAINER_ROOT and needs_no_driver_container(view):
        return [Clue(f"settings of {plugin.pod.full_name}", f"nvidiaDriverRoot is {CONTAINER_ROOT}")]
    return []


def driver_container_expected(view: NodeView) -> bool:
    policy = view.shared.policy
    planned = Role.DRIVER in view.shared.daemonsets or (policy is not None and policy.spec.driver.enabled is not False)
    return planned and view.labels.get(DRIVER_LABEL) not in ("false", "pre-installed")


def containerd_settings(distribution: Distribution) -> dict[str, str]:
    """The variables with which the toolkit pod reaches this distribution's containerd."""
    if distribution.socket == STOCK.socket:
        return {}
    config = distribution.template or distribution.containerd_config
    config = "/etc/k0s/containerd.d/nvidia.toml" if distribution is K0S else config
    # Otherwise the toolkit asks whichever containerd is on the host's path, such as Docker's.
    source = {"RUNTIME_CONFIG_SOURCE": f"file={distribution.containerd_config}"} if distribution is MICROK8S else {}
    return {"CONTAINERD_SOCKET": distribution.socket, "CONTAINERD_CONFIG": config} | source


def wrong_containerd_settings(view: NodeView) -> dict[str, str]:
    """Those of `containerd_settings` that differ from the ClusterPolicy's."""
    right, policy = containerd_settings(view.engine.distribution), view.shared.policy
    if policy is None or not view.pod(Role.TOOLKIT) or not right:
        return {}
    given = {each.name: each.value for each in policy.spec.toolkit.env}
    source = right.pop("RUNTIME_CONFIG_SOURCE", None)
    # Any file in the right folder will do: guides name the generated file, or one of its templates.
    wrong = {name: value for name, value in right.items() if dirname(given.get(name, "")) != dirname(value)}
    if source and not given.get("RUNTIME_CONFIG_SOURCE", "").startswith("file"):
        copied = "/etc/containerd/config.toml" in (view.host.text(right["CONTAINERD_CONFIG"]) or "")
        wrong |= {"RUNTIME_CONFIG_SOURCE": source} if copied else {}
    return wrong
