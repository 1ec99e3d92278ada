"""Who would undo a change to an object."""

from dataclasses import dataclass

from gputui.evidence.objects import Object


@dataclass(frozen=True)
class Keeper:
    name: str
    reverts: str
    takes_helm_values: bool = False


def keeper_of(target: Object) -> Keeper | None:
    labels, annotations = target.metadata.labels, target.metadata.annotations
    chart = labels.get("app.kubernetes.io/managed-by") == "Helm" or "helm.sh/chart" in labels
    release = annotations.get("meta.helm.sh/release-name")
    tracked = annotations.get("argocd.argoproj.io/tracking-id", "").partition(":")[0]
    if application := tracked or labels.get("argocd.argoproj.io/instance"):
        return Keeper(f"Argo CD application {application}", "at its next sync, or at once with self-heal", chart)
    if name := labels.get("helm.toolkit.fluxcd.io/name"):
        return Keeper(f"Flux HelmRelease {name}", "at its next upgrade, or sooner with drift detection", True)
    if name := labels.get("kustomize.toolkit.fluxcd.io/name"):
        return Keeper(f"Flux Kustomization {name}", "at its next reconciliation")
    if release:
        namespace = annotations.get("meta.helm.sh/release-namespace", "default")
        return Keeper(f"Helm release {namespace}/{release}", "at the next `helm upgrade`", True)
    if chart:
        # Rendered by `helm template`, which is how Argo CD installs charts when it tracks them by label.
        return Keeper("The tool that rendered this Helm chart", "when it applies the chart again", True)
    if labels.get("addonmanager.kubernetes.io/mode") == "Reconcile":
        return Keeper("The cluster's add-on manager", "within minutes")
    return None
