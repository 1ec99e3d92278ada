"""The checklist's items that the cluster answers."""

import shlex

from gputui.evidence.text import some
from gputui.repair.announce import LAST_REPAIR
from gputui.repair.diffs import as_yaml
from gputui.repair.remedies.setup import manifests
from gputui.repair.remedies.setup.item import Answer, by_hand
from gputui.repair.remedies.setup.needs import Needs
from gputui.repair.setup_choices import REMEDY
from gputui.stack import placement
from gputui.stack.chain import State, troubled_workloads
from gputui.stack.distributions import STOCK
from gputui.stack.known_issues import OPERATOR, plugin_for
from gputui.stack.roles import Role
from gputui.stack.versions import dotted

# Without all of these, a plugin that is there could be missed.
_KINDS = ("Node", "Pod", "DaemonSet", "RuntimeClass", "ClusterPolicy")
_VALUES_FILE = "gpu-operator-values.yaml"


def unseen(needs: Needs) -> Answer | None:
    evidence = needs.fleet.evidence
    missing = [kind for kind in _KINDS if kind not in evidence.listed]
    if not missing and needs.view.in_cluster and not evidence.partial:
        return None
    if evidence.gaps:
        return Answer("not-seen", f"{evidence.gaps[0].what}: {evidence.gaps[0].why}", evidence.gaps[0].how)
    return Answer("not-seen", f"{some(missing or ['some'])} objects were not seen", "Run it on the live cluster.")


def node(needs: Needs) -> Answer:
    view, engine = needs.view, needs.view.engine
    version = view.node.status.node_info.kubelet_version
    name = engine.distribution.name if engine.distribution is not STOCK else "Kubernetes"
    found = f"{needs.system.name}, {name} {version}".rstrip() + f", {engine.kind} {dotted(engine.version)}"
    if view.ready:
        return Answer("done", found, f"It is cordoned: kubectl uncordon {view.name}" * view.node.spec.unschedulable)
    if needs.chain["node"].state is State.WAITING:
        return Answer("waiting", f"NotReady; {found}", "It has just joined or rebooted.")
    return by_hand(
        f"NotReady; {found}", "Get it Ready first.", [shlex.join(["kubectl", "describe", "node", view.name])]
    )


def approach(needs: Needs) -> Answer:
    chosen = needs.approach
    name = {"plugin": "standalone plugin", "operator": "GPU Operator", "other": chosen.existing}[chosen.install]
    found = f"{'existing ' * (chosen.install != 'other' and bool(chosen.existing))}{name}, {chosen.driver} driver"
    return by_hand(found, chosen.objection) if chosen.objection else Answer("done", found)


def runtime_class(needs: Needs) -> Answer:
    classes = needs.view.shared.runtime_classes
    if needs.wants_class:
        return Answer("to-do", "none for the NVIDIA runtime", "gputui creates it.")
    if names := sorted(name for name, each in classes.items() if "nvidia" in each.handler):
        return Answer("done", some(names, 3))
    if "nvidia" in classes and needs.installs and needs.handler:
        return by_hand(
            f"nvidia names the handler {classes['nvidia'].handler}", "Delete it, or use the default runtime."
        )
    if needs.approach.install == "operator" and not needs.works:
        return Answer("waiting", "left to the operator")
    return Answer("not-needed", "pods need not name one here")


def placement_of(needs: Needs) -> Answer:
    view, labels = needs.view, needs.labels
    taints = [str(taint) for taint in placement.lasting_taints(view.node)]
    remark = f" GPU workloads must tolerate {some(taints)}." if taints else ""
    if labels is None:
        spec = needs.plugin.pod.spec if needs.plugin else None
        wanted = some(placement.unmet_selectors(spec, view.node)) if spec else f"{manifests.GPU_LABEL}=true"
        return by_hand(f"the plugin selects {wanted}", "The node's labels say otherwise, and gputui overwrites none.")
    changes = [f"adds {some([f'{name}={value}' for name, value in labels.items()])}"] * bool(labels)
    changes += [f"makes the plugin tolerate {some(needs.barring_taints)}"] * bool(needs.barring_taints)
    if changes:
        found = "the node is not labelled for the plugin" if labels else "a taint keeps the plugin away"
        return Answer("to-do", found, f"gputui {' and '.join(changes)}.{remark}")
    if needs.installs == "operator":
        return Answer("waiting", "left to the operator", f"Its feature discovery labels the node.{remark}")
    return Answer("done", f"tainted {some(taints, 2)}" if taints else "no label or taint is in the way", remark.strip())


def plugin(needs: Needs, helm_found: bool) -> Answer:
    view, link = needs.view, needs.chain["plugin"]
    if needs.installs == "plugin":
        image = manifests.plugin_image(plugin_for(view.toolkit.version), needs.choices)
        return Answer("to-do", "none in the cluster", f"gputui creates a privileged DaemonSet that runs {image}.")
    if needs.installs and helm_found:
        version = "your chart" if needs.choices.chart else f"version {dotted(OPERATOR)}"
        return Answer("to-do", "none in the cluster", f"gputui installs the operator with helm, from {version}.")
    if needs.installs:
        chart, context = (
            manifests.operator_chart(view, needs.fleet, needs.approach, needs.choices),
            needs.fleet.evidence.context,
        )
        commands = [
            f"cat > {_VALUES_FILE} <<'EOF'\n{as_yaml(chart.values)}EOF",
            shlex.join(["helm", *chart.arguments(_VALUES_FILE), *[f"--kube-context={context}"] * bool(context)]),
        ]
        return by_hand("none, and helm is not installed here", "Install helm, or run this where it is.", commands)
    if needs.works:
        return Answer(
            "done", " ".join(filter(None, (link.detail * bool(view.plugin), f"from {needs.approach.existing}")))
        )
    if needs.approach.install == "other" and link.state is not State.OK:
        return by_hand(f"the cluster has {needs.approach.existing}", "Bring that to this node, or remove it.")
    state = link.detail.removesuffix(", overdue")
    return Answer("done" if link.state is State.OK else "waiting", state, f"It comes from {needs.approach.existing}.")


def allocatable(needs: Needs) -> Answer:
    offered = some([f"{amount} {name}" for name, amount in needs.view.allocatable.items() if amount])
    if needs.works:
        return Answer("done", offered or "offered through DRA")
    return Answer("waiting", offered or "none", "The kubelet offers them once the plugin has registered.")


def smoke_pod(needs: Needs) -> Answer:
    view = needs.view
    if not needs.works:
        return Answer("waiting", "not run yet", "Setup ends with a pod that runs `nvidia-smi -L` on one GPU.")
    if view.node.metadata.annotations.get(LAST_REPAIR, "").startswith(f"{REMEDY}: fixed") and not view.used:
        return Answer("done", "the last setup ended with one")
    running = [pod.full_name for pod in view.gpu_pods if pod.ready]
    if running and not troubled_workloads(view):
        return Answer("done", f"{running[0]} runs with a GPU")
    if (validator := view.pod(Role.VALIDATOR)) and validator.ready:
        return Answer("done", "the operator's validator has passed")
    return Answer(
        "optional", "none is on record", "This runs one.", (f"{needs.choices.command(view.name)} --smoke-test",)
    )
