"""`gputui fix` on several nodes, on the demo's cluster."""

import os
import signal

import pytest

from tests.cli.running import gputui

ALL = ("--selector", "nvidia.com/gpu.present")


@pytest.fixture
def world(connected):
    return connected("bad-image")


def test_a_selector_takes_the_broken_nodes_and_their_remedy(world):
    assert "pass --via ssh or --via pod" in gputui("fix", *ALL, "--yes", status=3)

    output = gputui("fix", *ALL, "--via", "ssh", "--yes", "--max-unavailable", "70%")

    assert "regenerate-cdi on 3 nodes" in output and "Batch 1 of 1: gpu-4, gpu-1" in output
    assert "3 nodes rolled back" in gputui("rollback", "last", "--yes")


def test_nodes_that_call_for_different_remedies_get_none(world):
    world.simulation.machines["gpu-4"].lost_gpus.add(0)

    assert "call for different remedies" in gputui("fix", *ALL, "--via", "ssh", "--yes", status=3)


def test_a_loss_is_approved_by_typing_the_number_of_nodes(world):
    drain = ("fix", "drain-node", "--node", "gpu-1", "--node", "gpu-2")

    assert "that is not the node count" in gputui(*drain, typed="y\n", status=3)
    assert "2 nodes fixed" in gputui(*drain, typed="2\n")


def test_ctrl_c_pauses_after_the_node_under_way(world, monkeypatch):
    machine = world.simulation.machines["gpu-2"]
    store = machine.store
    monkeypatch.setattr(machine, "store", lambda *file: (os.kill(os.getpid(), signal.SIGINT), store(*file)))

    output = gputui("fix", *ALL, "--via", "ssh", "--yes", status=1)

    assert "gpu-2: FIXED" in output and "Paused." in output
    assert "3 nodes fixed" in gputui("resume", "last", "--yes")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ((), "Give --node or --selector"),
        (("--selector", ""), "cannot read the selector"),
        (("--selector", "pool=none"), "no GPU node matches"),
        (("--node", "gpu-1", "--node", "gpu-9"), "there is no node gpu-9"),
        ((*ALL, "--max-unavailable", "0"), "a number of nodes"),
    ],
)
def test_a_choice_that_names_no_nodes_is_bad_usage(world, arguments, error):
    assert error in gputui("fix", "restart-plugin", "--yes", *arguments, status=2)
