"""Whoever manages the object that a fix changes. Helm is the real one."""

import textwrap

import pytest

from tests.lab import scenarios
from tests.lab.commands import fix, fix_arguments, gputui, kill_at, plugin_spec, roll_back
from tests.lab.layout import KUBECONFIGS, REPO
from tests.lab.standins import paths


def helm_upgrade(lab, *arguments):
    command = ["helm", f"--kubeconfig={KUBECONFIGS}/lab.conf", "upgrade", "--install", "nvdp", REPO / "tests/lab/chart"]
    lab.run([*command, *arguments], check=True)


def lasting_change(output):
    return textwrap.dedent(output.partition("values:\n")[2].partition("\n\n")[0])


def image_tag(lab):
    return plugin_spec(lab)["template"]["spec"]["containers"][0]["image"].rpartition(":")[2]


def install_broken(lab, *arguments):
    lab.write(paths.TOOLKIT_VERSION, "1.18.0")
    helm_upgrade(lab, *arguments)
    scenarios.wait_for_back_off(lab, scenarios.HELM_PLUGIN)


@pytest.mark.parametrize("apply", ["--server-side=true", "--server-side=false"], ids=["as Helm 4", "as Helm 3"])
def test_helm_upgrades_after_a_fix_and_after_its_rollback(lab, apply):
    install_broken(lab, apply)

    assert "Helm release default/nvdp can revert this" in fix(lab, "pin-plugin-version")
    helm_upgrade(lab, apply)
    assert image_tag(lab) == "v0.18.0"

    scenarios.wait_for_back_off(lab, scenarios.HELM_PLUGIN)
    kill_at(lab, "before record 1 Judged", *fix_arguments(lab, "pin-plugin-version"))
    kill_at(lab, "before disowning", "rollback", "last", "--yes")
    roll_back(lab)
    helm_upgrade(lab, apply, "--set=image.tag=v0.16.2")
    assert image_tag(lab) == "v0.16.2"


def test_the_printed_values_make_the_fix_last(lab):
    install_broken(lab)
    lab.write("/tmp/values.yaml", lasting_change(fix(lab, "set-discovery-strategy")))
    fixed = plugin_spec(lab)

    helm_upgrade(lab, "--values=/tmp/values.yaml")

    assert "deviceDiscoveryStrategy: nvml" in lab.read("/tmp/values.yaml")
    assert plugin_spec(lab) == fixed


def test_argo_cd_and_flux_are_named_with_the_change_for_git(lab):
    scenarios.discovery_fails(lab)
    plugin = ("-n", "kube-system", "daemonset/nvidia-device-plugin-daemonset")

    for verb, mark, keeper, change in [
        ("label", "kustomize.toolkit.fluxcd.io/name=infra", "Flux Kustomization infra", "k8s-device-plugin:v0.17.4"),
        ("label", "helm.toolkit.fluxcd.io/name=nvdp", "Flux HelmRelease nvdp", "image: tag: v0.17.4"),
        ("annotate", "argocd.argoproj.io/tracking-id=gpus:apps/DaemonSet:x/y", "Argo CD application gpus", "spec:"),
    ]:
        lab.kubectl(verb, *plugin, mark)
        preview = " ".join(gputui(lab, "fix", "pin-plugin-version", "--node", lab.node, "--dry-run").split())
        assert change in preview.partition(f"{keeper} can revert this")[2]


def test_under_the_operator_the_policy_is_changed_and_not_its_daemonset(lab):
    scenarios.operator_healthy(lab)

    output = fix(lab, "pin-plugin-version", "--plugin-version=v0.17.4")

    patched = {each["objectRef"]["resource"] for each in lab.writes() if each["verb"] == "patch"}
    assert patched - {"nodes", "leases"} == {"clusterpolicies"}
    assert lasting_change(output) == "devicePlugin:\n  version: v0.17.4"
    assert image_tag(lab) == "v0.17.4"
