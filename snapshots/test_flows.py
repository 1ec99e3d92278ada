"""Each flow at 80x24 and wide, on the demo with a frozen clock. Each asserts its state before its picture."""

import threading

import pytest

from gputui.sources.host import Route
from tests.simulated import Demo, VirtualClock


class HeldClock(VirtualClock):
    """Time stands still until released, so that a run can be seen halfway."""

    def __init__(self):
        super().__init__()
        self.released = threading.Event()

    def sleep(self, seconds):
        self.released.wait()
        super().sleep(seconds)


@pytest.fixture
def held_clock():
    clock = HeldClock()
    yield clock
    clock.released.set()


@pytest.fixture
def flow(picture, tmp_path):
    def run(scenario, *script, clock=None, route=None, **environment):
        session = Demo(scenario, tmp_path, clock).session
        session.reach.route = route or Route()
        picture(session, *script, **environment)

    return run


def test_fleet(flow):
    flow("daemon-reload", "→ restart-plugin", "on 3 nodes")


def test_node(flow):
    flow("validator-race", "→ restart-validator", ["tab", "enter"], "◀ Init:CrashLoopBackOff", "°C")


def test_finding(flow):
    flow("driver-conflict", "→ disable-driver-container", ["enter"], "Could not unload")


def test_logs(flow):
    flow("xid", "→ quarantine-node", ["l"], "▶ ")


def test_log_search(flow):
    flow("xid", "→ quarantine-node", ["l"], "▶ ", ["slash", *"plugin", "enter", "n"], "match 2 of 3")


def test_palette(flow):
    flow("daemon-reload", "→ restart-plugin", ["colon"], "Preview the recommended fix")


def test_help(flow):
    flow("daemon-reload", "→ restart-plugin", ["question_mark"], "Keys that apply now")


def test_light(flow):
    flow("stale-cdi", "→ regenerate-cdi", ["f"], "--- /etc/cdi/nvidia.yaml", GPUTUI_THEME="light")


def test_sixteen_colours_in_ascii(flow):
    flow("daemon-reload", "> restart-plugin", ["tab"], ">gpu-3", TERM="vt100", LC_ALL="C")


def test_remedies(flow):
    flow("xid", "→ quarantine-node", ["r"], "restart-plugin (blocked)")


def test_pods(flow):
    flow("gpu-replaced", "→ recreate-workloads", ["p"], "ml/")


def test_preview(flow):
    flow("stale-cdi", "→ regenerate-cdi", ["f"], "--- /etc/cdi/nvidia.yaml")


def test_preview_with_loss(flow):
    flow("blocked-drain", "→ drain-node", ["f"], "To approve, type the node's name")


def test_blocked_guard(flow):
    flow("xid", "→ quarantine-node", ["enter"], "Evidence", ["down", "enter"], "faulty GPU again")


def test_progress(flow, held_clock):
    script = ("→ regenerate-cdi", ["f"], "Steps", ["tab", "enter"], "… Verify", "plugin: Pending", "0 findings")
    flow("stale-cdi", *script, clock=held_clock)


FIXED = (
    "→ regenerate-cdi",
    ["f"],
    "Steps",
    ["tab", "enter"],
    "✔ FIXED",
    "4/4 GPUs",
    "16/16 GPUs allocatable · 0 findings  ",
)


def test_fixed(flow):
    flow("stale-cdi", *FIXED)


def test_history(flow):
    flow("stale-cdi", *FIXED, ["h"], "Write /etc/cdi/nvidia.yaml: done")


def test_rollback(flow):
    flow("stale-cdi", *FIXED, ["u"], "Restore /etc/cdi/nvidia.yaml")


REACHED = ("Press o to read", ["o"], "cdi-spec-stale  → regenerate-cdi")


def test_host_offer(flow):
    flow("bad-image", "Press o to read that of gpu-1, gpu-2, gpu-4", ["space"], "3 marked", "o read host")


def test_helper_consent(flow):
    flow("bad-image", "Press o to read", ["o"], "Start a helper pod", route=Route("pod"))


def test_fleet_preview(flow):
    flow("bad-image", *REACHED, ["f"], "goes first, alone", ["plus"], "2 at a time")


def canary_is_seen_to_mend(app):
    """Until its host has been read again, it has a finding of its own."""
    return "in-progress" in app.link.assessment.diagnosis.nodes.values()


def test_fleet_progress(flow, held_clock):
    script = (*REACHED, ["f"], "goes first", ["tab", "enter"], "plugin: Pending", ["p"], "Pausing once")
    flow("bad-image", *script, canary_is_seen_to_mend, clock=held_clock)


def test_fleet_fixed(flow):
    flow(
        "bad-image",
        *REACHED,
        ["f"],
        "goes first",
        ["tab", "enter"],
        "3 nodes fixed",
        "16/16 GPUs allocatable · 0 findings  ",
    )
