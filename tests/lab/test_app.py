"""The terminal app on the real cluster, by key presses."""

import json

from tests.lab import scenarios
from tests.lab.commands import kubeconfig, terminal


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


def test_to_a_context_that_does_not_work_and_back(lab):
    scenarios.healthy(lab)
    path = kubeconfig(lab, "/tmp/two")["KUBECONFIG"]
    config = json.loads(lab.read(path))
    config["contexts"].append({"name": "retired", "context": {"cluster": "removed", "user": "removed"}})
    lab.write(path, before := json.dumps(config))

    with terminal(lab, ["gputui", "--kubeconfig", path]) as app:
        app.wait_for("Nothing is broken")
        app.enter(":ctx retired")
        assert "Nothing is broken" not in app.wait_for("no cluster")
        app.press("C", "Enter")
        assert "gputui lab" in app.wait_for("Nothing is broken")
        app.press("q")
        app.wait_for("status:0")

    assert (lab.writes(), lab.read(path)) == ([], before)
