"""Kubelets that run nothing, for a fleet on the real control plane.

A plugin pod on one of their nodes is reported as running and its GPUs as allocatable. It crashes instead where
the node has the label `lab/crashes`: `always`, or with the one image tag that the label names.
"""

import json
import ssl
import sys
import time
from contextlib import contextmanager
from datetime import datetime, timezone
from http.client import HTTPSConnection

from tests.lab.commands import module
from tests.lab.layout import KUBECONFIGS, NODE_IP

POOL, CRASHES, GPUS = "lab/pool=hollow", "lab/crashes", 8
_HEARTBEAT = 10


def names(count):
    return [f"hollow-{number:02}" for number in range(1, count + 1)]


class Kubelets:
    def __init__(self):
        token = json.loads((KUBECONFIGS / "lab.conf").read_text())["users"][0]["user"]["token"]
        self._headers = {"Authorization": f"Bearer {token}"}
        self._server = HTTPSConnection(
            NODE_IP, context=ssl.create_default_context(cafile=KUBECONFIGS / "pki/apiserver.crt")
        )
        self._reported = {}

    def call(self, method, path, body=None):
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        self._server.request(
            method, f"/api/v1/{path}", body and json.dumps(body), self._headers | {"Content-Type": kind}
        )
        return json.loads(self._server.getresponse().read())

    def register(self, name):
        labels = {"lab/pool": "hollow", "nvidia.com/gpu.product": "NVIDIA-L4"}
        self.call("POST", "nodes", {"metadata": {"name": name, "labels": labels}})

    def run_pod(self, pod, crashes, now):
        container = pod["spec"]["containers"][0]
        ended = {"terminated": {"exitCode": 1, "reason": "Error", "finishedAt": now}}
        running = {"state": {"running": {"startedAt": now}}, "restartCount": 0}
        crashing = {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": ended, "restartCount": 3}
        status = {"name": container["name"], "image": container["image"], "imageID": "", "ready": not crashes}
        return {
            "phase": "Running",
            "conditions": [{"type": "Ready", "status": str(not crashes), "lastTransitionTime": now}],
            "containerStatuses": [status | (crashing if crashes else running)],
        }

    def sync(self):
        now = f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}"
        nodes = {node["metadata"]["name"]: node for node in self.call("GET", f"nodes?labelSelector={POOL}")["items"]}
        offered = dict.fromkeys(nodes, 0)
        for pod in self.call("GET", "pods")["items"]:
            metadata, node = pod["metadata"], nodes.get(pod["spec"].get("nodeName"))
            path = f"namespaces/{metadata['namespace']}/pods/{metadata['name']}"
            if node and "deletionTimestamp" in metadata:
                self.call("DELETE", f"{path}?gracePeriodSeconds=0")
            elif node and pod["status"]["phase"] == "Pending":
                tag = pod["spec"]["containers"][0]["image"].rpartition(":")[2]
                crashes = node["metadata"]["labels"].get(CRASHES) in ("always", tag)
                self.call("PATCH", f"{path}/status", {"status": self.run_pod(pod, crashes, now)})
            elif node and pod["status"]["containerStatuses"][0]["ready"]:
                offered[node["metadata"]["name"]] = GPUS
        for name, gpus in offered.items():
            report = (gpus, time.monotonic() // _HEARTBEAT)
            if self._reported.get(name) != report:
                amounts = {"cpu": "8", "memory": "8Gi", "pods": "110"} | ({"nvidia.com/gpu": str(gpus)} if gpus else {})
                gone = {} if gpus else {"nvidia.com/gpu": None}
                ready = {"type": "Ready", "status": "True", "lastHeartbeatTime": now}
                status = {"capacity": amounts | gone, "allocatable": amounts | gone, "conditions": [ready]}
                self.call("PATCH", f"nodes/{name}/status", {"status": status})
                self._reported[name] = report


@contextmanager
def hollow_nodes(lab, count):
    with lab.background(module("hollow", str(count))):

        def all_take_pods():
            nodes = lab.get("nodes", "--selector", POOL)["items"]
            return len(nodes) == count and not any(node["spec"].get("taints") for node in nodes)

        lab.wait_for(all_take_pods, f"{count} nodes to be Ready")
        yield names(count)


def offering(lab):
    nodes = lab.get("nodes", "--selector", POOL)["items"]
    return [node["metadata"]["name"] for node in nodes if node["status"]["allocatable"].get("nvidia.com/gpu")]


if __name__ == "__main__":
    kubelets = Kubelets()
    for name in names(int(sys.argv[1])):
        kubelets.register(name)
    while True:
        kubelets.sync()
        time.sleep(0.3)
