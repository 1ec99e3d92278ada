"""Setup from the checklist to its rollback, at 80x24 and wide. Each asserts its state before its picture."""

import pytest

from gputui.repair.plan import Request
from gputui.repair.setup_choices import REMEDY
from tests.simulated import Demo

TO_DO = "needs changes that gputui can make"
SET_UP = (TO_DO, ["f"], "Steps", ["tab", "enter"], "✔ FIXED", "4/4 GPUs allocatable · 0 findings  ")


@pytest.fixture
def flow(picture, tmp_path):
    def run(scenario, *script, from_fleet=False):
        picture(Demo(scenario, tmp_path).session, *script, setup=None if from_fleet else Request(REMEDY, ""))

    return run


def test_by_hand(flow):
    flow("setup-bare", "needs something done by hand", "ubuntu-drivers install")


def test_checklist(flow):
    flow("setup", "plugin-missing", ["s"], TO_DO, "gputui configures and restarts", from_fleet=True)


def test_joining(flow):
    flow("setup-join", TO_DO, ["down"], "writes a CDI spec")


def test_operator(flow):
    flow("setup-bare", "by hand", ["a", "a", "a"], "You chose a driver container", ["f"], "+  enabled: true")


def test_sharing(flow):
    flow("setup", TO_DO, ["t", "t"], "4 GPUs × 4 time slices = 16")


def test_preview(flow):
    flow("setup", TO_DO, ["f"], '+default_runtime_name = "nvidia"')


def test_run(flow):
    flow("setup", *SET_UP, "the smoke pod sees")


def test_ready(flow):
    flow("setup", *SET_UP, ["escape"], "is ready for GPU pods", "Only a pod that sees its GPU")


def test_rollback(flow):
    flow("setup", *SET_UP, ["u"], "Delete DaemonSet")
