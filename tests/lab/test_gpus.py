"""GPU figures from all three sources, and a node's differences and timeline, on the real cluster."""

import json

from gputui.stack.operator import MIG_CONFIG
from tests.gpus.pages import series
from tests.lab import manifests, scenarios
from tests.lab.bastion import BASTION, sshd
from tests.lab.commands import bound_to_shipped_roles, gputui
from tests.lab.standins.kernel import GPUS
from tests.lab.standins.paths import KERNEL


def figures(lab, *arguments, where=(), **options):
    done = lab.run([*where, "gputui", "gpus", "--node", lab.node, "-o", "json", *arguments], **options)
    assert done.returncode in (0, 3), done.stderr
    return json.loads(done.stdout)["nodes"][0]


def start_exporter(lab, page):
    script = 'printf %s "$PAGE" > /tmp/metrics; exec httpd -f -p 9500 -h /tmp'
    container = {
        "name": "nvidia-dcgm-exporter",
        "image": manifests.BUSYBOX_IMAGE,
        "command": ["sh", "-c", script],
        "env": [{"name": "PAGE", "value": page}, {"name": "DCGM_EXPORTER_LISTEN", "value": ":9500"}],
        "readinessProbe": {"httpGet": {"path": "/metrics", "port": 9500}, "periodSeconds": 1, "failureThreshold": 60},
    }
    lab.apply(
        {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "exporter"}, "spec": {"containers": [container]}}
    )
    lab.kubectl("wait", "--for=condition=Ready", "--timeout=150s", "pod/exporter")


def test_each_source_tells_who_holds_which_gpu(lab):
    scenarios.healthy(lab, workload=True)
    name = lab.pods(scenarios.WORKLOAD)[0]["metadata"]["name"]
    (index,) = [n for n, gpu in enumerate(GPUS) if gpu.uuid in lab.logs(scenarios.WORKLOAD)]

    # Only the kubelet's checkpoint knows of a pod that does nothing with its GPU.
    (holder,) = figures(lab)["holders"]
    assert (holder["pod"], holder["devices"], holder["activity"]) == (f"default/{name}", [str(index)], "idle")

    lab.write(KERNEL / "work", f"{GPUS[index].uuid} 1 9000 100\n")
    local = figures(lab)
    device = local["devices"][index]
    assert (local["source"], device["activity"], device["throttling"]) == ("NVML", "busy", ["sw_power_cap"])
    assert [(each["pid"], each["name"]) for each in device["processes"]] == [(1, lab.read("/proc/1/comm").strip())]

    with sshd(lab):
        remote = figures(lab, "--via", "ssh", where=BASTION)
    assert remote["source"] == "nvidia-smi via ssh"
    assert [each | {"history": []} for each in remote["devices"]] == [
        each | {"history": []} for each in local["devices"]
    ]

    start_exporter(lab, series(index, name, GPU_UTIL=37, FB_USED=9000).replace('"ml"', '"default"'))
    viewer = bound_to_shipped_roles(lab, "viewer")
    assert "pods/proxy in default" in figures(lab, where=BASTION, env=viewer)["unread"]["how"]
    lab.kubectl("create", "rolebinding", "metrics", "--clusterrole=gputui-metrics", "--group=gputui-viewers")
    exported = lab.wait_for(lambda: (found := figures(lab, where=BASTION, env=viewer))["devices"] and found, "the role")
    assert (exported["source"], exported["devices"][0]["utilization_pct"]) == ("dcgm-exporter", 37)
    assert exported["holders"][0]["devices"] == [str(index)]
    assert lab.writes() == []


def test_what_changed_before_the_fault_and_what_differs(lab):
    lab.kubectl("label", "node", lab.node, f"{MIG_CONFIG}=all-disabled")
    scenarios.device_access_lost(lab)
    status = {"capacity": {manifests.GPU: "2"}, "nodeInfo": {"kernelVersion": "1.0.0"}}
    peer = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "gpu-2"}, "status": status}
    lab.kubectl("create", "--validate=false", "--filename=-", input=json.dumps(peer))

    found = json.loads(gputui(lab, "timeline", "--node", lab.node, "-o", "json"))
    compared = json.loads(gputui(lab, "compare", "--node", lab.node, "--peer", "gpu-2", "-o", "json"))

    before = [(each["kind"], each["text"]) for each in found["entries"] if each["time"] <= found["first_sign"]]
    assert ("MIG", f"Last change by kubectl-label, which set {MIG_CONFIG}=all-disabled") in before
    assert ("systemd", "systemd reloaded its units") in before
    assert {"reboot", "driver", "rollout", "kubelet", "file"} <= {kind for kind, _ in before}
    states = {row["name"]: row["state"] for row in compared["rows"]}
    assert [states[name] for name in ("kernel", MIG_CONFIG, "capacity", "driver")] == [
        "differs",
        "differs",
        "same",
        "unknown",
    ]
    assert lab.writes() == []
