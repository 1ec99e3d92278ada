"""Many nodes on the real control plane, whose DaemonSet controller, scheduler and leases do the work."""

import json

from tests.lab import manifests
from tests.lab.commands import gputui, kill_at, leftovers, module, plugin_spec, roll_back, runs
from tests.lab.hollow import CRASHES, POOL, hollow_nodes, offering

LABEL = "nvidia.com/gpu.present"


def plugin_for(selector):
    plugin = manifests.static_plugin("0.17.4")
    plugin["spec"]["template"]["spec"]["nodeSelector"] = selector
    return plugin


def labelled(lab):
    return [node["metadata"]["name"] for node in lab.get("nodes", "--selector", LABEL)["items"]]


def briskly(lab, *arguments, status):
    """With a proof that holds for 2 s instead of 12."""
    done = lab.run(module("interrupter", "hold", "nowhere", *arguments), timeout=600)
    assert done.returncode == status, done.stdout + done.stderr
    return " ".join(done.stdout.split())


def test_fifty_nodes_stop_at_a_failure_survive_a_kill_and_roll_back(lab):
    lab.apply(plugin_for({LABEL: "true"}))
    with hollow_nodes(lab, 50) as nodes:
        fix = ("fix", "label-node", "--selector", POOL, "--max-unavailable", "20%", "--timeout", "60", "--yes")
        lab.kubectl("label", "node", "hollow-15", f"{CRASHES}=always")

        output = briskly(lab, *fix, status=1)

        assert "hollow-01 goes first, alone. Then 49 nodes, 10 at a time." in output
        assert "hollow-15: not fixed" in output and "29 nodes had no turn" in output
        assert labelled(lab) == offering(lab) == [node for node in nodes[:21] if node != "hollow-15"]

        lab.kubectl("label", "node", "hollow-15", f"{CRASHES}-")
        kill_at(lab, "after step PatchObject Label hollow-27", "resume", "last", "--yes")
        assert [run["state"] for run in runs(lab)] == ["interrupted"]
        assert "hollow-27" in labelled(lab) and "hollow-40" not in labelled(lab)

        assert "50 nodes fixed" in briskly(lab, "resume", "last", "--yes", status=0)
        assert labelled(lab) == offering(lab) == nodes

        roll_back(lab)

        assert (labelled(lab), leftovers(lab), [run["state"] for run in runs(lab)]) == ([], [], ["rolled back"])


def test_a_rollout_is_watched_on_every_node_and_taken_back_when_it_breaks_one(lab):
    lab.apply(plugin_for(dict([POOL.split("=")])))
    with hollow_nodes(lab, 5) as nodes:
        lab.wait_for(lambda: offering(lab) == nodes, "the plugin to run everywhere")
        original, pin = plugin_spec(lab), ("fix", "pin-plugin-version", "--yes", "--all-nodes", "--node", nodes[0])
        lab.kubectl("label", "node", nodes[3], f"{CRASHES}=v0.16.2")

        output = briskly(lab, *pin, "--plugin-version", "v0.16.2", status=1)

        assert f"the change broke the plugin on {nodes[3]}" in output and plugin_spec(lab) == original
        lab.kubectl("rollout", "status", "-n", "kube-system", "daemonset/nvidia-device-plugin-daemonset")
        lab.wait_for(lambda: offering(lab) == nodes, "the old plugin to be back")

        output = briskly(lab, *pin, "--node", nodes[1], "--plugin-version", "v0.18.1", status=0)

        assert "there is no canary" in output and "reached 5 nodes, and 5 of them offer GPUs" in output
        assert json.dumps(lab.pods()).count("v0.17.4") == 0
        assert "pin-plugin-version" in gputui(lab, "history")

        lab.kubectl("label", "--overwrite", "node", nodes[3], f"{CRASHES}=v0.17.4")
        output = briskly(lab, "rollback", "last", "--yes", "--all-nodes", status=0)

        assert f"restored, but the rollback broke the plugin on {nodes[3]}" in output and plugin_spec(lab) == original
