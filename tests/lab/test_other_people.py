"""Other engineers, other tools and other clusters."""

import json

from tests.lab import manifests, scenarios
from tests.lab.commands import (
    fix,
    fix_arguments,
    gputui,
    held_at,
    is_cordoned,
    kill_at,
    kubeconfig,
    leftovers,
    plugin_spec,
    roll_back,
    runs,
    terminal,
)
from tests.lab.lab import Lab
from tests.lab.standins import paths

PLUGIN = ("--namespace=kube-system", "daemonset/nvidia-device-plugin-daemonset")
COLLEAGUE = {"USER": "grace", "XDG_STATE_HOME": "/tmp/grace"}


def plugin_container(lab):
    return plugin_spec(lab)["template"]["spec"]["containers"][0]


def test_a_change_after_the_preview_brings_a_new_one_and_heartbeats_do_not(lab):
    scenarios.stale_cdi(lab)

    def edit_the_spec(words):
        lab.write(scenarios.CDI_SPEC, f"{lab.read(scenarios.CDI_SPEC)}# {words}\n")

    with terminal(lab, ["gputui"]) as app:
        app.wait_for("→ regenerate-cdi")
        app.press("f")
        app.wait_for("--- /etc/cdi/nvidia.yaml")
        edit_the_spec("first edit")
        app.press("Tab", "Enter")
        app.wait_for("Things changed, so nothing was done")

    with terminal(lab, ["gputui", "fix", "--node", lab.node]) as shell:
        shell.wait_for("[y/N]")
        edit_the_spec("second edit")
        shell.enter("y")
        lab.wait_for(lambda: "-# second edit" in shell.tmux("capture-pane", "-p", "-S", "-"), "a new preview")
        assert (lab.writes(), runs(lab)) == ([], [])

        lab.kubectl("annotate", "node", lab.node, "example.com/heartbeat=1")
        scenarios.resync(lab, lab.pods(scenarios.STATIC_PLUGIN)[0])
        shell.enter("y")
        shell.wait_for("status:0")
    assert lab.allocatable() == 2


def test_edits_to_an_object_stop_a_step_survive_a_rollback_or_are_shown_as_a_conflict(lab):
    scenarios.discovery_fails(lab)
    broken, other = plugin_container(lab)["image"], "nvcr.io/nvidia/k8s-device-plugin:v0.16.2"

    with held_at(lab, "before step PatchObject", *fix_arguments(lab, "pin-plugin-version")) as finish:
        lab.kubectl("set", "image", *PLUGIN, f"*={other}")
        assert "someone else changed" in finish(status=1)
    assert plugin_container(lab)["image"] == other

    lab.kubectl("set", "image", *PLUGIN, f"*={broken}")
    scenarios.wait_for_back_off(lab, scenarios.STATIC_PLUGIN)
    fix(lab, "pin-plugin-version")
    lab.kubectl("set", "env", *PLUGIN, "TEAM=vision")
    lab.kubectl("set", "image", *PLUGIN, f"*={other}")
    assert "PARTLY ROLLED BACK" in roll_back(lab, status=1)
    assert plugin_container(lab)["image"] == other

    lab.kubectl("set", "image", *PLUGIN, "*=nvcr.io/nvidia/k8s-device-plugin:v0.17.4")
    lab.kubectl("rollout", "status", *PLUGIN)
    roll_back(lab)
    container = plugin_container(lab)
    assert (container["image"], container["env"], leftovers(lab)) == (broken, [{"name": "TEAM", "value": "vision"}], [])


def test_a_linked_file_comes_back_with_its_mode_owner_and_later_edits(lab):
    scenarios.crun_denies_devices(lab)
    link, target = paths.TOOLKIT_CONFIG, "/opt/it's $(here).toml"
    lab.run(
        ["sh", "-ec", 'mv "$1" "$2"; ln -s "$2" "$1"; chown 7:8 "$2"; chmod 604 "$2"', "sh", link, target], check=True
    )
    original = lab.read(link)
    fix(lab, "--interrupt-workloads")
    lab.write(link, lab.read(link).replace('"info"', '"debug"'))

    roll_back(lab, "--interrupt-workloads")

    assert lab.read(target) == original.replace('"info"', '"debug"')
    assert (
        lab.run(["stat", "-c", "%F %a %u:%g", link, target]).stdout == "symbolic link 777 0:0\nregular file 604 7:8\n"
    )


def test_a_second_engineer_is_told_who_holds_the_node_until_the_lease_expires(lab):
    scenarios.xid_79(lab)

    with held_at(lab, "before record 1 Intent 0", *fix_arguments(lab)) as finish:
        refusal = " ".join(fix(lab, status=3, env=COLLEAGUE).split())
        assert f"being repaired by root@gpu-1 run {runs(lab)[0]['id']}" in refusal
        assert "still running" in gputui(lab, "resume", "last", "--yes", status=3)
        finish()
    roll_back(lab)

    kill_at(lab, "before record 1 Intent 0", *fix_arguments(lab))
    assert "its lock ends in" in " ".join(fix(lab, status=3, env=COLLEAGUE).split())
    assert "resume or roll back run" in " ".join(fix(lab, status=3).split())
    long_ago = json.dumps({"spec": {"renewTime": "2020-01-01T00:00:00.000000Z"}})
    lab.kubectl("patch", "-n", "kube-system", "lease/gputui-node-gpu-1", "--type=merge", "--patch", long_ago)
    fix(lab, env=COLLEAGUE)
    assert "by grace@gpu-1" in lab.get("node", lab.node)["metadata"]["annotations"]["gputui/last-repair"]

    roll_back(lab)
    assert is_cordoned(lab)
    roll_back(lab, env=COLLEAGUE)
    assert (is_cordoned(lab), leftovers(lab)) == (False, [])


def test_a_run_renews_its_lease_and_stops_if_it_loses_it(lab):
    scenarios.xid_79(lab)
    lease = ("-n", "kube-system", "lease/gputui-node-gpu-1")

    with held_at(lab, "after record 1 Done 0", *fix_arguments(lab)) as finish:
        first = lab.get(*lease)["spec"]["renewTime"]
        lab.wait_for(lambda: lab.get(*lease)["spec"]["renewTime"] != first, "a renewal", 30)
        lab.kubectl("patch", *lease, "--type=merge", "--patch", '{"spec": {"holderIdentity": "grace"}}')
        lab.kubectl("uncordon", lab.node)
        assert "being repaired by grace" in " ".join(finish(status=1).partition("STOPPED")[2].split())

    assert lab.get(*lease)["spec"]["holderIdentity"] == "grace"


def test_a_run_is_rolled_back_only_in_its_own_cluster_whatever_the_context_is_called(lab):
    scenarios.xid_79(lab)
    fix(lab)
    (run,) = runs(lab)
    journal = f"{run['journal']}/journal.jsonl"

    with Lab() as twin:
        twin.write(journal, lab.read(journal))
        twin.kubectl("cordon", twin.node)
        assert "this is not the gpu-1 of run" in roll_back(twin, status=3)
        assert twin.writes() == []

    roll_back(lab, env=kubeconfig(lab, "/tmp/renamed", context="another-name"))
    assert not is_cordoned(lab)


def test_advancing_work_and_another_tools_cordon_are_left_alone(lab):
    scenarios.healthy(lab, workload=True)
    lab.kubectl("cordon", lab.node)

    for label, work in [
        ("gpu-driver-upgrade-state=drain-required", "driver upgrade"),
        ("mig.config.state=pending", "MIG"),
    ]:
        lab.kubectl("label", "node", lab.node, f"nvidia.com/{label}")
        for remedy in ("restart-plugin", "drain-node"):
            refusal = fix(lab, remedy, "--interrupt-workloads", status=3).rpartition("Blocked:")[2]
            assert work in refusal
            assert "is advancing" in refusal
        lab.kubectl("label", "node", lab.node, f"nvidia.com/{label.partition('=')[0]}-")
    assert lab.writes() == []

    assert "cordoned by someone else" in fix(lab, "drain-node", "--interrupt-workloads")
    roll_back(lab)
    fix(lab, "quarantine-node")
    roll_back(lab)
    assert (is_cordoned(lab), leftovers(lab)) == (True, [])


def test_the_smoke_pod_runs_and_goes_or_is_skipped_when_no_gpu_is_free(lab):
    scenarios.healthy(lab, workload=True)

    assert "the smoke pod sees GPU 0" in fix(lab, "restart-plugin", "--smoke-test")
    (created,) = [each for each in lab.writes() if each["verb"] == "create" and each["objectRef"]["resource"] == "pods"]
    (container,) = created["requestObject"]["spec"]["containers"]
    assert (container["image"], container["resources"]["limits"]) == (
        plugin_container(lab)["image"],
        {manifests.GPU: "1"},
    )
    assert leftovers(lab) == []

    lab.kubectl("scale", "deployment/trainer", "--replicas=2")
    lab.kubectl("rollout", "status", "deployment/trainer")
    kill_at(lab, "after record 1 Began", *fix_arguments(lab, "restart-plugin", "--smoke-test"))
    assert "skipped: no nvidia.com/gpu is free" in gputui(lab, "resume", "last", "--yes")
    assert leftovers(lab) == []
