"""The helper pod. It runs the host's own programs, so any image that the node has will do."""

import re
from collections.abc import Sequence

from gputui.evidence.objects import Pod
from gputui.sources.cluster import OURS, Json
from gputui.stack.pods import HELPER_LABEL
from gputui.stack.roles import role_of

CONTAINER = "helper"
LIFETIME_SECONDS = 3600
_UNUSED_SECONDS = 30
_PAUSE_IMAGE = "registry.k8s.io/pause:3.10"
_KNOWN_PAUSE = re.compile(r"(registry\.k8s\.io/|k8s\.gcr\.io/|docker\.io/rancher/mirrored-)pause:[\d.]+")
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
# Each shell holds a shared lock on the container's root, and the pod ends once none has for a while.
_WAIT = f"""unused=0
while [ $unused -lt {_UNUSED_SECONDS} ]; do sleep 1; flock -n / true && unused=$((unused + 1)) || unused=0; done"""
_ENTER = 'exec 8</ && flock -s 8 && exec nsenter -t 1 -m -u -i -n -- env -i PATH="$PATH" HOME=/root "$@"'
ENTER_HOST = ("/bin/sh", "-c", _ENTER, "sh")


def image_on_node(node: Json, pods: Sequence[Pod]) -> str:
    """Never a workload's: its /etc/ld.so.preload would be obeyed by root."""
    names = (name for image in node.get("status", {}).get("images", []) for name in image.get("names") or ())
    trusted = (
        container.image
        for pod in pods
        if pod.metadata.namespace == "kube-system"
        or (role_of(pod.metadata, pod.spec) and any(volume.host_path for volume in pod.spec.volumes))
        for container in pod.spec.containers
        if any(status.name == container.name and (status.ready or status.restart_count) for status in pod.statuses)
    )
    return next(filter(_KNOWN_PAUSE.fullmatch, names), None) or next(trusted, _PAUSE_IMAGE)


def pod_template(node: Json, image: str, runtime_class: str, who: str) -> Json:
    info = node.get("status", {}).get("nodeInfo", {})
    # Debian's family has a /lib64 on x86 only.
    no_lib64 = info.get("architecture") != "amd64" and re.search("Ubuntu|Debian", info.get("osImage", ""))
    folders = ["usr", "bin", "sbin", "lib", *([] if no_lib64 else ["lib64"])]
    # `void` keeps NVIDIA's runtime from touching the container, so a broken driver or CDI spec does not matter.
    variables = {"PATH": _PATH, "NVIDIA_VISIBLE_DEVICES": "void", "LD_LIBRARY_PATH": "", "LD_PRELOAD": ""}
    container = {
        "name": CONTAINER,
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["/bin/sh", "-c", _WAIT.replace("$", "$$")],
        "workingDir": "/",
        "env": [{"name": name, "value": value} for name, value in variables.items()],
        "securityContext": {"privileged": True, "runAsUser": 0, "runAsGroup": 0},
        "volumeMounts": [{"name": name, "mountPath": f"/{name}", "readOnly": True} for name in folders],
    }
    spec = {
        # Past the scheduler, and with no need of a network plugin.
        "nodeName": node["metadata"]["name"],
        "tolerations": [{"operator": "Exists"}],
        "hostNetwork": True,
        "hostPID": True,
        "restartPolicy": "Never",
        "terminationGracePeriodSeconds": 1,
        "automountServiceAccountToken": False,
        "enableServiceLinks": False,
        "containers": [container],
        "volumes": [{"name": name, "hostPath": {"path": f"/{name}", "type": "Directory"}} for name in folders],
    }
    metadata = {"labels": OURS | {HELPER_LABEL: "true"}, "annotations": {"gputui/opened-by": who}}
    return {"metadata": metadata, "spec": spec | ({"runtimeClassName": runtime_class} if runtime_class else {})}


def job(template: Json) -> Json:
    """A Job, because the cluster deletes one that has ended, and a bare pod would stay."""
    limits = {"backoffLimit": 0, "ttlSecondsAfterFinished": 0, "activeDeadlineSeconds": LIFETIME_SECONDS}
    return {
        "metadata": {"generateName": "gputui-helper-", **template["metadata"]},
        "spec": limits | {"template": template},
    }
