"""Chooses between a standalone plugin and the GPU Operator, and between a host and a container driver."""

from dataclasses import dataclass, replace
from typing import Literal

from gputui.diagnosis.facts.plugin import plugin_built_in
from gputui.repair.setup_choices import Choices
from gputui.stack import operator
from gputui.stack.distributions import K0S, OPENSHIFT
from gputui.stack.fleet import Fleet
from gputui.stack.known_issues import DRIVER_IMAGES
from gputui.stack.node import NodeView
from gputui.stack.roles import Role
from gputui.stack.system import needs_signed_modules, system_of
from gputui.stack.versions import split_image

Place = Literal["host", "container"]


@dataclass(frozen=True)
class Approach:
    install: Literal["plugin", "operator", "other"]
    driver: Place
    toolkit: Place
    reason: str
    # What the cluster has already. Setup then installs no second one.
    existing: str = ""
    # Why setup cannot go this way.
    objection: str = ""


def runs_image(fleet: Fleet, name: str) -> bool:
    containers = (each for view in fleet.nodes.values() for pod in view.pods for each in pod.spec.containers)
    return fleet.once(
        ("runs", name), lambda: any(split_image(each.image)[0].rpartition("/")[2] == name for each in containers)
    )


def has_own_driver(view: NodeView) -> bool:
    """Any sign will do, working or not: a driver container must never go on top of one."""
    driver = view.driver
    if driver.in_container or ((pod := view.pod(Role.DRIVER)) and pod.ready):
        return False
    files = driver.libraries() or view.host.exists("/usr/bin/nvidia-smi")
    return bool(operator.host_driver(view) or files or (driver.loaded and not view.pod(Role.DRIVER)))


def _against_container(view: NodeView) -> str:
    system = system_of(view.node, view.host)
    if has_own_driver(view):
        return "the host has a driver of its own"
    if system.release not in DRIVER_IMAGES.get(system.id, ()):
        return f"no driver image is known for {system.name}"
    if needs_signed_modules(view.host):
        return "Secure Boot would reject the modules that a driver container builds"
    return "the operator's driver has dropped GPUs of this age" if view.driver.predates_open_modules else ""


def _join(view: NodeView, fleet: Fleet) -> Approach | None:
    shared, reason = view.shared, "The cluster has one already, so the node joins it and no second one is installed."
    if policy := shared.policy:
        container = operator.driver_container_expected(view) and not has_own_driver(view)
        own_toolkit = view.labels.get(f"{operator.DEPLOY}container-toolkit") == "false"
        return Approach(
            "operator",
            "container" if container else "host",
            "host" if own_toolkit or policy.spec.toolkit.enabled is False else "container",
            reason,
            f"ClusterPolicy {policy.name}",
        )
    if daemonsets := shared.daemonsets.get(Role.PLUGIN):
        chosen = view.plugin.daemonset if view.plugin and view.plugin.daemonset else daemonsets[0]
        return Approach("plugin", "host", "host", reason, f"DaemonSet {chosen.full_name}")
    others = {
        "a DRA driver": Role.DRA_DRIVER in shared.daemonsets,
        "the plugin that is built into the node's system": plugin_built_in(view),
        "a plugin that no DaemonSet runs": any(each.plugin for each in fleet.gpu_nodes.values()),
        "a plugin that gputui does not recognise": any(e.ready and e.offers_all_gpus for e in fleet.nodes.values()),
        "a GPU Operator that has no ClusterPolicy": runs_image(fleet, "gpu-operator"),
    }
    other = next((name for name, present in others.items() if present), None)
    return Approach("other", "host", "host", "gputui installs nothing beside it.", other) if other else None


def _recommend(view: NodeView, fleet: Fleet, choices: Choices) -> Approach:
    against, has_toolkit = _against_container(view), bool(view.toolkit.wrapper)
    if choices.driver == "container":
        objection = f"A driver container will not do: {against}. Drop --driver container." if against else ""
        return Approach("operator", "container", "container", "You chose a driver container.", objection=objection)
    if choices.install == "operator" or (choices.mig_profile and choices.install == "auto"):
        why = "You chose the operator" if choices.install == "operator" else "MIG needs the operator's MIG manager"
        if against or choices.driver == "host":
            reason = f"{why}. The driver is the host's, as {against or 'you chose that too'}."
            return Approach("operator", "host", "host" if has_toolkit else "container", reason)
        return Approach("operator", "container", "container", f"{why}. It brings the driver, as the host has none.")
    if choices.install == "plugin":
        why = "You chose the standalone plugin, which takes its driver from the host."
    elif has_own_driver(view):
        why = "The host has its driver already, so one DaemonSet is all that the cluster needs."
    elif against or choices.driver == "host":
        why = f"The driver goes on the host, as {against or 'you chose that'}. One DaemonSet then does the rest."
    elif len(fleet.nodes) == 1 or has_toolkit:
        host = "the host has the toolkit already" if has_toolkit else "this is the only node"
        why = f"As {host}, packages and one DaemonSet are simpler to keep up than an operator."
    else:
        why = "The host has no driver, and the operator installs and upgrades one on every GPU node that joins."
        return Approach("operator", "container", "container", why)
    return Approach("plugin", "host", "host", why)


def _objection(view: NodeView, approach: Approach, choices: Choices) -> str:
    distribution = view.engine.distribution
    if approach.existing:
        if choices.install not in ("auto", approach.install):
            return f"The cluster has {approach.existing}, and two plugins would fight. Drop --install."
        if choices.driver not in ("auto", approach.driver):
            return f"With {approach.existing}, the driver here is the {approach.driver}'s. Drop --driver."
    elif distribution is OPENSHIFT:
        return "On OpenShift, install the Node Feature Discovery and NVIDIA GPU operators from OperatorHub."
    elif distribution.configured_by and distribution is not K0S and approach.install == "operator":
        return f"gputui does not know the operator's values for {distribution.name}. Pass --install plugin."
    return approach.objection


def approach_for(view: NodeView, fleet: Fleet, choices: Choices) -> Approach:
    approach = _join(view, fleet) or _recommend(view, fleet, choices)
    return replace(approach, objection=_objection(view, approach, choices))
