"""Why a pod may not run on a node, by the scheduler's rules for labels and taints."""

import re

from msgspec.structs import replace

from gputui.evidence.objects import DaemonSet, Event, Node, NodeTerm, PodSpec, Taint, Toleration
from gputui.stack.node import NodeView, Shared
from gputui.stack.roles import Role


def _tolerates(toleration: Toleration, taint: Taint) -> bool:
    if toleration.effect not in ("", taint.effect):
        return False
    if toleration.operator == "Exists":
        return toleration.key in ("", taint.key)
    return (toleration.key, toleration.value) == (taint.key, taint.value)


def untolerated(spec: PodSpec, node: Node) -> list[Taint]:
    barring = (taint for taint in node.spec.taints if taint.effect != "PreferNoSchedule")
    return [taint for taint in barring if not any(_tolerates(each, taint) for each in spec.tolerations)]


def lasting_taints(node: Node) -> list[Taint]:
    """Kubernetes' own come and go with the node's state."""
    return [taint for taint in untolerated(PodSpec(), node) if not taint.key.startswith("node.kubernetes.io/")]


def toleration_of(taint: Taint) -> Toleration:
    return Toleration(taint.key, "Equal" if taint.value else "Exists", taint.value, taint.effect)


def _satisfies(term: NodeTerm, node: Node) -> bool:
    return all(each.matches(node.metadata.labels) for each in term.match_expressions) and all(
        each.matches({"metadata.name": node.name}) for each in term.match_fields
    )


def unmet_selectors(spec: PodSpec, node: Node) -> list[str]:
    unmet = [f"{key}={value}" for key, value in spec.node_selector.items() if node.metadata.labels.get(key) != value]
    terms = spec.affinity.node_affinity.required.node_selector_terms
    if terms and not any(_satisfies(term, node) for term in terms):
        keys = (each.key for term in terms for each in term.match_expressions + term.match_fields)
        unmet.append(" or ".join(dict.fromkeys(keys)))
    return unmet


def absent_daemonsets(view: NodeView, role: Role) -> list[DaemonSet]:
    """The DaemonSets that could have put this role's pod on the node, if none has."""
    return view.shared.daemonsets.get(role, []) if view.in_cluster and not view.pod(role) else []


def barring_taints(view: NodeView) -> list[tuple[DaemonSet, Taint]]:
    """Taints that keep the stack off a node that it selects."""
    if view.offers_all_gpus:
        return []
    return [
        (daemonset, taint)
        for role in (Role.DRIVER, Role.PLUGIN)
        for daemonset in absent_daemonsets(view, role)
        if not unmet_selectors(daemonset.spec.template.spec, view.node)
        for taint in untolerated(daemonset.spec.template.spec, view.node)
        if taint in lasting_taints(view.node)
    ]


NFD_LABEL = "feature.node.kubernetes.io/pci-10de.present"
_OPERATOR_KNOWS = (NFD_LABEL, *(NFD_LABEL.replace("10de", f"{kind}_10de") for kind in ("0300", "0302")))


def missing_labels(view: NodeView) -> dict[str, str] | None:
    """The labels that would bring the stack here. None if labels are not the reason; empty if adding will not do."""
    if not view.in_cluster or view.plugin or view.offers_all_gpus:
        return None
    if view.shared.policy:
        known = any(view.labels.get(label) == "true" for label in (*_OPERATOR_KNOWS, "nvidia.com/gpu.present"))
        return None if known else {NFD_LABEL: "true"}
    specs = [each.spec.template.spec for each in absent_daemonsets(view, Role.PLUGIN)]
    if not specs or not all(unmet_selectors(spec, view.node) for spec in specs):
        return None
    for spec in specs:
        # Feature discovery removes labels under its own prefix that it did not set, so others come first.
        terms = sorted(spec.affinity.node_affinity.required.node_selector_terms, key=lambda t: "feature.node" in str(t))
        for term in terms or [NodeTerm()]:
            asked = {
                each.key: each.values[0] for each in term.match_expressions if each.operator == "In" and each.values
            }
            asked |= {each.key: "true" for each in term.match_expressions if each.operator == "Exists"}
            new = {key: value for key, value in (asked | spec.node_selector).items() if key not in view.labels}
            labelled = replace(view.node, metadata=replace(view.node.metadata, labels=view.labels | new))
            if not unmet_selectors(spec, labelled):
                return new
    return {}


def absent_class(refusal: Event, shared: Shared) -> str | None:
    """The NVIDIA RuntimeClass for want of which a controller was refused, if it is still missing."""
    match = re.search(r'RuntimeClass "(nvidia[\w.-]*)" not found', refusal.message)
    return match[1] if match and match[1] not in shared.runtime_classes else None
