"""The terminal app on the real cluster, by key presses."""

from tests.lab import scenarios
from tests.lab.commands import terminal


def test_from_finding_to_fix_and_back(lab):
    scenarios.stale_cdi(lab)
    stale = lab.read(scenarios.CDI_SPEC)

    with terminal(lab, ["gputui"]) as app:
        app.wait_for("cdi-spec-stale  → regenerate-cdi")
        app.press("f")
        app.wait_for("--- /etc/cdi/nvidia.yaml")
        assert lab.writes() == []
        app.press("Tab", "Enter")
        app.wait_for("✔ FIXED")
        app.wait_for("2/2 GPUs allocatable")
        lab.run_gpu_pod()

        app.press("Escape")
        app.wait_for("Nothing is broken")
        app.press("Enter")
        app.wait_for("°C")
        app.press("h")
        app.wait_for("✔ fixed")
        app.press("u")
        app.wait_for("Restore /etc/cdi/nvidia.yaml")
        app.press("Tab", "Enter")
        app.wait_for("✔ ROLLED BACK")

    assert lab.read(scenarios.CDI_SPEC) == stale
