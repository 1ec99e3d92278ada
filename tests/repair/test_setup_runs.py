"""Whole setups and their rollbacks, on the simulated cluster."""

import itertools
import json
from collections import defaultdict

import pytest

from gputui.cli.setting_up import Guide
from gputui.demo import host_files, manifests
from gputui.demo.machine import DRIVER, GPUS, Machine
from gputui.demo.stage import LOCAL
from gputui.evidence.objects import Ref
from gputui.repair.plan import Request
from gputui.repair.remedies.setup.manifests import PLUGIN
from gputui.repair.setup_choices import REMEDY, Choices
from gputui.stack.toolkit import HOST_CONFIG
from tests.faults.wrecks import clone, leftovers, wrecks_of
from tests.simulated import NODE

RELEASE = Ref("Secret", "sh.helm.release.v1.gpu-operator.v1", "gpu-operator")


def guide(world, as_json=False, **choices):
    return Guide(world.session, Request(REMEDY, "", setup=Choices(**choices)), as_json)


def set_up(world, wait=0, all_nodes=False, **choices):
    return guide(world, **choices).carry_out(wait, defaultdict(bool, yes=True, all_nodes=all_nodes))


def offered(world):
    return int(world.cluster.get(NODE)["status"].get("allocatable", {}).get("nvidia.com/gpu", 0))


def risks(world, node=LOCAL):
    return [each.cause for each in world.session.diagnose(node).diagnosis.findings if each.severity == "info"]


def install_toolkit(world):
    for program in ("nvidia-ctk", "nvidia-container-runtime"):
        world.host.write(f"/usr/bin/{program}")
    world.host.write(HOST_CONFIG, host_files.toolkit_config())


@pytest.mark.parametrize(
    ("scenario", "choices", "gpus"),
    [
        ("setup", {}, GPUS),
        ("setup", {"keep_default_runtime": True}, GPUS),
        ("setup", {"time_slices": 3}, 3 * GPUS),
        ("setup", {"install": "operator", "time_slices": 2}, 2 * GPUS),
        ("setup-join", {}, GPUS),
    ],
)
def test_one_run_sets_up_a_second_changes_nothing_and_a_rollback_restores(demo, capsys, scenario, choices, gpus):
    world = demo(scenario)
    before = world.configuration()
    assert guide(world, **choices).check(0) == 1

    assert set_up(world, **choices) == 0

    assert "the smoke pod sees GPU 0" in capsys.readouterr().out
    assert (offered(world), risks(world)) == (gpus, [])
    changes = len(world.simulation.store.changes), dict(world.host.files)
    assert (set_up(world, **choices), guide(world, **choices).check(0)) == (0, 0)
    assert (len(world.simulation.store.changes), world.host.files) == changes
    assert world.roll_back().outcome == "rolled back"
    assert (world.configuration(), offered(world), leftovers(world)) == (before, 0, [])


def test_a_bare_node_goes_on_after_each_step_by_hand(demo, capsys):
    world = demo("setup-bare")
    assert set_up(world) == 3
    assert "ubuntu-drivers install" in capsys.readouterr().out

    world.host.write("/usr/bin/nvidia-smi")
    assert set_up(world) == 3
    assert "is installed, but not loaded" in capsys.readouterr().out

    world.host.install_driver("", DRIVER)
    assert set_up(world, wait=30) == 3
    assert (world.clock.elapsed >= 30, world.session.journal.runs()) == (True, [])

    sleep = world.clock.sleep
    world.clock.sleep = lambda seconds: (install_toolkit(world), sleep(seconds))
    assert (set_up(world, wait=600), offered(world)) == (0, GPUS)


def test_the_operator_brings_driver_and_toolkit_to_a_bare_node(demo):
    world = demo("setup-bare")

    assert set_up(world, driver="container") == 0

    assert (offered(world), world.host.has_container_driver, world.host.has_host_driver) == (GPUS, True, False)
    world.simulation.workloads.append(manifests.workload("trainer", 1, LOCAL))
    world.cluster.create(Ref("Event", "poke"), {"metadata": {"name": "poke"}})
    assert world.session.preview_rollback("last").flags == {"interrupt-workloads"}


def test_a_mig_profile_is_previewed_applied_in_a_second_run_and_undone(demo, capsys):
    world = demo("setup")

    assert set_up(world, mig_profile="2g.20gb") == 0

    assert "will offer 4 GPUs × 3 instances of 2g.20gb = 12 nvidia.com/gpu" in " ".join(capsys.readouterr().out.split())
    assert (offered(world), len(world.session.journal.runs())) == (12, 2)
    assert set_up(world, mig_profile="1g.5gb") == 3
    assert "Choose from 1g.10gb" in capsys.readouterr().out
    assert (world.roll_back().outcome, offered(world)) == ("rolled back", GPUS)


def test_a_mig_change_waits_for_idle_gpus(demo):
    world = demo("setup")
    world.simulation.workloads.append(manifests.workload("trainer", 1))
    assert set_up(world, install="operator") == 0

    (blocker,) = world.preview(REMEDY, setup=Choices(mig_profile="1g.10gb")).blockers

    assert "ml/trainer" in blocker.detail


@pytest.mark.parametrize("install", ["plugin", "operator"])
def test_time_slices_can_be_added_changed_and_undone_later(demo, install):
    world = demo("setup")
    set_up(world, install=install)
    before = world.configuration()

    for slices in (4, 2, 4):
        assert (set_up(world, time_slices=slices), offered(world)) == (0, slices * GPUS)

    for log in world.session.journal.runs()[:3]:
        assert world.roll_back(log.id).outcome == "rolled back"
    assert world.configuration() == before


def test_time_slices_that_reach_working_nodes_need_approval(demo):
    world = demo("setup-join")

    assert (set_up(world, time_slices=2), offered(world)) == (3, GPUS)
    assert (set_up(world, time_slices=2, all_nodes=True), offered(world)) == (0, 2 * GPUS)


def test_a_plugin_that_does_not_come_up_is_rolled_back_without_waiting_out_the_deadline(demo):
    world = demo("setup")
    before, world.host.plugin_memory = world.configuration(), 2 << 30

    result = world.fix(REMEDY)

    assert (result.outcome, world.configuration()) == ("not fixed", before)
    assert "the new plugin does not work" in result.details[0]
    assert world.clock.elapsed < 60


def test_a_rollback_asks_before_it_takes_the_plugin_from_nodes_that_joined_since(demo):
    world = demo("setup")
    set_up(world)
    world.simulation.machines["gpu-4"] = joined = Machine(4, world.clock)
    world.simulation.store.put(manifests.node(joined, with_operator=False), world.clock.now())
    for _ in range(3):
        world.cluster.list("Pod")
        world.clock.sleep(1)

    (loss,) = world.session.preview_rollback("last").plan.losses

    assert (loss.flag, loss.items) == ("all-nodes", ("gpu-4",))


def test_a_release_that_was_upgraded_since_is_left(demo):
    world = demo("setup")
    set_up(world, install="operator")
    world.edit(RELEASE, ("spec", "version"), 2)

    result = world.roll_back()

    assert (result.outcome, bool(world.cluster.get(RELEASE))) == ("partly rolled back", True)
    # The release still needs the runtime.
    assert world.host.loaded.default == "nvidia"


@pytest.mark.parametrize("choices", [{"install": "operator"}, {"time_slices": 2}])
@pytest.mark.exhaustive
def test_setup_goes_on_from_a_kill_at_any_point_or_is_rolled_back(demo, tmp_path, choices):
    world, folders = demo("setup"), (tmp_path / f"copy-{number}" for number in itertools.count())
    before = world.configuration()
    _, wrecks = wrecks_of(world, lambda: world.fix(REMEDY, setup=Choices(**choices)), folders)

    for wreck in wrecks[1:-1]:
        resumed, undone = wreck.world, clone(wreck.world, next(folders))
        assert guide(resumed, **choices).check(0) == 1, wreck.points
        assert set_up(resumed, **choices) == 0, wreck.points
        assert (resumed.configuration(), leftovers(resumed)) == (world.configuration(), leftovers(world)), wreck.points
        assert undone.roll_back().outcome == "rolled back", wreck.points
        assert (undone.configuration(), leftovers(undone)) == (before, []), wreck.points


def test_a_resumed_setup_adds_no_plugin_beside_one_that_came_since(demo, tmp_path):
    world, folders = demo("setup"), (tmp_path / f"copy-{number}" for number in itertools.count())
    _, wrecks = wrecks_of(world, lambda: world.fix(REMEDY), folders)
    killed = next(each.world for each in wrecks if f"before create {PLUGIN}" in each.points)
    killed.simulation.store.put(manifests.helm_plugin("v0.17.4"), killed.clock.now())

    assert (set_up(killed), killed.cluster.get(PLUGIN)) == (3, None)


def test_with_json_only_the_checklist_is_on_standard_output(demo, capsys):
    assert set_up(demo("setup"), as_json=True) == 0

    captured = capsys.readouterr()
    assert (json.loads(captured.out)["state"], "FIXED" in captured.err) == ("ready", True)


def test_a_node_that_works_is_left_alone_and_its_risks_are_findings(demo):
    world = demo("daemon-reload")
    world.fix("restart-plugin")
    world.host.journal, before = "", world.configuration()

    assert (set_up(world), world.configuration(), risks(world)) == (0, before, ["device-access-at-risk"])
    world.fix("protect-device-access")
    assert risks(world) == []


@pytest.mark.parametrize(("scenario", "remedy"), [("daemon-reload", "restart-plugin"), ("stale-cdi", "regenerate-cdi")])
def test_a_node_that_broke_is_sent_to_its_repair(demo, capsys, scenario, remedy):
    world = demo(scenario)

    assert (set_up(world), world.session.journal.runs()) == (3, [])
    assert f"gputui fix {remedy} --node {LOCAL}" in capsys.readouterr().out


def test_a_working_node_whose_engine_lost_the_runtime_is_not_ready(demo):
    world = demo("setup")
    set_up(world)
    world.host.write("/etc/containerd/config.toml", host_files.PLAIN_CONTAINERD)
    assert guide(world).check(0) == 0

    world.host.start_engine()

    assert (guide(world).check(0), set_up(world), world.host.loaded.default) == (1, 0, "nvidia")


def test_a_known_bad_pair_that_still_works_is_a_risk(demo):
    world = demo("discovery")
    world.fix("set-discovery-strategy")

    (risk,) = world.session.diagnose(LOCAL).diagnosis.findings

    assert (risk.cause, risk.severity) == ("versions-known-bad", "info")
    assert "plugin 0.18.0 with toolkit 1.18.0" in risk.summary


def test_a_driver_container_that_is_on_beside_a_host_driver_is_a_risk(demo):
    world = demo("setup")
    set_up(world, install="operator")
    world.edit(NODE, ("metadata", "labels", "nvidia.com/gpu.deploy.driver"), None)
    world.edit(Ref("ClusterPolicy", "cluster-policy"), ("spec", "driver", "enabled"), True)

    assert risks(world) == ["driver-container-conflicts-with-host"]
