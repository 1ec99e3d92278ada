"""Times the GPU, comparison and timeline commands on a fleet whose exporters answer through the real API server.

usage: python -m benchmarks.gpus [NODES]
"""

import json
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address, ip_network

from benchmarks import fleet
from benchmarks.measure import report, to_the_end
from gputui.evidence.objects import Ref
from gputui.sources.kube_api import KubeApi
from tests.gpus.pages import series

PODS = ip_network("10.250.0.0/16")
BUSY = {"GPU_UTIL": 80, "FB_USED": 60000, "FB_FREE": 21000, "GPU_TEMP": 60, "POWER_USAGE": 300, "XID_ERRORS": 0}
OTHERS = dict.fromkeys(("ENC_UTIL", "DEC_UTIL", "ROW_REMAP_FAILURE", "SM_CLOCK", "MEM_CLOCK", "MEM_COPY_UTIL"), 0)


class Exporter(BaseHTTPRequestHandler):
    """One server stands for all. The address that was called tells the node, whose first trainer is idle."""

    def do_GET(self) -> None:
        node = int(ip_address(self.connection.getsockname()[0])) - int(PODS[1])
        first = fleet.CONTAINERS.index("trainer")
        loads = [BUSY | {"GPU_UTIL": 0, "FB_USED": 0}] * 2 + [BUSY] * 6
        page = "".join(series(n, f"node-{node:04}-{first + n // 2}", **load, **OTHERS) for n, load in enumerate(loads))
        self.send_response(200)
        self.end_headers()
        self.wfile.write(page.replace('"ml"', '"default"').encode())

    def log_message(self, *_: object) -> None:
        """It would drown the results."""


def measure(nodes: int) -> None:
    api = KubeApi(None, None)
    for number in range(nodes):
        name = f"node-{number:04}-{fleet.CONTAINERS.index('nvidia-dcgm-exporter')}"
        pod = api.get(Ref("Pod", name, "default")) or {}
        pod["status"]["podIP"] = str(PODS[number + 1])
        api._send("PUT", f"/api/v1/namespaces/default/pods/{name}/status", {}, pod)
    subprocess.run(["ip", "route", "add", "local", str(PODS), "dev", "lo"], check=True)
    threading.Thread(target=ThreadingHTTPServer(("", 9400), Exporter).serve_forever, daemon=True).start()
    for command in ("diagnose", "gpus", "compare --node node-0000", "timeline --node node-0000"):
        report(f"`gputui {command}`", lambda command=command: to_the_end(["gputui", *command.split()]), 3)
    found = json.loads(subprocess.check_output(["gputui", "gpus", "-o", "json"]))
    assert sum(holder["idle_gpus"] for node in found["nodes"] for holder in node["holders"]) == 2 * nodes


def main(nodes: int) -> None:
    from tests.lab.lab import Lab

    with Lab() as lab:
        lab.run(["systemctl", "stop", "kube-controller-manager", "kube-scheduler"], check=True)
        for call in (f"fleet.load({nodes})", f"gpus.measure({nodes})"):
            command = ["python", "-c", f"from benchmarks import fleet, gpus; {call}"]
            subprocess.run(lab.argv(command, {"PYTHONPATH": str(fleet.REPO)}), check=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 400)
