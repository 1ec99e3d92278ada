"""The GPU Operator's loop: node labels, DaemonSets and the ClusterPolicy's status."""

import hashlib
import json
import time

from . import kube, operands
from .output import logrus

POLICIES = "/apis/nvidia.com/v1/clusterpolicies"
HASH = "nvidia.com/last-applied-hash"
NFD_LABEL = "feature.node.kubernetes.io/pci-10de.present"


def label_nodes() -> None:
    """Adds the labels that are missing. A deploy label that has any value is left alone."""
    for node in kube.items("/api/v1/nodes", labelSelector=f"{NFD_LABEL}=true"):
        metadata = node["metadata"]
        expected = ("nvidia.com/gpu.present", *operands.DEPLOY_LABELS.values())
        if missing := {name: "true" for name in expected if name not in metadata["labels"]}:
            patch = {"metadata": {"labels": missing, "resourceVersion": metadata["resourceVersion"]}}
            kube.request("PATCH", f"/api/v1/nodes/{metadata['name']}", patch)


def sync_daemon_sets(policy: dict) -> bool:
    """Whether all are ready. It compares hashes, so a hand edit lasts until the policy next changes."""
    path = f"/apis/apps/v1/namespaces/{kube.own_namespace()}/daemonsets"
    live = {item["metadata"]["name"]: item for item in kube.items(path)}
    wanted = operands.wanted(policy["spec"])
    owner = {"apiVersion": "nvidia.com/v1", "kind": "ClusterPolicy", "controller": True}
    owner |= {key: policy["metadata"][key] for key in ("name", "uid")}
    for name in (live.keys() & operands.DEPLOY_LABELS.keys()) - wanted.keys():
        kube.request("DELETE", f"{path}/{name}")
    ready = True
    for name, desired in wanted.items():
        digest = hashlib.sha256(json.dumps(desired).encode()).hexdigest()[:16]
        desired["metadata"] |= {"annotations": {HASH: digest}, "ownerReferences": [owner]}
        if name not in live:
            kube.request("POST", path, desired)
        elif live[name]["metadata"].get("annotations", {}).get(HASH) != digest:
            kube.request("PUT", f"{path}/{name}", desired)
        elif not live[name]["status"].get("numberUnavailable"):
            continue
        ready = False
    return ready


def reconcile(policy: dict) -> None:
    label_nodes()
    status = {"namespace": kube.own_namespace(), "state": "ready" if sync_daemon_sets(policy) else "notReady"}
    if policy.get("status") != status:
        kube.request("PATCH", f"{POLICIES}/{policy['metadata']['name']}/status", {"status": status})


def main(argv: list[str]) -> None:
    while True:
        try:
            for policy in kube.items(POLICIES):
                reconcile(policy)
        except kube.ApiError as error:
            logrus("error", f"Reconciler error: {error}")
        time.sleep(0.5)
