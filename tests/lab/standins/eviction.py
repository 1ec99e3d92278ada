"""The driver manager's two ways to clear a node: only its GPU pods, or a full drain."""

import os
import time

from . import kube
from .objects import GPU
from .output import logrus, say


def enabled(variable: str, default: str = "false") -> bool:
    return os.environ.get(variable, default) == "true"


def name_of(pod: dict) -> str:
    return f"{pod['metadata']['namespace']}/{pod['metadata']['name']}"


def evictable_pods() -> list[dict]:
    return [
        pod
        for pod in kube.pods_on_own_node()
        if pod["status"]["phase"] in ("Running", "Pending")
        and not any(owner["kind"] == "DaemonSet" for owner in pod["metadata"].get("ownerReferences", []))
    ]


def refusal(pods: list[dict]) -> str | None:
    with_data = [pod for pod in pods if any("emptyDir" in volume for volume in pod["spec"].get("volumes", []))]
    if with_data and not enabled("DRAIN_DELETE_EMPTYDIR_DATA"):
        names = ", ".join(map(name_of, with_data))
        return f"cannot delete Pods with local storage (use --delete-emptydir-data to override): {names}"
    bare = [pod for pod in pods if not pod["metadata"].get("ownerReferences")]
    if bare and not enabled("DRAIN_USE_FORCE"):
        names = ", ".join(map(name_of, bare))
        return f"cannot delete Pods declare no controller (use --force to override): {names}"
    return None


def evict(pods: list[dict]) -> None:
    """Returns when they are gone. As with the default timeout of 0s, a budget can hold it forever."""
    for pod in pods:
        namespace, name = name_of(pod).split("/")
        while True:
            say(f"evicting pod {namespace}/{name}")
            body = {"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": name}}
            try:
                kube.request("POST", f"{kube.pod_path(pod)}/eviction", body)
                break
            except kube.ApiError as error:
                if error.status == 404:
                    break
                say(f'error when evicting pods/"{name}" -n "{namespace}" (will retry after 5s): {error}')
                time.sleep(5)
    uids = {pod["metadata"]["uid"] for pod in pods}
    while any(pod["metadata"]["uid"] in uids for pod in kube.pods_on_own_node()):
        time.sleep(0.3)


def evict_gpu_pods() -> bool:
    logrus("info", "Identifying GPU pods to delete")
    pods = [
        pod
        for pod in evictable_pods()
        if any(GPU in container["resources"].get("limits", {}) for container in pod["spec"]["containers"])
    ]
    if reason := refusal(pods):
        logrus("error", "Cannot delete all GPU pods")
        logrus("error", f"error reported by drain helper: {reason}")
        logrus("fatal", "Failed to delete all GPU pods")
        return False
    for pod in pods:
        logrus("info", f"GPU pod - {name_of(pod)}")
    logrus("info", "Deleting GPU pods..." if pods else "No GPU pods to delete. Exiting.")
    evict(pods)
    return True


def drain(node: str) -> bool:
    pods = evictable_pods()
    if reason := refusal(pods):
        say(f'error: unable to drain node "{node}" due to error:{reason}, continuing command...')
        say(f"There are pending nodes to be drained:\n {node}\n{reason}")
        return False
    evict(pods)
    say(f"node/{node} drained")
    return True
