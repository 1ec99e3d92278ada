"""A capture keeps all that the diagnosis needs, and no secret."""

import json
from pathlib import Path

import pytest
import yaml
from msgspec.structs import replace

from benchmarks import objects
from gputui.demo.scenarios import SCENARIOS
from gputui.repair.assessment import assess, library
from gputui.sources.recorded.capture import from_capture, to_capture
from gputui.sources.recorded.scrubbing import scrubbed
from gputui.stack.fleet import Fleet

CASES = Path(__file__).parents[1] / "diagnosis/cases"


def captured(evidence):
    return json.loads(to_capture(scrubbed(Fleet(evidence), library().patterns.occurring)))


def conclusions(evidence):
    diagnosis = assess(Fleet(evidence)).diagnosis
    return [replace(finding, evidence=()) for finding in diagnosis.findings], diagnosis.nodes


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_capture_of_the_demo_diagnoses_as_the_demo_does(demo, scenario):
    session = demo(scenario).session

    assert (
        assess(Fleet(from_capture(json.loads(session.capture()), "capture"))).diagnosis == session.diagnose().diagnosis
    )


def test_scrubbing_changes_no_conclusion():
    for path in CASES.glob("*/*.expect.yaml"):
        document = yaml.load(Path(str(path).replace(".expect", "")).read_text(), yaml.CSafeLoader)
        evidence = from_capture(document, path.name)

        assert conclusions(from_capture(captured(evidence), path.name)) == conclusions(evidence), path.name


def test_no_secret_is_kept():
    document = yaml.safe_load((CASES / "core/unhealthy-after-daemon-reload.yaml").read_text())
    for item in document["objects"]:
        item["metadata"]["annotations"] = {"kubectl.kubernetes.io/last-applied-configuration": "S3CRET", "x": "S3CRET"}
        spec = item.get("spec", {})
        for container in spec.get("template", {}).get("spec", spec).get("containers", []):
            container["env"] = [{"name": name, "value": "S3CRET"} for name in ("DB", "HTTPS_PROXY", "NVIDIA_API_KEY")]
            container["args"] = ["--login", "S3CRET"]
    workload = {"namespace": "inference", "pod": "embedder-7d89896df4-zxdm5", "container": "embedder"}
    document["logs"].append(workload | {"text": "connecting with S3CRET\nFailed to initialize NVML: Unknown Error\n"})
    document["logs"][0]["text"] += "proxy https://me:S3CRET@proxy:3128\nAuthorization: Bearer S3CRET\n"
    host = document["hosts"]["ml-iad-24"]
    host["files"]["/etc/containerd/config.toml"] += (
        '# S3CRET\n[plugins.x.registry.configs.y]\nusername = """\nS3CRET"""\n'
    )
    host["files"]["/etc/containerd/broken.toml"] = "[[[ S3CRET"
    host["files"]["/etc/docker/daemon.json"] = '{"proxies": {"http-proxy": "S3CRET"}, "log-opts": {"splunk": "S3CRET"}}'
    host["files"]["/var/lib/kubelet/config.yaml"] += "staticPodURLHeader: {X: [S3CRET]}\n"
    info = json.loads(host["probes"]["cri-info"]["stdout"])
    info["config"]["registry"] = {"configs": {"r": {"identitytoken": "S3CRET"}}}
    host["probes"]["cri-info"]["stdout"] = json.dumps(info)

    text = json.dumps(captured(from_capture(document, "capture")))

    assert "S3CRET" not in text
    assert "Failed to initialize NVML" in text


def test_who_last_changed_a_node_is_kept_for_its_timeline():
    document = {"kind": "GputuiCapture", "version": 1, "taken": objects.LONG_AGO, "objects": [objects.node(0)]}

    (node,) = from_capture(captured(from_capture(document, "capture")), "capture").objects["Node"]

    assert [each.manager for each in node.metadata.managed_fields] == ["kube-controller-manager", "kubelet"]
    assert "f:nvidia.com/gpu.count" in node.metadata.managed_fields[0].fields_v1.metadata.labels
