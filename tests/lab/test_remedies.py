"""Each test breaks the real node, runs the installed command, and sees a GPU pod start."""

import re

import pytest

from tests.lab import configs, scenarios
from tests.lab.commands import advice, fix, gputui, is_cordoned, leftovers, plugin_spec, roll_back, runs
from tests.lab.standins import paths


def assert_recovered(lab, **pod_options):
    assert lab.allocatable() == 2
    assert not is_cordoned(lab)
    assert "paused" not in str(lab.get("node", lab.node)["metadata"]["labels"])
    gputui(lab, "diagnose", "--node", lab.node)
    lab.run_gpu_pod(**pod_options)
    assert leftovers(lab) == []


def test_restart_plugin_brings_the_gpus_back_and_names_the_workload_to_recreate(lab):
    scenarios.device_access_lost(lab, workload=True)
    assert advice(lab) == ("device-access-lost", ["restart-plugin"])
    workload = lab.pods(scenarios.WORKLOAD)[0]["metadata"]["name"]

    output = fix(lab, status=1)

    assert "PARTLY FIXED" in output
    assert workload in output.partition("PARTLY FIXED")[2]
    lab.delete_pods(scenarios.WORKLOAD)
    assert_recovered(lab)
    (run,) = runs(lab)
    assert "Unknown Error" in lab.run(["sh", "-c", f"cat {run['journal']}/*.log"]).stdout
    assert run["id"] in lab.get("node", lab.node)["metadata"]["annotations"]["gputui/last-repair"]
    assert "GputuiRepair" in lab.kubectl("get", "events", "-n", "default")


def test_a_real_xid_blocks_the_restart_and_is_quarantined(lab):
    scenarios.xid_79(lab)
    assert advice(lab) == ("gpu-fell-off-bus", ["quarantine-node"])

    assert "faulty GPU" in fix(lab, "restart-plugin", status=3)
    assert lab.writes() == []
    fix(lab)

    assert is_cordoned(lab)
    assert lab.allocatable() == 1
    roll_back(lab)
    assert not is_cordoned(lab)


def test_protect_device_access_survives_the_next_reload(lab):
    scenarios.device_access_lost(lab)
    before = plugin_spec(lab)

    assert "grants privilege" in fix(lab, "protect-device-access")

    scenarios.reload_and_restart_kubelet(lab)
    lab.wait_for(lambda: lab.logs(scenarios.STATIC_PLUGIN).count("Registered device") == 2, "a second registration")
    lab.wait_for_gpus(2)
    assert_recovered(lab)
    roll_back(lab)
    assert plugin_spec(lab) == before


def cdi_folder(lab):
    return lab.run(["sh", "-c", "cd /etc/cdi && stat -c '%n %a %u %N' $(ls -A) && cat *"]).stdout


@pytest.mark.parametrize(
    ("spec", "cause"),
    [("stale", "cdi-spec-stale"), ("missing", "cdi-spec-missing"), ("duplicate", "cdi-spec-conflict")],
)
def test_regenerate_cdi(lab, spec, cause):
    scenarios.stale_cdi(lab, spec)
    lab.run(["chmod", "640", scenarios.CDI_SPEC])
    before = cdi_folder(lab)
    assert advice(lab) == (cause, ["regenerate-cdi"])

    fix(lab)

    assert_recovered(lab)
    assert lab.run(["ls", "-A", "/etc/cdi"]).stdout == "nvidia.yaml\n"
    roll_back(lab)
    assert cdi_folder(lab) == before


def test_set_discovery_strategy(lab):
    scenarios.discovery_fails(lab, driver_root_mount=True)
    before = plugin_spec(lab)
    assert advice(lab) == ("plugin-discovery-fails", ["set-discovery-strategy", "pin-plugin-version"])

    assert "deviceDiscoveryStrategy: nvml" in fix(lab)

    assert_recovered(lab)
    roll_back(lab)
    assert plugin_spec(lab) == before
    scenarios.wait_for_log(lab, scenarios.HELM_PLUGIN, "Incompatible strategy detected auto")


def test_set_discovery_strategy_where_it_cannot_help_is_rolled_back_and_pinning_works(lab):
    scenarios.discovery_fails(lab)
    before = plugin_spec(lab)
    assert advice(lab) == ("plugin-discovery-fails", ["pin-plugin-version"])

    output = fix(lab, "set-discovery-strategy", status=1)

    assert "NOT FIXED" in output
    assert "ERROR_LIBRARY_NOT_FOUND" in output
    assert plugin_spec(lab) == before
    assert [(run["outcome"], run["state"]) for run in runs(lab)] == [("not fixed", "rolled back")]
    scenarios.wait_for_back_off(lab, scenarios.STATIC_PLUGIN)
    fix(lab)
    assert_recovered(lab)
    roll_back(lab)
    assert plugin_spec(lab) == before


def test_configure_runtime(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    before = lab.read(configs.CONTAINERD_CONFIG)
    assert advice(lab) == ("runtime-not-used", ["configure-runtime"])
    assert "does not run under the NVIDIA runtime" in fix(lab, "set-discovery-strategy", status=3)

    fix(lab)

    assert_recovered(lab)
    roll_back(lab)
    assert lab.read(configs.CONTAINERD_CONFIG) == before
    assert '"defaultRuntimeName": "runc"' in lab.run(["crictl", "info"]).stdout


def test_set_runtime_class_creates_the_class_and_rollback_removes_it(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    before = plugin_spec(lab)

    fix(lab, "set-runtime-class")

    assert_recovered(lab, runtime_class="nvidia")
    roll_back(lab)
    assert plugin_spec(lab) == before
    assert lab.get("runtimeclasses")["items"] == []


def test_use_runc(lab):
    scenarios.crun_denies_devices(lab)
    before = lab.read(paths.TOOLKIT_CONFIG)
    assert advice(lab) == ("crun-denies-devices", ["use-runc"])
    assert "crun would deny them again" in fix(lab, "restart-plugin", status=3)
    assert "--interrupt-workloads" in fix(lab, status=3)

    fix(lab, "--interrupt-workloads")

    assert_recovered(lab)
    assert re.sub(r'(runtimes = \[)"[\w/]*runc", ', r"\1", lab.read(paths.TOOLKIT_CONFIG)) == before
    roll_back(lab, "--interrupt-workloads")
    assert lab.read(paths.TOOLKIT_CONFIG) == before
    assert not is_cordoned(lab)


def test_restart_validator(lab):
    scenarios.validator_driver_root_race(lab)
    assert advice(lab) == ("validator-driver-root-race", ["restart-validator"])
    assert "23.3.0" in gputui(lab, "diagnose", status=1)

    fix(lab)

    assert "all validations are successful" in lab.logs(scenarios.VALIDATOR)
    assert_recovered(lab)


def test_drain_node_unblocks_a_driver_upgrade(lab):
    scenarios.drain_blocked_by_emptydir(lab)
    assert advice(lab) == ("drain-blocked-by-emptydir", ["drain-node"])
    assert "no working driver outside the container" in fix(lab, "disable-driver-container", status=3)
    assert "pass --delete-emptydir-data" in fix(lab, "--interrupt-workloads", status=3)
    assert lab.writes() == []

    fix(lab, "--interrupt-workloads", "--delete-emptydir-data")

    assert_recovered(lab)
    evictions = [each for each in lab.writes() if each["objectRef"].get("subresource") == "eviction"]
    assert [each["objectRef"]["name"].partition("-")[0] for each in evictions] == ["trainer"]
    assert "do not come back" in roll_back(lab)


def test_drain_node_honours_budgets_and_lifts_only_its_own_cordon(lab):
    scenarios.healthy(lab, workload=True)
    lab.apply(scenarios.manifests.workload_budget())
    lab.wait_for(lambda: lab.get("pdb", "-A")["items"][0]["status"].get("currentHealthy"), "the budget's status")
    assert "allows no eviction" in fix(lab, "drain-node", "--interrupt-workloads", status=3)
    lab.kubectl("delete", "pdb", "--all")
    plugin = lab.pods(scenarios.STATIC_PLUGIN)[0]["metadata"]["uid"]

    fix(lab, "drain-node", "--interrupt-workloads")

    assert [pod["spec"].get("nodeName") for pod in lab.pods(scenarios.WORKLOAD)] == [None]
    assert lab.pods(scenarios.STATIC_PLUGIN)[0]["metadata"]["uid"] == plugin
    lab.kubectl("uncordon", lab.node)
    lab.kubectl("cordon", lab.node)
    assert "stays cordoned" in roll_back(lab, status=1)
    assert is_cordoned(lab)


@pytest.mark.parametrize("scope", [(), ("--all-nodes",)], ids=["one node", "all nodes"])
def test_disable_driver_container(lab, scope):
    scenarios.driver_conflicts_with_host(lab)
    policy = lab.get("clusterpolicy", "cluster-policy")["spec"]

    assert "driver.enabled=false" in fix(lab, *scope)

    assert lab.pods(scenarios.DRIVER) == []
    assert_recovered(lab)
    assert lab.get("clusterpolicy", "cluster-policy")["spec"]["driver"]["enabled"] == (not scope)
    roll_back(lab)
    assert lab.get("clusterpolicy", "cluster-policy")["spec"] == policy
    lab.wait_for(lambda: lab.pods(scenarios.DRIVER), "the driver pod to return")
