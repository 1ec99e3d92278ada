"""Causes rather than symptoms, history rather than news, and no health without evidence."""

import copy
from datetime import datetime, timedelta
from pathlib import Path

import pytest
import yaml

from benchmarks.objects import waiting_pod
from gputui.repair.assessment import assess
from gputui.sources.recorded.capture import from_capture
from gputui.sources.recorded.scrubbing import scrubbed
from gputui.stack.fleet import Fleet
from gputui.stack.xids import Fault, classify

CASES = Path(__file__).parent / "cases"


def load(name):
    return yaml.load((CASES / f"{name}.yaml").read_text(), yaml.CSafeLoader)


def diagnose(capture):
    return assess(Fleet(from_capture(capture, "case")))


def causes(capture):
    return [finding.cause for finding in diagnose(capture).diagnosis.problems]


def advice(capture):
    findings = diagnose(capture).diagnosis.problems
    return {each.id: each.status for finding in reversed(findings) for each in finding.remedies}


@pytest.mark.parametrize("path", sorted(CASES.glob("core/*.expect.yaml")), ids=lambda path: path.name.partition(".")[0])
def test_without_the_host_nothing_harmful_is_recommended_and_nothing_broken_is_healthy(path):
    expected, capture = yaml.safe_load(path.read_text()), load(f"core/{path.name.partition('.')[0]}")
    del capture["hosts"]

    recommended = {remedy for remedy, status in advice(capture).items() if status == "recommended"}

    assert expected["cause"] in causes(capture) or expected["cause"] == "runtime-restart-pending"
    assert not recommended & {*expected.get("never", []), *expected.get("never_recommended", [])}
    assert "disable-driver-container" not in recommended


def test_a_boot_is_in_progress_until_it_is_overdue():
    capture = load("healthy/operator-just-booted") | {"logs": []}
    assert diagnose(capture).diagnosis.nodes["sin-gpu-22"] == "in-progress"

    capture["taken"] = datetime.fromisoformat(capture["taken"].replace("Z", "+00:00")) + timedelta(minutes=20)

    (finding,) = diagnose(capture).diagnosis.problems
    assert (finding.cause, finding.nodes) == ("unexplained", ("sin-gpu-22",))
    assert "driver" in finding.summary


@pytest.mark.parametrize(("label", "own_mistake"), [("pool", True), ("nvidia.com/gpu.product", False)])
def test_a_broken_node_explains_a_waiting_pod_only_if_its_repair_could_help(label, own_mistake):
    capture, pod = load("core/unhealthy-after-xid-79"), waiting_pod(0)
    pod["spec"]["nodeSelector"] = {label: "h1000"}
    capture["objects"].append(pod)

    assert causes(capture) == ["gpu-fell-off-bus", *["request-cannot-fit"] * own_mistake]


@pytest.mark.parametrize("old_pod_works", [False, True])
def test_a_failing_operator_is_a_finding_unless_another_of_its_pods_works(old_pod_works):
    capture = load("healthy/operator-25-10-runc-is-default")
    (pod,) = [each for each in capture["objects"] if each["metadata"].get("labels", {}).get("app") == "gpu-operator"]
    if old_pod_works:
        capture["objects"].append(copy.deepcopy(pod) | {"metadata": pod["metadata"] | {"name": "old", "uid": "old"}})
    pod["status"]["containerStatuses"][0] |= {"ready": False, "state": {"waiting": {"reason": "CrashLoopBackOff"}}}

    saved = scrubbed(diagnose(capture).fleet, lambda line: False)

    for assessment in (diagnose(capture), assess(Fleet(saved))):
        found = [(each.cause, each.severity, each.evidence[0].text) for each in assessment.diagnosis.problems]
        assert found == [("unexplained", "warning", "CrashLoopBackOff")] * (not old_pod_works)


def test_two_independent_faults_on_one_node_are_two_findings():
    capture = load("core/cdi-spec-after-driver-upgrade")
    capture["hosts"]["sjc-gpu-37"]["nvml"]["gpus"][1]["remap_failed"] = True

    assert sorted(causes(capture)) == ["cdi-spec-stale", "gpu-memory-error"]
    assert advice(capture)["regenerate-cdi"] == "blocked"


def test_an_xid_on_another_node_blocks_a_change_that_rolls_every_plugin():
    capture = load("core/auto-discovery-helm-driver-root")
    capture["hosts"]["fra20-k8s-w"]["nvml"]["gpus"][0]["error"] = "ERROR_GPU_IS_LOST"

    (finding,) = diagnose(capture).on("fra19-k8s-w")

    assert {each.status for each in finding.remedies} == {"blocked"}
    assert "fra20-k8s-w" in finding.remedies[0].reason


def test_an_xid_that_the_plugin_forgot_at_a_kubelet_restart_still_counts():
    capture = load("core/unhealthy-after-xid-79")
    del capture["hosts"]
    for log in (each for each in capture["logs"] if "Xid=79" in each["text"]):
        log["text"] += "Starting Plugins.\nMarking device GPU-a as unhealthy: Unknown Error\n"

    assert causes(capture) == ["gpu-fell-off-bus"]
    assert advice(capture)["restart-plugin"] == "blocked"


def test_an_xid_from_before_the_driver_was_loaded_again_is_history():
    capture = load("healthy/static-containerd-all-busy")
    for host in capture["hosts"].values():
        probe = host["probes"]["kernel-log"]
        probe["stdout"] = f"{capture['taken'][:19]},0+00:00 NVRM: Xid (PCI:0000:17:00): 119, GSP\n{probe['stdout']}"

    assert causes(capture) == []


def test_left_over_libraries_are_no_host_driver():
    capture = load("core/driver-upgrade-stops-at-emptydir")
    capture["hosts"]["r29-compute"]["probes"]["nvidia-smi"] = {"exit": 0, "stdout": "GPU 0: NVIDIA A10 (UUID: GPU-a)"}

    assert causes(capture) == ["drain-blocked-by-emptydir"]
    assert advice(capture)["disable-driver-container"] == "blocked"


@pytest.mark.parametrize("unlisted", ["Node", "Pod"])
def test_what_was_not_listed_is_not_healthy(unlisted):
    capture = load("healthy/operator-no-host-access")
    capture["listed"].remove(unlisted)
    capture["objects"] = [each for each in capture["objects"] if each["kind"] != unlisted]

    assert causes(capture) == []
    assert not diagnose(capture).is_conclusive()


def test_a_plugin_is_recognised_under_any_name_and_a_second_one_is_noticed():
    capture = load("healthy/static-containerd-all-busy")
    second = copy.deepcopy(
        next(o for o in capture["objects"] if o["kind"] == "Pod" and "plugin" in o["metadata"]["name"])
    )
    second["metadata"] = {"name": "accelerators-x", "namespace": "platform"}
    second["spec"]["containers"][0] |= {
        "name": "main",
        "image": "mirror.example.com:5000/nvidia/k8s-device-plugin:v0.17.0",
    }
    capture["objects"].append(second)

    assert causes(capture) == ["plugin-duplicate"]


def test_gpus_from_the_dra_driver_are_not_missing_a_plugin():
    capture = load("core/no-plugin-installed")
    capture["objects"] = [each for each in capture["objects"] if each["kind"] == "Node"] + [
        {
            "kind": "Pod",
            "metadata": {"name": f"kubelet-plugin-{node}", "namespace": "dra"},
            "spec": {"nodeName": node, "containers": [{"name": "gpus", "image": "nvidia/k8s-dra-driver-gpu:v25.8.0"}]},
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
        }
        for node in ("k8s-lon-n1", "k8s-lon-n2")
    ]

    assert set(diagnose(capture).diagnosis.nodes.values()) == {"healthy"}


def objects(capture, kind, name=""):
    return [each for each in capture["objects"] if each["kind"] == kind and name in each["metadata"]["name"]]


def test_a_driver_that_its_probe_keeps_killing_is_not_in_progress():
    capture = load("healthy/operator-just-booted") | {"logs": []}
    for pod in objects(capture, "Pod", "driver-daemonset"):
        for status in (each for each in pod["status"]["containerStatuses"] if not each["ready"]):
            status |= {"restartCount": 28, "lastState": {"terminated": {"exitCode": 137, "reason": "Error"}}}
            status["state"]["running"]["startedAt"] = "2026-12-09T05:30:00Z"

    assert causes(capture) == ["unexplained"]


@pytest.mark.parametrize(
    ("label", "value"),
    [("gpu-driver-upgrade-state", "drain-required"), ("gpu.count", "8")],
    ids=["stalled", "uncounted"],
)
def test_ready_pods_alone_do_not_make_a_node_healthy(label, value):
    capture = load("healthy/operator-no-host-access")
    node = next(each for each in objects(capture, "Node") if "nvidia.com/gpu.count" in each["metadata"]["labels"])
    node["metadata"]["labels"][f"nvidia.com/{label}"] = value

    assert diagnose(capture).diagnosis.nodes[node["metadata"]["name"]] == "broken"


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["(PCI:0000:17:00): 95, Uncontained"], "gpu-memory-error"),
        (["(PCI:0000:17:00): 149, NETIR Fatal XC0", "(PCI:0000:3b:00): 149, NETIR Nonfatal XC0"], "gpu-needs-reset"),
    ],
)
def test_neither_time_nor_a_milder_xid_clears_a_fault(lines, cause):
    capture = load("healthy/static-containerd-all-busy")
    when = "2020-01-01T00:00:00" if len(lines) == 1 else capture["taken"][:19]
    next(iter(capture["hosts"].values()))["probes"]["kernel-log"]["stdout"] += "".join(
        f"{when},0+00:00 NVRM: Xid {line}\n" for line in lines
    )

    assert causes(capture) == [cause]


def test_a_gpu_that_has_also_left_the_list_of_devices_is_still_lost():
    capture = load("healthy/static-containerd-all-busy")
    probe = next(iter(capture["hosts"].values()))["probes"]["kernel-log"]
    probe["stdout"] += "NVRM: Xid (PCI:0000:fe:00): 79, GPU has fallen off the bus.\n"

    assert causes(capture) == ["gpu-fell-off-bus"]


@pytest.mark.parametrize(
    "message",
    ['Back-off pulling image "nvcr.io/nvidia/pytorch:24.01"', "ValueError in /opt/nvidia/app.py, libcudart 12"],
)
def test_a_workloads_own_trouble_is_not_the_nodes(message):
    capture = load("healthy/static-containerd-all-busy")
    pod = next(each for each in objects(capture, "Pod") if "plugin" not in each["metadata"]["name"])
    pod["status"]["conditions"] = []
    pod["status"]["containerStatuses"][0] |= {
        "ready": False,
        "state": {"waiting": {"reason": "Err", "message": message}},
    }

    assert causes(capture) == []


@pytest.mark.parametrize(
    ("xid", "line", "fault"),
    [
        (13, "", None),
        (63, "", None),
        (48, "", Fault.MEMORY),
        (119, "", Fault.NEEDS_RESET),
        (54, "", Fault.HARDWARE),
        (154, "GPU recovery action changed from 0x0 (None) to 0x1 (GPU Reset Required)", Fault.NEEDS_RESET),
        (154, "GPU recovery action changed from 0x1 (GPU Reset Required) to 0x0 (None)", None),
        (145, "RLW_SRC_TRACK Nonfatal XC0 i0", None),
        (149, "NETIR_LINK_EVT Fatal XC0 i0", Fault.NEEDS_RESET),
    ],
)
def test_xid_classes(xid, line, fault):
    assert classify(xid, line) is fault


def test_a_refused_pod_network_is_no_cause_until_the_pod_is_stuck_on_it():
    capture = load("reports/plugin-pod-gets-no-address")
    (pod,) = [each for each in capture["objects"] if each["kind"] == "Pod"]
    (container,) = pod["status"]["containerStatuses"]

    container["state"] = {"waiting": {"reason": "ImagePullBackOff"}}
    assert causes(capture) == ["operand-image-unavailable"]

    container["state"] = {"waiting": {"reason": "ContainerCreating"}}
    pod["metadata"]["creationTimestamp"] = "2026-12-12T09:18:00Z"
    assert diagnose(capture).diagnosis.nodes == {"gpu-1": "in-progress"}


def stall(capture, name, container, log="", reason="CrashLoopBackOff", message=""):
    """Makes one container of the first such pod fail, and returns the pod."""
    pod = objects(capture, "Pod", name)[0]
    pod["status"]["conditions"] = []
    statuses = pod["status"].get("initContainerStatuses", []) + pod["status"]["containerStatuses"]
    status = next(each for each in statuses if container in each["name"])
    status |= {"ready": False, "state": {"waiting": {"reason": reason, "message": message}}}
    key = {"namespace": pod["metadata"]["namespace"], "pod": pod["metadata"]["name"], "container": status["name"]}
    capture["logs"] = [each for each in capture["logs"] if each["pod"] != key["pod"]] + [key | {"text": log}]
    return pod


INSUFFICIENT = "CUDA driver version is insufficient for CUDA runtime version"


@pytest.mark.parametrize(
    ("log", "names_class", "host_seen", "expected"),
    [
        (INSUFFICIENT, False, True, ["runtime-not-used"]),
        (INSUFFICIENT, False, False, ["runtime-not-used", "cuda-newer-than-driver"]),
        (INSUFFICIENT, True, False, ["cuda-newer-than-driver"]),
        ("no compatible GPUs were discovered", False, True, ["runtime-not-used"]),
        ("no compatible GPUs were discovered", True, True, []),
    ],
)
def test_a_workload_outside_the_runtime_has_no_driver_whatever_it_calls_that(log, names_class, host_seen, expected):
    capture = load("healthy/helm-k3s-runtime-class")
    pod = stall(capture, "trainer", "", log)
    if not names_class:
        del pod["spec"]["runtimeClassName"]
    if not host_seen:
        del capture["hosts"]

    assert causes(capture) == expected


@pytest.mark.parametrize(
    ("pod", "container", "log", "cause"),
    [
        ("driver-daemonset", "ctr", "Updating the package cache...\n+ dnf makecache\n", "driver-packages-unreachable"),
        ("driver-daemonset", "ctr", "Updating the package cache...\nKilled\n", "unexplained"),
        ("driver-daemonset", "ctr", "No devices were found", "gpu-needs-reset"),
        ("driver-daemonset", "ctr", "could not insert 'nvidia': No such device", "driver-blocked-by-other-module"),
        ("driver-daemonset", "manager", "Could not unload NVIDIA driver kernel modules", "driver-in-use"),
        (
            "operator-validator",
            "toolkit",
            'error validating toolkit installation: exec: "nvidia-smi": executable file not found',
            "runtime-not-used",
        ),
    ],
)
def test_without_the_host_the_likeliest_cause_comes_first_and_nothing_is_recommended(pod, container, log, cause):
    capture = load("healthy/operator-no-host-access")
    stall(capture, pod, container, log)

    assert causes(capture)[0] == cause
    assert "recommended" not in advice(capture).values()


@pytest.mark.parametrize(("name", "cause"), [("sharing", "plugin-config-invalid"), ("kube-root-ca.crt", "unexplained")])
def test_a_plugin_that_waits_for_its_config_map(name, cause):
    capture = load("healthy/static-containerd-all-busy")
    pod = stall(capture, "plugin", "", reason="CreateContainerConfigError", message=f'configmap "{name}" not found')
    objects(capture, "Node", pod["spec"]["nodeName"])[0]["status"]["allocatable"]["nvidia.com/gpu"] = "0"

    assert causes(capture) == [cause]


@pytest.mark.parametrize(
    ("instances", "cause"),
    [([], "mig-no-instances"), ([{"uuid": "MIG-a", "profile": "1g.6gb"}], "mig-strategy-mismatch")],
)
def test_a_gpu_in_mig_mode_that_is_offered_whole_is_not_healthy(instances, cause):
    capture = load("healthy/static-containerd-all-busy")
    gpu = capture["hosts"]["ml-syd-20"]["nvml"]["gpus"][0]
    gpu |= {"mig_enabled": True, "mig_pending": True, "mig_devices": instances}

    assert causes(capture) == [cause]


@pytest.mark.parametrize(
    ("error", "cause"), [("ERROR_GPU_IS_LOST", "gpu-fell-off-bus"), ("ERROR_RESET_REQUIRED", "gpu-needs-reset")]
)
def test_nvmls_name_for_a_fault_counts_without_the_host(error, cause):
    capture = load("healthy/operator-no-host-access")
    stall(capture, "device-plugin", "plugin", f"error getting device handle for index '0': {error}")

    assert causes(capture) == [cause]
    assert advice(capture).get("restart-plugin", "blocked") == "blocked"


def test_a_failed_mig_change_is_no_lost_registration():
    capture = load("healthy/operator-mig-mixed")
    (node,) = objects(capture, "Node", "r6-compute")
    node["metadata"]["labels"]["nvidia.com/mig.config.state"] = "failed"
    node["status"]["allocatable"] = {}

    assert causes(capture) == ["mig-change-stuck"]


@pytest.mark.parametrize(
    ("log", "first"),
    [
        ("Unable to determine the device handle for GPU0000:41:00.0: Unknown Error", ["gpu-fell-off-bus"]),
        ("No devices were found", ["unexplained"]),
        ("CUDA driver initialization failed", ["unexplained"]),
        ("CUDA error: uncorrectable NVLink error detected", ["unexplained"]),
        ("failed to initialize CUDA: unknown error", ["unexplained"]),
        ("failed to initialize CUDA: out of memory", []),
    ],
)
def test_a_workload_that_cannot_reach_its_gpu_is_not_health(log, first):
    capture = load("healthy/helm-k3s-runtime-class") | {"hosts": {}}
    stall(capture, "trainer", "", log)

    assert causes(capture)[:1] == first


@pytest.mark.parametrize(
    ("nvml", "state"),
    [
        ({"error": "ERROR_DRIVER_NOT_LOADED"}, "broken"),
        ({"driver_version": "580.105.08", "gpus": []}, "broken"),
        ({"error": "ERROR_LIBRARY_NOT_FOUND"}, "healthy"),
    ],
)
def test_a_ready_driver_pod_does_not_outweigh_the_host(nvml, state):
    capture = load("healthy/operator-25-10-runc-is-default")
    host = capture["hosts"]["worker-34"]
    host["nvml"] = nvml
    if nvml.get("error") == "ERROR_DRIVER_NOT_LOADED":
        host["files"]["/proc/modules"] = "overlay 151552 38 - Live 0x0\n"
        del host["files"]["/proc/driver/nvidia/version"]

    assert diagnose(capture).diagnosis.nodes["worker-34"] == state


REFUSED = 'Failed to drain the node, error when evicting pods/"{name}" -n "{namespace}": global timeout reached: 5m0s'
KEEPS_DATA = "Failed to drain the node, cannot delete Pods with local storage (use a flag): {namespace}/{name}"


@pytest.mark.parametrize(
    ("state", "message", "retried", "expected"),
    [
        ("drain-required", REFUSED, False, ["drain-blocked-by-budget"]),
        ("drain-required", REFUSED, True, []),
        ("drain-required", "Failed to cordon the node", False, ["unexplained"]),
        ("upgrade-failed", KEEPS_DATA, False, ["drain-blocked-by-emptydir"]),
        ("upgrade-failed", KEEPS_DATA + "-gone", False, ["driver-upgrade-failed"]),
        ("upgrade-done", KEEPS_DATA, False, []),
    ],
)
def test_the_upgrade_controllers_warnings_are_causes_and_no_progress(state, message, retried, expected):
    capture = load("healthy/operator-25-10-runc-is-default")
    pod = objects(capture, "Pod", "ocr-batch")[0]
    (node,) = objects(capture, "Node", pod["spec"]["nodeName"])
    node["metadata"]["labels"]["nvidia.com/gpu-driver-upgrade-state"] = state
    told = [("Warning", message.format(**pod["metadata"]), "2026-12-06T09:25:00Z")]
    told += [("Normal", "Successfully updated node state label to cordon-required", capture["taken"])] * retried
    about = {"kind": "Node", "name": node["metadata"]["name"]}
    for kind, text, time in told:
        event = {"kind": "Event", "metadata": {"name": kind}, "involvedObject": about, "reason": "GPUDriverUpgrade"}
        capture["objects"].append(event | {"type": kind, "message": text, "lastTimestamp": time})

    assert causes(capture) == expected
    assert advice(capture).get("drain-node") != "recommended"


def test_a_warning_does_not_hide_an_outage_above_it():
    capture = load("healthy/static-containerd-all-busy")
    node = stall(capture, "plugin", "", "unable to load config: unable to parse config file")["spec"]["nodeName"]
    del capture["hosts"][node]["files"]["/usr/bin/nvidia-container-runtime"]

    assert causes(capture) == ["plugin-config-invalid", "runtime-binary-missing"]


def test_a_node_whose_nvml_fails_without_a_reason_is_not_healthy():
    capture = load("healthy/static-containerd-all-busy")
    capture["hosts"]["ml-syd-20"] |= {"nvml": {"error": "ERROR_UNKNOWN"}, "probes": {}}

    assessment = diagnose(capture)

    assert (assessment.diagnosis.nodes["ml-syd-20"], assessment.is_conclusive()) == ("unknown", False)
    assert "NVML answers ERROR_UNKNOWN" in [gap.why for gap in assessment.diagnosis.not_seen]
