"""Diagnosis from the real node: live, from its capture, without a cluster, and for one pod."""

import json

from tests.lab import scenarios
from tests.lab.commands import diagnosis, gputui


def test_a_capture_diagnoses_as_the_live_cluster_does(lab):
    scenarios.device_access_lost(lab, workload=True)
    config = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "web"}}
    container = {"name": "web", "image": scenarios.manifests.BUSYBOX_IMAGE, "command": ["sleep", "1d"]}
    lab.apply(config | {"spec": {"containers": [container | {"env": [{"name": "DB", "value": "S3CRET"}]}]}})
    lab.kubectl("wait", "--for=condition=Ready", "pod/web")

    for file in ("/tmp/capture.json", "/tmp/capture.yaml"):
        gputui(lab, "capture", file)
        assert diagnosis(lab, "--from", file) == diagnosis(lab)
        assert "S3CRET" not in lab.read(file)

    assert diagnosis(lab)["findings"][0]["cause"] == "device-access-lost"
    assert lab.run(["stat", "-c", "%a", "/tmp/capture.json"]).stdout == "600\n"
    assert "exists" in gputui(lab, "capture", "/tmp/capture.json", status=2)
    assert lab.writes() == []


def test_without_a_kubeconfig_the_logs_come_from_the_nodes_disk(lab):
    scenarios.device_access_lost(lab)

    report = diagnosis(lab, env={"KUBECONFIG": "/nowhere"})

    (finding,) = report["findings"]
    assert (finding["cause"], finding["nodes"]) == ("device-access-lost", [lab.node])
    assert finding["evidence"][0]["source"].startswith("/var/log/pods/")
    assert "no kubeconfig" in report["not_seen"][0]["why"]


def test_a_pending_pod_is_told_who_holds_the_gpus(lab):
    scenarios.healthy(lab, workload=True)
    pod = scenarios.manifests.gpu_check_pod("both", None)
    pod["spec"]["containers"][0]["resources"]["limits"]["nvidia.com/gpu"] = 2
    lab.apply(pod)
    lab.wait_for(lambda: "Unschedulable" in json.dumps(lab.get("pod", "both")), "the scheduler's refusal")

    report = diagnosis(lab, "--pod", "default/both")

    assert [each["cause"] for each in report["findings"] if each["severity"] != "info"] == ["gpus-all-allocated"]
    assert report["pod"]["holders"][lab.node][0].startswith("default/trainer-")
