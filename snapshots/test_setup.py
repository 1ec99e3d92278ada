"""Setup from the checklist to its rollback, at 80x24 and wide. Each asserts its state before its picture."""

import pytest

from gputui.repair.plan import Request
from gputui.repair.setup_choices import REMEDY
from gputui.ui.app import GputuiApp
from tests.simulated import Demo
from tests.ui.driving import until

TO_DO = "needs changes that gputui can make"
SET_UP = (TO_DO, ["f"], "Steps", ["tab", "enter"], "✔ FIXED", "4/4 GPUs allocatable · 0 findings  ")


@pytest.fixture(params=[(80, 24), (140, 40)], ids=["80x24", "wide"])
def flow(request, snap_compare, tmp_path, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    def run(scenario, *script, from_fleet=False):
        """The script alternates between texts to wait for and lists of keys."""

        async def drive(pilot):
            for entry in script:
                await (pilot.press(*entry) if isinstance(entry, list) else until(pilot, entry))

        world = Demo(scenario, tmp_path)
        app = GputuiApp(lambda: world.session, None if from_fleet else Request(REMEDY, ""))
        assert snap_compare(app, terminal_size=request.param, run_before=drive)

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
