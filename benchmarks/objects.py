"""The objects of a busy GPU cluster, with the labels, statuses and field managers that real ones carry."""

import random
import uuid
from ipaddress import ip_network

LONG_AGO = "2026-01-01T00:00:00Z"
NODE_ADDRESSES, POD_ADDRESSES = ip_network("10.240.0.0/16"), ip_network("10.248.0.0/14")
OPERATOR = "gpu-operator"
GPU = "nvidia.com/gpu"
PLUGIN, EXPORTER, DRIVER = "nvidia-device-plugin", "nvidia-dcgm-exporter", "nvidia-driver-ctr"
# Each operand's container, DaemonSet, image and init containers.
OPERANDS = (
    (DRIVER, "nvidia-driver-daemonset", "driver:570.133.20-ubuntu22.04", ["k8s-driver-manager"]),
    ("nvidia-container-toolkit-ctr", "nvidia-container-toolkit", "container-toolkit:v1.17.8", ["driver-validation"]),
    (PLUGIN, "nvidia-device-plugin-daemonset", "k8s-device-plugin:v0.17.4", ["toolkit-validation"]),
    ("gpu-feature-discovery", "gpu-feature-discovery", "k8s-device-plugin:v0.17.4", ["toolkit-validation"]),
    (EXPORTER, EXPORTER, "dcgm-exporter:4.2.3-4.1.3-ubuntu22.04", ["toolkit-validation"]),
    (
        "nvidia-operator-validator",
        "nvidia-operator-validator",
        "gpu-operator-validator:v25.3.4",
        [f"{stage}-validation" for stage in ("driver", "toolkit", "cuda", "plugin")],
    ),
)
TRAINERS, OTHERS = range(6, 10), range(10, 20)
PODS_PER_NODE = 20
_AGENTS = ("kube-proxy", "cni-node", "node-exporter")
_POD_CONDITIONS = ("PodReadyToStartContainers", "Initialized", "Ready", "ContainersReady", "PodScheduled")
_MERGE_KEYS = ("mountPath", "name", "type", "uid", "ip")


def node_name(number):
    return f"node-{number:04}"


def _uid(name):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, name))


def _owned(value):
    """The fields as the API server records them for their writer."""
    if isinstance(value, dict):
        return {f"f:{name}": _owned(each) for name, each in value.items()}
    if isinstance(value, list) and value and isinstance(value[0], dict) and "ready" not in value[0]:
        key = next((key for key in _MERGE_KEYS if key in value[0]), None)
        return {f'k:{{"{key}":"{each[key]}"}}': {".": {}} | _owned(each) for each in value} if key else {}
    return {}


def _object(kind, name, namespace="", api="v1", labels=None, owner=None, annotations=None, **parts):
    metadata = {"labels": labels or {}, "annotations": annotations or {}}
    if owner:
        reference = {"apiVersion": "apps/v1", "kind": owner[0], "name": owner[1], "uid": _uid(owner[1])}
        metadata["ownerReferences"] = [reference | {"controller": True, "blockOwnerDeletion": True}]
    wrote = {"operation": "Update", "apiVersion": api, "time": LONG_AGO, "fieldsType": "FieldsV1"}
    written = {"kube-controller-manager": {"metadata": metadata, "spec": parts.get("spec", {})}}
    written |= {"kubelet": {"status": parts["status"]}} if "status" in parts else {}
    metadata = metadata | {"name": name, "namespace": namespace, "uid": _uid(name), "creationTimestamp": LONG_AGO}
    metadata["managedFields"] = [wrote | {"manager": who, "fieldsV1": _owned(what)} for who, what in written.items()]
    return {"apiVersion": api, "kind": kind, "metadata": metadata, **parts}


def node(number, allocatable=8):
    name, chance = node_name(number), random.Random(number)
    labels = {f"feature.node.kubernetes.io/cpu-cpuid.FLAG{index}": "true" for index in range(60)}
    labels |= {f"{GPU}.deploy.{each[1].removeprefix('nvidia-')}": "true" for each in OPERANDS}
    labels |= {
        "kubernetes.io/hostname": name,
        "topology.kubernetes.io/zone": f"zone-{number % 3}",
        "feature.node.kubernetes.io/pci-10de.present": "true",
        f"{GPU}.present": "true",
        f"{GPU}.count": "8",
        f"{GPU}.product": ("NVIDIA-H100-80GB-HBM3", "NVIDIA-A100-SXM4-80GB")[number % 2],
        "nvidia.com/cuda.driver-version.full": "570.133.20",
    }
    amounts = {"cpu": "192", "memory": "2113383424Ki", "ephemeral-storage": "3750157048Ki", "pods": "110"}
    states = {"MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False", "Ready": "True"}
    times = {"lastHeartbeatTime": LONG_AGO, "lastTransitionTime": LONG_AGO}
    status = {
        "capacity": amounts | {GPU: "8"},
        "allocatable": amounts | {GPU: str(allocatable)},
        "conditions": [
            {"type": kind, "status": state, "reason": f"Kubelet{kind}", "message": "kubelet is well", **times}
            for kind, state in states.items()
        ],
        "addresses": [{"type": "InternalIP", "address": str(NODE_ADDRESSES[number + 1])}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 10251}},
        "nodeInfo": {
            "machineID": _uid(f"machine-{name}").replace("-", ""),
            "bootID": _uid(f"boot-{name}"),
            "kernelVersion": "5.15.0-142-generic",
            "osImage": "Ubuntu 22.04.5 LTS",
            "containerRuntimeVersion": "containerd://1.7.27",
            "kubeletVersion": "v1.34.3",
        },
        "images": [
            {"names": [f"registry.example/image-{index}@sha256:{chance.getrandbits(256):064x}"], "sizeBytes": 10**8}
            for index in range(20)
        ],
    }
    return _object("Node", name, labels=labels, spec={"podCIDR": "10.248.0.0/24"}, status=status)


def _container(name, image, settings, gpus=0):
    amounts = {"cpu": "500m", "memory": "1Gi"} | ({GPU: str(gpus)} if gpus else {})
    return {
        "name": name,
        "image": f"registry.example/nvidia/{image}",
        "command": ["/bin/sh", "-c", f"exec {name}"],
        "env": [{"name": f"{name.upper().replace('-', '_')}_{n}", "value": f"value-{n}"} for n in range(settings)],
        "resources": {"limits": amounts, "requests": amounts},
        "volumeMounts": [{"name": f"volume-{n}", "mountPath": f"/mnt/{name}/{n}"} for n in range(settings // 2)],
    }


def _operand_spec(container, image, stages):
    return {
        "initContainers": [_container(stage, "gpu-operator-validator:v25.3.4", 2) for stage in stages],
        "containers": [_container(container, image, 8) | {"securityContext": {"privileged": True}}],
        "volumes": [{"name": f"volume-{n}", "hostPath": {"path": f"/run/nvidia/{n}"}} for n in range(4)],
        "tolerations": [{"key": GPU, "operator": "Exists", "effect": "NoSchedule"}],
        "nodeSelector": {f"{GPU}.present": "true"},
    }


def daemonsets(nodes):
    for container, name, image, stages in OPERANDS:
        template = {"metadata": {"labels": {"app": name}}, "spec": _operand_spec(container, image, stages)}
        spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
        yield _object("DaemonSet", name, OPERATOR, "apps/v1", spec=spec, status={"desiredNumberScheduled": nodes})


def _workload(number, index):
    """Its namespace, owner and spec. Eight nodes share a training job, and ten a web service."""
    if index < len(OPERANDS):
        container, name, image, stages = OPERANDS[index]
        return OPERATOR, ("DaemonSet", name), _operand_spec(container, image, stages)
    volumes = [{"name": f"volume-{n}", "configMap": {"name": f"settings-{n}"}} for n in range(2)]
    if index in TRAINERS:
        name = f"train-{number // 8}-{index}"
        return "ml", ("ReplicaSet", name), {"containers": [_container("main", name, 5, gpus=2)], "volumes": volumes}
    if (agent := index - OTHERS[0]) < len(_AGENTS):
        namespace, owner = "kube-system", ("DaemonSet", _AGENTS[agent])
    else:
        namespace, owner = "default", ("ReplicaSet", f"web-{number // 10}-{index}")
    return namespace, owner, {"containers": [_container(owner[1], owner[1], 4)], "volumes": volumes}


def pod_name(number, index):
    return f"{_workload(number, index)[1][1]}-{number:04}-{index}"


def pod(number, index, trouble=None, restarts=0, generation=""):
    """`trouble` is the state of its main container, if that is not running."""
    namespace, owner, spec = _workload(number, index)
    name = pod_name(number, index) + generation
    chance = random.Random(name)
    token = f"kube-api-access-{chance.getrandbits(20):05x}"
    spec["volumes"].append({"name": token, "projected": {"sources": [{"serviceAccountToken": {"path": "token"}}]}})
    for each in (*spec.get("initContainers", ()), *spec["containers"]):
        each["volumeMounts"].append({"name": token, "mountPath": "/var/run/secrets/kubernetes.io/serviceaccount"})
    spec["nodeName"] = node_name(number)
    spec["tolerations"] = spec.get("tolerations", []) + [
        {"key": f"node.kubernetes.io/{state}", "operator": "Exists", "effect": "NoExecute"}
        for state in ("not-ready", "unreachable")
    ]
    if owner[0] == "DaemonSet":
        term = {"matchFields": [{"key": "metadata.name", "operator": "In", "values": [node_name(number)]}]}
        required = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [term]}}
        spec["affinity"] = {"nodeAffinity": required}

    def status_of(container, state, ready=True):
        digest = f"{container['image']}@sha256:{random.Random(container['image']).getrandbits(256):064x}"
        ids = {"image": container["image"], "imageID": digest, "containerID": f"cri://{chance.getrandbits(256):064x}"}
        return {"name": container["name"], "ready": ready, "restartCount": restarts, "state": state, **ids}

    done = {"terminated": {"exitCode": 0, "reason": "Completed", "startedAt": LONG_AGO, "finishedAt": LONG_AGO}}
    main = status_of(spec["containers"][0], trouble or {"running": {"startedAt": LONG_AGO}}, not trouble)
    status = {
        "phase": "Running",
        "conditions": [
            {"type": kind, "status": str(not (trouble and kind.endswith("Ready"))), "lastTransitionTime": LONG_AGO}
            for kind in _POD_CONDITIONS
        ],
        "hostIP": str(NODE_ADDRESSES[number + 1]),
        "podIPs": [{"ip": str(POD_ADDRESSES[number * PODS_PER_NODE + index % PODS_PER_NODE + 1])}],
        "startTime": LONG_AGO,
        "initContainerStatuses": [status_of(each, done) for each in spec.get("initContainers", ())],
        "containerStatuses": [main],
    }
    labels = {"app": owner[1], "app.kubernetes.io/version": "1.0", "pod-template-hash": _uid(owner[1])[:8]}
    annotations = {"cni.example/container-id": f"{chance.getrandbits(256):064x}"}
    return _object("Pod", name, namespace, "v1", labels, owner, annotations, spec=spec, status=status)


def waiting_pod(number):
    """Of a job that finds no free GPUs."""
    made = pod(number * 8, TRAINERS[0], generation="-waiting")
    del made["spec"]["nodeName"]
    made["spec"]["containers"][0]["resources"] = {"limits": {GPU: str(2 ** (number % 4))}}
    reason = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable", "message": f"Insufficient {GPU}"}
    return made | {"status": {"phase": "Pending", "conditions": [reason]}}


def event(about, now):
    metadata = about["metadata"]
    involved = {"kind": "Pod"} | {key: metadata[key] for key in ("name", "namespace", "uid")}
    said = {"type": "Normal", "reason": "Started", "message": "Started container", "lastTimestamp": now}
    return _object("Event", f"{metadata['name']}.1", metadata["namespace"], involvedObject=involved, **said)
