"""Fills the lab's control plane with a fleet, and plays its kubelets and exporters.

Objects go straight into etcd, which takes seconds rather than minutes and lets them be old.
"""

import base64
import json
import ssl
import subprocess
import threading
import time
from datetime import datetime, timezone
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address
from itertools import islice

import msgspec

from benchmarks import objects
from gputui.sources.kube_api import KubeApi
from tests.gpus.pages import series
from tests.lab.layout import KUBECONFIGS
from tests.lab.manifests import CLUSTER_POLICY_CRD
from tests.lab.standins import protobuf

BROKEN_ONE_IN = 30
_PLUGIN, _DRIVER = 2, 0
_STARTED = "I0101 00:00:01.0 1 main.go:1] Starting Plugins.\nI0101 00:00:02.0 1 server.go:1] Registered device plugin\n"
_STALE_SPEC = "open /usr/lib/x86_64-linux-gnu/libcuda.so.550.163.01: no such file or directory"
_NO_IMAGE = 'Back-off pulling image "registry.example/nvidia/driver:570.133.20-ubuntu22.04": not found'
# For each cause: the pod that fails and how, or else what the Running and Ready plugin has logged.
FAULTS = {
    "cdi-spec-stale": (_PLUGIN, {"waiting": {"reason": "CreateContainerError", "message": _STALE_SPEC}}),
    "device-access-lost": (None, "I0101 00:09:00.0 1 health.go:1] Marking device GPU-0 as unhealthy: Unknown Error\n"),
    "gpu-fell-off-bus": (
        None,
        "I0101 00:09:00.0 1 health.go:1] XidCriticalError: Xid=79 on Device=GPU-0; marking device as unhealthy.\n",
    ),
    "driver-image-missing": (_DRIVER, {"waiting": {"reason": "ImagePullBackOff", "message": _NO_IMAGE}}),
}
_FOLDERS = {"Node": "minions", "Pod": "pods", "DaemonSet": "daemonsets", "Event": "events"}
_BUSY = {"GPU_UTIL": 80, "FB_USED": 60000, "FB_FREE": 21000, "GPU_TEMP": 60, "POWER_USAGE": 300, "XID_ERRORS": 0}


def fault_of(number):
    return None if number % BROKEN_ONE_IN else list(FAULTS)[number // BROKEN_ONE_IN % len(FAULTS)]


def gpus_on_offer(number):
    cause = fault_of(number)
    return 8 if not cause else 7 if FAULTS[cause][0] is None else 0


def _encoded(data):
    return base64.b64encode(data).decode()


def _key(kind, namespace, name):
    return _encoded("/".join(filter(None, ("/registry", _FOLDERS[kind], namespace, name))).encode())


def _key_of(item):
    return _key(item["kind"], item["metadata"]["namespace"], item["metadata"]["name"])


def _write(values, removed=()):
    etcd, steps = HTTPConnection("127.0.0.1", 2379), [{"request_delete_range": {"key": key}} for key in removed]
    while steps := steps + [{"request_put": {"key": k, "value": _encoded(v)}} for k, v in islice(values, 50)]:
        etcd.request("POST", "/v3/kv/txn", msgspec.json.encode({"success": steps}))
        assert json.load(etcd.getresponse())["succeeded"]
        steps = []
    etcd.close()


def store(items, removed=()):
    _write(((_key_of(item), msgspec.json.encode(item)) for item in items), map(_key_of, removed))


def _as_protobuf(kind, since):
    """As the API server would have stored them. It reads JSON far more slowly, which would be unfair to kubectl."""
    connection, path = KubeApi(None, None)._connection, f"/api/v1/{kind.lower()}s?resourceVersion=0"
    headers = connection.headers() | {"Accept": "application/vnd.kubernetes.protobuf"}
    answer = connection.pool.urlopen("GET", connection.server + path, headers=headers).data
    magic, stated = answer[:4], protobuf.field(1, protobuf.field(1, "v1") + protobuf.field(2, kind))
    for item in protobuf.decode(protobuf.decode(memoryview(answer)[4:])[2][0])[2]:
        metadata = protobuf.decode(protobuf.decode(item)[1][0])
        name, namespace, version = (str(metadata[number][0], "ascii") for number in (1, 3, 6))
        if int(version) > since:
            yield _key(kind, namespace, name), magic + stated + protobuf.field(2, bytes(item))


def _now():
    return f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}"


def _on_node(number):
    cause = fault_of(number)
    failing, trouble = FAULTS.get(cause, (None, None))
    yield objects.node(number, gpus_on_offer(number))
    for index in range(objects.PODS_PER_NODE):
        yield (pod := objects.pod(number, index, trouble if index == failing else None))
    yield objects.event(pod, _now())
    if cause:
        yield objects.waiting_pod(number // BROKEN_ONE_IN)


def _kubectl(*arguments, text=None):
    return subprocess.run(["kubectl", *arguments], input=text, capture_output=True, text=True, check=True).stdout


def _settle():
    """Waits until the API server's cache has all that was written, and returns its version."""
    marker = objects.pod(0, objects.OTHERS[-1], generation=f"-{time.time_ns()}")
    store([marker])
    path = f"/api/v1/pods?resourceVersion=0&fieldSelector=metadata.name={marker['metadata']['name']}"
    while not (found := json.loads(_kubectl("get", "--raw", path)))["items"]:
        time.sleep(0.5)
    store([], [marker])
    return int(found["metadata"]["resourceVersion"])


def grow(numbers):
    """Adds the nodes with these numbers."""
    if numbers[0] == 0:
        _kubectl("apply", "--filename=-", text=CLUSTER_POLICY_CRD)
        _kubectl("delete", "nodes", "--all")
        for namespace in (objects.OPERATOR, "ml"):
            _kubectl("create", "namespace", namespace)
    before = _settle()
    store(objects.daemonsets(numbers[-1] + 1))
    store(item for number in numbers for item in _on_node(number))
    _settle()
    for kind in ("Node", "Pod"):
        _write(_as_protobuf(kind, before))
    _settle()


def crowd(number, pods):
    store(objects.pod(number, index) for index in range(objects.PODS_PER_NODE, objects.PODS_PER_NODE + pods))


def churn(nodes, changes, per_second):
    """Workloads on all nodes restart, and one time in five are replaced: a deletion and a creation."""
    started, generations, done, step = time.monotonic(), {}, 0, 0
    while done < changes:
        batch, removed = [], []
        for _ in range(max(1, per_second // 100)):
            step += 1
            place = (step * 7 % nodes, objects.TRAINERS[0] + step % 13)
            if step % 5 == 0:
                removed.append(objects.pod(*place, generation=generations.get(place, "")))
                generations[place] = f"-{step}"
            batch.append(objects.pod(*place, restarts=step, generation=generations.get(place, "")))
        store(batch, removed)
        done += len(batch) + len(removed)
        time.sleep(max(0, started + done / per_second - time.monotonic()))
    for place, generation in generations.items():
        store([objects.pod(*place)], [objects.pod(*place, generation=generation)])


class _Servers(BaseHTTPRequestHandler):
    """One server stands for all: the address that was called tells the node. Its first trainer is idle."""

    def do_GET(self):
        address = int(ip_address(self.connection.getsockname()[0]))
        if self.path.startswith("/containerLogs/"):
            failing, said = FAULTS.get(fault_of(address - int(objects.NODE_ADDRESSES[1])), (None, ""))
            page = _STARTED + (said if failing is None else "") if objects.PLUGIN in self.path else ""
        else:
            number = (address - int(objects.POD_ADDRESSES[1])) // objects.PODS_PER_NODE
            holders = [objects.pod_name(number, index) for index in objects.TRAINERS]
            busy = _BUSY | {"GPU_UTIL": 70 + int(time.time()) % 30}
            loads = [_BUSY | {"GPU_UTIL": 0, "FB_USED": 0}] * 2 + [busy] * 6
            page = "".join(series(gpu, holders[gpu // 2], **load) for gpu, load in enumerate(loads))
        self.send_response(200)
        self.send_header("Content-Length", str(len(page)))
        self.end_headers()
        self.wfile.write(page.encode())

    def log_message(self, *_):
        """It would drown the results."""


def serve():
    for network in (objects.NODE_ADDRESSES, objects.POD_ADDRESSES):
        subprocess.run(["ip", "route", "replace", "local", str(network), "dev", "lo"], check=True)
    ThreadingHTTPServer.request_queue_size = 128
    kubelets, exporters = (ThreadingHTTPServer(("", port), _Servers) for port in (10251, 9400))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(KUBECONFIGS / "pki/apiserver.crt", KUBECONFIGS / "pki/apiserver.key")
    kubelets.socket = tls.wrap_socket(kubelets.socket, server_side=True)
    for server in (kubelets, exporters):
        threading.Thread(target=server.serve_forever, daemon=True).start()
