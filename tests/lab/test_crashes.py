"""Real SIGKILLs of real processes, and a full disk. Repairs here have only the rights in deploy/."""

import json
from functools import partial

import pytest

from gputui.cli.options import LOSS_FLAGS
from gputui.stack.driver import DEV_CHAR_LINK, DEV_CHAR_RULE
from tests.lab import scenarios
from tests.lab.commands import (
    bound_to_shipped_roles,
    fix,
    fix_arguments,
    gputui,
    held_at,
    host_files,
    is_cordoned,
    kill_at,
    leftovers,
    module,
    roll_back,
    runs,
)
from tests.lab.standins import paths
from tests.simulated import CURES

# The lab's counterparts of the demo's scenarios. A remedy for any of them is covered.
COUNTERPARTS = {
    "blocked-drain": scenarios.drain_blocked_by_emptydir,
    "crun": scenarios.crun_denies_devices,
    "daemon-reload": scenarios.device_access_lost,
    "discovery": partial(scenarios.discovery_fails, driver_root_mount=True),
    "driver-conflict": scenarios.driver_conflicts_with_host,
    "runtime-not-used": partial(scenarios.runc_is_default, runtime_class=False),
    "stale-cdi": partial(scenarios.stale_cdi, spec="duplicate"),
    "validator-race": scenarios.validator_driver_root_race,
    "xid": scenarios.xid_79,
}
APPROVALS = [f"--{flag}" for flag in LOSS_FLAGS if flag != "all-nodes"]


def configuration(lab):
    objects = lab.get("daemonsets,runtimeclasses", "-A")["items"]
    specs = {each["metadata"]["name"]: each.get("spec") for each in objects}
    return specs, lab.get("node", lab.node)["metadata"]["labels"].get("nvidia.com/gpu.deploy.driver"), host_files(lab)


def reloads(lab):
    return lab.read(paths.JOURNAL).count("Reloading.")


def kill_everywhere(lab, arguments, number, env):
    """Checks against the journal that no record and no step of that pass went without its kill."""
    done = lab.run(module("interrupter", "chain", "-", *arguments), timeout=900, env=env)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr
    kills = {line.removeprefix("killed ") for line in done.stdout.splitlines() if line.startswith("killed ")}
    records = [json.loads(line) for line in lab.read(f"{runs(lab)[0]['journal']}/journal.jsonl").splitlines()]
    starts = [index for index, record in enumerate(records) if record["record"] == "began"]
    assert len(starts) == number, done.stdout[-5000:]
    for record in records[starts[-1] :]:
        assert f"after record {number} {record['record'].title()} {record.get('index', '')}".rstrip() in kills
        if step := record.get("step"):
            assert f"after step {step['step']} {step['title']}" in kills


@pytest.mark.parametrize("remedy", [remedy for remedy, scenario in CURES.items() if scenario in COUNTERPARTS])
def test_a_kill_at_every_point_of_the_repair_and_of_its_rollback(lab, remedy):
    env = bound_to_shipped_roles(lab, "repairer")
    COUNTERPARTS[CURES[remedy]](lab)
    original, reloaded = configuration(lab), reloads(lab)

    kill_everywhere(lab, fix_arguments(lab, remedy, *APPROVALS), 1, env)

    assert runs(lab)[0]["state"] == "fixed", runs(lab)
    if remedy == "quarantine-node":
        assert is_cordoned(lab)
    elif remedy == "create-dev-char-links":
        assert (lab.exists(DEV_CHAR_LINK), leftovers(lab)) == (True, [DEV_CHAR_RULE])
    else:
        assert (is_cordoned(lab), leftovers(lab)) == (False, [])
        lab.run_gpu_pod("nvidia" if remedy == "set-runtime-class" else None)

    kill_everywhere(lab, ["rollback", "last", "--yes", *APPROVALS], 2, env)

    assert runs(lab)[0]["state"] == "rolled back", runs(lab)
    assert (configuration(lab), leftovers(lab), reloads(lab)) == (original, [], reloaded)
    # The driver container that has come back cordons the node itself.
    assert remedy == "disable-driver-container" or not is_cordoned(lab)


@pytest.mark.parametrize(
    ("remedy", "points"),
    [
        ("regenerate-cdi", ["after record 1 Began", "after record 1 Intent 0", "after step WriteFile"]),
        ("set-runtime-class", ["before record 1 Intent 0", "after step CreateObject", "after step PatchObject"]),
        ("configure-runtime", ["after step ArmRevert", "after step WriteFile", "after step ControlService"]),
        ("use-runc", ["after step Cordon", "after step ControlService Stop", "after step WriteFile"]),
    ],
)
def test_rollback_after_a_kill(lab, remedy, points):
    COUNTERPARTS[CURES[remedy]](lab)
    original = configuration(lab)

    for point in points:
        lab.wait_for(lambda: lab.pods(scenarios.STATIC_PLUGIN), "the plugin's pod")
        kill_at(lab, point, *fix_arguments(lab, remedy, *APPROVALS))
        assert "was interrupted: resume it or roll it back" in lab.run(["gputui", "diagnose"]).stderr

        roll_back(lab, *APPROVALS)

        assert (configuration(lab), is_cordoned(lab), leftovers(lab)) == (original, False, []), point
        assert lab.run(["systemctl", "is-active", "kubelet", "containerd"]).stdout == "active\nactive\n"


def test_a_full_disk_changes_nothing_and_a_torn_write_is_passed_over(lab):
    scenarios.stale_cdi(lab, "duplicate")
    original = host_files(lab)
    # Each command has mounts of its own, so the disk is mounted where the lab's first process sees it.
    on_node = ["nsenter", "--mount=/run/lab/real-proc/1/ns/mnt", "sh", "-c"]
    lab.run([*on_node, "mkdir /var/lib/gputui && mount -t tmpfs -o size=1m,mode=700 disk /var/lib/gputui"], check=True)

    def fill():
        assert "No space left" in lab.run(["cp", "/dev/zero", "/var/lib/gputui/ballast"]).stderr

    fill()
    assert "No space left on device; nothing was changed" in fix(lab, status=3)
    assert (lab.writes(), host_files(lab), runs(lab)) == ([], original, [])

    lab.run(["rm", "/var/lib/gputui/ballast"], check=True)
    with held_at(lab, "before record 1 Intent 0", *fix_arguments(lab)) as finish:
        fill()
        assert "No space left on device" in finish(status=1)
    assert host_files(lab) == original
    (run,) = runs(lab)
    assert leftovers(lab) == [run["id"]]

    lab.run(["rm", "/var/lib/gputui/ballast"], check=True)
    kill_at(lab, "after record 1 Done 0", "resume", "last", "--yes")
    lab.run(["truncate", "--size=-20", f"{run['journal']}/journal.jsonl"], check=True)
    gputui(lab, "resume", "last", "--yes")
    assert lab.allocatable() == 2
    roll_back(lab)
    assert (host_files(lab), leftovers(lab)) == (original, [])
    modes = lab.run(["find", "/var/lib/gputui", "-printf", "%y%m\n"], check=True).stdout
    assert set(modes.split()) == {"d700", "f600"}
