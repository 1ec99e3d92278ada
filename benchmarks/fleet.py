"""Loads the lab's control plane with a fleet, and times gputui beside kubectl and k9s.

usage: python -m benchmarks.fleet [NODES]
"""

import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.measure import report, to_the_end, until_shown
from gputui.evidence.objects import Ref
from gputui.sources.kube_api import KubeApi

REPO = Path(__file__).parents[1]
LONG_AGO = "2026-01-01T00:00:00Z"
STACK = ("nvidia-driver-ctr", "nvidia-container-toolkit-ctr", "nvidia-device-plugin", "nvidia-operator-validator")
CONTAINERS = (*STACK, "gpu-feature-discovery", "nvidia-dcgm-exporter", *["trainer"] * 4, *["web"] * 10)
STALE_SPEC = "open /usr/lib/x86_64-linux-gnu/libcuda.so.550.163.01: no such file or directory"
BROKEN_ONE_IN = 40


def add_node(api: KubeApi, number: int) -> None:
    name, broken = f"node-{number:04}", number % BROKEN_ONE_IN == 0
    ready = [{"type": "Ready", "status": "True", "lastTransitionTime": LONG_AGO}]
    labels = {f"feature.node.kubernetes.io/cpu-cpuid.F{index}": "true" for index in range(60)}
    status = {
        "capacity": {"nvidia.com/gpu": "8"},
        "allocatable": {"nvidia.com/gpu": "0" if broken else "8"},
        "conditions": ready,
    }
    api.create(Ref("Node", name), {"metadata": {"name": name, "labels": labels}, "status": status})
    for index, role in enumerate(CONTAINERS):
        container = {
            "name": role,
            "image": f"{role}:v0.17.4",
            "env": [{"name": f"V{n}", "value": "x"} for n in range(8)],
        }
        container |= {"resources": {"limits": {"nvidia.com/gpu": "2"}}} if role == "trainer" else {}
        ref = Ref("Pod", f"{name}-{index}", "default")
        pod = api.create(ref, {"metadata": {"name": ref.name}, "spec": {"nodeName": name, "containers": [container]}})
        fails = broken and role == "nvidia-device-plugin"
        waiting = {"waiting": {"reason": "CreateContainerError", "message": STALE_SPEC}}
        state = {"name": role, "ready": not fails, "state": waiting if fails else {"running": {"startedAt": LONG_AGO}}}
        pod["status"] |= {"phase": "Running", "conditions": [] if fails else ready, "containerStatuses": [state]}
        api._send("PUT", f"/api/v1/namespaces/default/pods/{ref.name}/status", {}, pod)


def load(nodes: int) -> None:
    api = KubeApi(None, None)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: add_node(api, number), range(nodes)))
    found = json.loads(subprocess.run(["gputui", "diagnose", "-o", "json"], capture_output=True, check=False).stdout)
    stale = [node for each in found["findings"] if each["cause"] == "cdi-spec-stale" for node in each["nodes"]]
    assert len(stale) == len(range(0, nodes, BROKEN_ONE_IN)), found["findings"]


def compare() -> None:
    report("`gputui diagnose`", lambda: to_the_end(["gputui", "diagnose"]), 3)
    report("`kubectl get pods -A`", lambda: to_the_end(["kubectl", "get", "pods", "-A"]), 3)
    report("`gputui`, to the node table", lambda: until_shown(["gputui"], "node-0000"), 3)
    report("`gputui`, to the finding", lambda: until_shown(["gputui"], "cdi-spec-stale"), 3)
    report("`k9s`, to the node table", lambda: until_shown(["k9s", "--splashless", "-c", "nodes"], "node-0000"), 3)
    preview = ["gputui", "fix", "quarantine-node", "--node", "node-0000", "--dry-run"]
    report("`gputui fix --dry-run`", lambda: to_the_end(preview), 3)
    every_node = [*preview[:3], "--selector", "!no-such-label", "--dry-run"]
    report("The same for every node", lambda: to_the_end(every_node), 3)


def main(nodes: int) -> None:
    from tests.lab.lab import Lab

    if not shutil.which("k9s", path=REPO / ".lab/bin"):
        subprocess.run(["micromamba", "install", "-qy", "-p", REPO / ".lab", "-c", "conda-forge", "k9s"], check=True)
    with Lab() as lab:
        # They would notice that the nodes have no kubelets.
        lab.run(["systemctl", "stop", "kube-controller-manager", "kube-scheduler"], check=True)
        # Two processes, because a child's peak memory starts at its parent's.
        for call in (f"load({nodes})", "compare()"):
            command = ["python", "-c", f"from benchmarks import fleet; fleet.{call}"]
            subprocess.run(lab.argv(command, {"PYTHONPATH": str(REPO)}), check=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
