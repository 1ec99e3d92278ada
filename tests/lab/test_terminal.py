"""A dropped connection and Ctrl-C, through a real pty and a real shell."""

import pytest

from tests.lab import accounts, scenarios
from tests.lab.commands import (
    fix_arguments,
    gputui,
    host_files,
    is_cordoned,
    leftovers,
    module,
    roll_back,
    runs,
    terminal,
    timer_is_armed,
)
from tests.lab.layout import HOLD

KUBELET_STOPPED = "after step ControlService Stop"


def wait_until_ended(lab):
    return lab.wait_for(lambda: (state := runs(lab)[0]["state"]) != "running" and state, "the run to end")


def next_start(lab):
    return lab.run(["gputui", "diagnose"]).stderr


def start_use_runc(lab, window, front_end):
    """Returns with the kubelet stopped, where the node must not be left."""
    if front_end == "app":
        window.wait_for("→ use-runc")
        window.press("f")
        window.wait_for("type the node's name")
        window.press("Tab")
        window.enter(lab.node)
        # The focus shows only in colour, so Enter is repeated until it has reached Apply.
        lab.wait_for(lambda: "Check the guards" in window.screen() or window.press("Enter"), "the run to start")
    lab.wait_for(lambda: lab.exists(HOLD), "the kubelet to be stopped")


def use_runc(lab, front_end):
    arguments = fix_arguments(lab, "--interrupt-workloads") if front_end == "command" else []
    return module("interrupter", "hold", KUBELET_STOPPED, *arguments)


@pytest.mark.parametrize("front_end", ["command", "app"])
def test_after_a_hang_up_the_run_finishes_and_the_next_start_says_so(lab, front_end):
    scenarios.crun_denies_devices(lab)
    with terminal(lab, use_runc(lab, front_end)) as window:
        start_use_runc(lab, window, front_end)

        window.hang_up()
        lab.run(["rm", HOLD], check=True)

        assert wait_until_ended(lab) == "fixed"
    assert "went on after its terminal was lost, and ended: fixed" in next_start(lab)
    assert (lab.allocatable(), is_cordoned(lab), leftovers(lab)) == (2, False, [])
    lab.wait_for(lambda: "interrupter" not in lab.run(["ps", "-eo", "args"]).stdout, "gputui to exit", 20)


@pytest.mark.parametrize(("front_end", "way_out"), [("command", "resume"), ("app", "rollback")])
def test_ctrl_c_stops_at_a_safe_point_and_says_what_is_left(lab, front_end, way_out):
    scenarios.crun_denies_devices(lab)
    with terminal(lab, use_runc(lab, front_end)) as window:
        start_use_runc(lab, window, front_end)

        window.press("C-c")
        window.wait_for("Stopping at the next safe point" if front_end == "app" else "^C")
        lab.run(["rm", HOLD], check=True)

        window.wait_for("STOPPED")
        window.wait_for("Not taken back yet: Cordon gpu-1")
    assert lab.run(["systemctl", "is-active", "kubelet"]).returncode == 0
    assert "was stopped: resume it or roll it back" in next_start(lab)
    assert not any("lease" in each for each in leftovers(lab))

    if way_out == "resume":
        gputui(lab, "resume", "last", "--yes")
    else:
        roll_back(lab, "--interrupt-workloads")
    assert (is_cordoned(lab), leftovers(lab)) == (False, [])


def test_before_approval_a_hang_up_or_ctrl_c_changes_nothing(lab):
    scenarios.stale_cdi(lab)
    with terminal(lab, ["gputui", "fix", "--node", lab.node]) as window:
        window.wait_for("[y/N]")
        window.press("C-c")
        window.wait_for("status:3")
        window.enter(f"clear; gputui fix --node {lab.node}")
        lab.wait_for(lambda: "status:3" not in (shown := window.screen()) and "[y/N]" in shown, "a second prompt")
    with terminal(lab, ["gputui"]) as window:
        window.wait_for("→ regenerate-cdi")
        window.press("f")
        window.wait_for("--- /etc/cdi/nvidia.yaml")

    lab.wait_for(lambda: "bin/gputui" not in lab.run(["ps", "-eo", "args"]).stdout, "gputui to exit", 20)
    assert (lab.writes(), runs(lab)) == ([], [])


def test_a_hang_up_that_takes_sudos_ticket_stops_the_run_and_leaves_the_timer_armed(lab):
    scenarios.crun_denies_devices(lab)
    accounts.add_engineer(lab)
    original = host_files(lab)
    as_ada = {"XDG_STATE_HOME": f"{accounts.HOME}/.local/state"}
    with terminal(lab, use_runc(lab, "command"), accounts.BECOME) as window:
        window.wait_for("Password for ada")
        window.enter(accounts.PASSWORD)
        start_use_runc(lab, window, "command")

        window.hang_up()
        lab.run(["rm", HOLD], check=True)

        lab.wait_for(lambda: runs(lab, env=as_ada)[0]["state"] == "stopped", "the run to stop")
    assert timer_is_armed(lab)
    roll_back(lab, env=as_ada)
    assert lab.run(["systemctl", "is-active", "kubelet"]).returncode == 0
    assert (host_files(lab), is_cordoned(lab), leftovers(lab)) == (original, False, [])
