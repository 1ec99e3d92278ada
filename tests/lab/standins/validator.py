"""The operator's validator. COMPONENT picks the stage, and a stage that passes leaves its status file."""

import os
import shutil
import subprocess
import time

from . import kube
from .objects import GPU
from .operands import DRIVER
from .output import logrus, say
from .paths import CONTAINER_DRIVER_ROOT, VALIDATIONS
from .releases import image_version

WORKLOAD = "nvidia-device-plugin-validator"
# The real one retries every 5 s, and says so. Tests should not wait that long.
RETRY_SECONDS = 0.5
RETRIES = 120


class ValidationError(Exception):
    pass


def smi_works(program: str) -> bool:
    return bool(shutil.which(program)) and subprocess.run([program]).returncode == 0


def host_driver_works() -> bool:
    # Before 1.11, the validator does not look for a host driver where a driver container is meant to run.
    if image_version() < (1, 11) and kube.pods_on_own_node(f"app={DRIVER}"):
        return False
    return smi_works("/host/usr/bin/nvidia-smi")


def container_driver_works() -> bool:
    marker = VALIDATIONS / ".driver-ctr-ready"
    if image_version() >= (22, 9) and not marker.exists():
        say(f"running command bash with args [-c stat {marker}]")
        say(f"stat: cannot statx '{marker}': No such file or directory")
        return False
    say(f"running command chroot with args [{CONTAINER_DRIVER_ROOT} nvidia-smi]")
    return smi_works(f"{CONTAINER_DRIVER_ROOT}/usr/bin/nvidia-smi")


def validate_driver() -> str:
    (VALIDATIONS / "host-driver-ready").unlink(missing_ok=True)
    while not host_driver_works():
        if container_driver_works():
            return "driver-ready"
        say("command failed, retrying after 5 seconds")
        time.sleep(RETRY_SECONDS)
    logrus("info", "Detected pre-installed driver on the host")
    return "host-driver-ready"


def validate_injection(component: str) -> str:
    if not smi_works("nvidia-smi"):
        raise ValidationError('exec: \\"nvidia-smi\\": executable file not found in $PATH')
    return f"{component}-ready"


def wait_for_capacity() -> None:
    for attempt in range(1, RETRIES):
        if int(kube.request("GET", kube.own_node_path())["status"]["capacity"].get(GPU, 0)):
            return
        logrus("info", f"GPU resources are not yet discovered by the node, retry: {attempt}")
        time.sleep(RETRY_SECONDS)
    raise ValidationError("GPU resources are not discovered by the node")


def start_workload() -> dict:
    for old in kube.pods_on_own_node(f"app={WORKLOAD}"):
        kube.request("DELETE", f"{kube.pod_path(old)}?gracePeriodSeconds=0")
    image = os.environ["VALIDATOR_IMAGE"]
    check = {"name": "plugin-validation", "command": ["nvidia-smi"], "resources": {"limits": {GPU: 1}}}
    done = {"name": WORKLOAD, "command": ["echo", "device-plugin workload validation is successful"]}
    pod = {
        "metadata": {"generateName": f"{WORKLOAD}-", "labels": {"app": WORKLOAD}},
        "spec": {
            "nodeName": os.environ["NODE_NAME"],
            "restartPolicy": "OnFailure",
            "runtimeClassName": "nvidia",
            "initContainers": [check | {"image": image}],
            "containers": [done | {"image": image}],
        },
    }
    return kube.request("POST", f"/api/v1/namespaces/{kube.own_namespace()}/pods", pod)


def run_workload() -> None:
    pod = start_workload()
    for _ in range(RETRIES):
        phase = kube.request("GET", kube.pod_path(pod))["status"]["phase"]
        if phase == "Succeeded":
            return
        logrus("info", f"pod {pod['metadata']['name']} is curently in {phase} phase")
        time.sleep(RETRY_SECONDS)
        if phase == "Failed":
            # The kubelet refused it: capacity outlives a plugin, and the next has not registered yet.
            pod = start_workload()
    raise ValidationError(f"gave up waiting for pod {pod['metadata']['name']} to be available")


def validate_plugin() -> str:
    wait_for_capacity()
    if os.environ.get("WITH_WORKLOAD") == "true":
        run_workload()
    return "plugin-ready"


def main(argv: list[str]) -> int:
    component = os.environ["COMPONENT"]
    stages = {"driver": validate_driver, "plugin": validate_plugin}
    (VALIDATIONS / f"{component}-ready").unlink(missing_ok=True)
    try:
        status_file = stages[component]() if component in stages else validate_injection(component)
    except (ValidationError, kube.ApiError) as error:
        logrus("info", f"Error: error validating {component} installation: {error}")
        return 1
    (VALIDATIONS / status_file).touch()
    return 0
