"""The benchmark's fleet on the real control plane: no fault is missed, and the server is asked for little."""

import json

from tests.lab.layout import AUDIT_LOG, KUBECONFIGS, REPO

NODES = 125
SCRIPT = f"""
import os
from benchmarks import cluster, fleet
from benchmarks.measure import App

cluster.serve()
cluster.grow(range({NODES}))
os.environ["KUBECONFIG"] = "{KUBECONFIGS}/counted.conf"
fleet.every_fault_is_found({NODES})
with App("gputui") as app:
    app.until(fleet.LIVE)
    fleet.change_to_screen(app, {NODES}, rounds=1)
"""


def test_every_fault_is_found_with_one_list_of_each_kind_and_no_request_for_a_healthy_node(lab):
    lab.run(["systemctl", "stop", "kube-controller-manager", "kube-scheduler", "kubelet"], check=True)

    done = lab.run(["python", "-c", SCRIPT], env={"PYTHONPATH": str(REPO)}, timeout=400, check=True)

    assert "5 of 5" in done.stdout
    events = map(json.loads, lab.read(AUDIT_LOG).splitlines())
    asked = [each for each in events if each["user"]["username"] == "counted"]
    lists = [
        each["objectRef"]["resource"] for each in asked if each["verb"] == "list" and "name" not in each["objectRef"]
    ]
    # Once for the command, and once for the app.
    assert (len(set(lists)), len(lists)) == (7, 14)
    about = {int(each["objectRef"]["name"].split("-")[-2]) for each in asked if each["verb"] == "get"}
    assert {30, 60} <= about <= {0, 1, 30, 60, 90, 120}
