"""The objects that scenarios install, named and labelled as NVIDIA's are."""

import json

from .boot.images import BUSYBOX_IMAGE, CUDA_IMAGE
from .standins.objects import GPU, daemon_set, env_list, host_mounts
from .standins.operands import PLUGIN_SOCKETS
from .standins.releases import OPERATOR_RELEASES

UNPRIVILEGED = {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}}
OPERATOR_NAMESPACE = "gpu-operator"

RUNTIME_CLASS = {
    "apiVersion": "node.k8s.io/v1",
    "kind": "RuntimeClass",
    "metadata": {"name": "nvidia"},
    "handler": "nvidia",
}

CLUSTER_POLICY_CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: clusterpolicies.nvidia.com}
spec:
  group: nvidia.com
  scope: Cluster
  names: {kind: ClusterPolicy, plural: clusterpolicies, singular: clusterpolicy}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
"""


def namespace(name: str) -> dict:
    return {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}}


def service_account(namespace: str, name: str) -> dict:
    return {"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"namespace": namespace, "name": name}}


def plugin_pod(version: str, env: dict[str, str], paths: dict[str, tuple[str, str]]) -> dict:
    mounts, volumes = host_mounts(paths)
    container = {
        "name": "nvidia-device-plugin-ctr",
        "image": f"nvcr.io/nvidia/k8s-device-plugin:v{version}",
        "env": env_list(env),
        "securityContext": UNPRIVILEGED,
        "volumeMounts": mounts,
    }
    return {"containers": [container], "volumes": volumes}


def static_plugin(version: str) -> dict:
    # The manifest stopped setting this in 0.18.0.
    env = {"FAIL_ON_INIT_ERROR": "false"} if version < "0.18" else {}
    metadata = {"namespace": "kube-system", "name": "nvidia-device-plugin-daemonset"}
    return daemon_set(metadata, {"name": "nvidia-device-plugin-ds"}, plugin_pod(version, env, PLUGIN_SOCKETS))


def helm_plugin(version: str) -> dict:
    """The chart with `nvidiaDriverRoot=/`, as release `nvdp`."""
    selector = {"app.kubernetes.io/name": "nvidia-device-plugin", "app.kubernetes.io/instance": "nvdp"}
    chart = {"app.kubernetes.io/managed-by": "Helm", "helm.sh/chart": f"nvidia-device-plugin-{version}"}
    metadata = {
        "namespace": "nvidia-device-plugin",
        "name": "nvdp-nvidia-device-plugin",
        "labels": selector | chart,
        "annotations": helm_annotations("nvdp", "nvidia-device-plugin"),
    }
    env = {
        "NVIDIA_VISIBLE_DEVICES": "all",
        "NVIDIA_DRIVER_CAPABILITIES": "compute,utility",
        "NVIDIA_DRIVER_ROOT": "/",
    }
    paths = PLUGIN_SOCKETS | {"driver-root": ("/", "/driver-root")}
    return daemon_set(metadata, selector, plugin_pod(version, env, paths))


def helm_annotations(release: str, namespace: str) -> dict:
    return {"meta.helm.sh/release-name": release, "meta.helm.sh/release-namespace": namespace}


def gpu_container(name: str) -> dict:
    return {"name": name, "image": CUDA_IMAGE, "resources": {"limits": {GPU: 1}}}


def gpu_check_pod(name: str, runtime_class: str | None) -> dict:
    container = gpu_container("check") | {"command": ["nvidia-smi", "-L"]}
    spec = {"restartPolicy": "Never", "runtimeClassName": runtime_class, "containers": [container]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": name}, "spec": spec}


def deployment(namespace: str, container: dict, empty_dir: bool = False, **pod: object) -> dict:
    labels = {"app": container["name"]}
    if empty_dir:
        container = container | {"volumeMounts": [{"name": "scratch", "mountPath": "/scratch"}]}
        pod["volumes"] = [{"name": "scratch", "emptyDir": {}}]
    pod |= {"containers": [container], "terminationGracePeriodSeconds": 5}
    return {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"namespace": namespace, "name": container["name"], "labels": labels},
        "spec": {
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": pod},
        },
    }


def gpu_workload(empty_dir: bool = False) -> dict:
    return deployment("default", gpu_container("trainer"), empty_dir)


def metrics_server() -> dict:
    return deployment("kube-system", {"name": "metrics-server", "image": BUSYBOX_IMAGE}, empty_dir=True)


def workload_budget() -> dict:
    return {
        "apiVersion": "policy/v1",
        "kind": "PodDisruptionBudget",
        "metadata": {"namespace": "default", "name": "trainer"},
        "spec": {"minAvailable": 1, "selector": {"matchLabels": {"app": "trainer"}}},
    }


def operator(version: str) -> list[dict]:
    account = {"kind": "ServiceAccount", "namespace": OPERATOR_NAMESPACE, "name": "gpu-operator"}
    binding = {
        "apiVersion": "rbac.authorization.k8s.io/v1",
        "kind": "ClusterRoleBinding",
        "metadata": {"name": "gpu-operator"},
        "roleRef": {"apiGroup": "rbac.authorization.k8s.io", "kind": "ClusterRole", "name": "cluster-admin"},
        "subjects": [account],
    }
    container = {"name": "gpu-operator", "image": f"nvcr.io/nvidia/gpu-operator:{version}"}
    return [
        namespace(OPERATOR_NAMESPACE),
        service_account(OPERATOR_NAMESPACE, "gpu-operator"),
        binding,
        deployment(OPERATOR_NAMESPACE, container, serviceAccountName="gpu-operator"),
    ]


def operator_chart(version: str) -> dict[str, str]:
    """The files of a chart that installs the stand-in operator, and heeds `driver.enabled`."""
    policy = json.dumps(cluster_policy(version, "570.133.20", driver_enabled="ENABLED", with_workload=False))
    objects = [json.dumps(each) for each in (*operator(version)[1:], RUNTIME_CLASS)]
    objects.append(policy.replace('"ENABLED"', "{{ .Values.driver.enabled }} "))
    return {
        "Chart.yaml": "apiVersion: v2\nname: gpu-operator\nversion: 1.0.0\n",
        "values.yaml": "driver: {enabled: true}\n",
        "crds/policy.yaml": CLUSTER_POLICY_CRD,
        "templates/all.yaml": "\n---\n".join(objects),
    }


def cluster_policy(version: str, driver_version: str, driver_enabled: bool, with_workload: bool) -> dict:
    release = OPERATOR_RELEASES[version]
    evicts_gpu_pods = not version.startswith("v1.")
    manager_env = {"ENABLE_GPU_POD_EVICTION": "true"} if evicts_gpu_pods else {}
    manager_env |= {
        "ENABLE_AUTO_DRAIN": "false" if evicts_gpu_pods else "true",
        "DRAIN_USE_FORCE": "false",
        "DRAIN_TIMEOUT_SECONDS": "0s",
        "DRAIN_DELETE_EMPTYDIR_DATA": "false",
    }

    def image(name: str, tag: str, repository: str = "nvcr.io/nvidia") -> dict:
        return {"repository": repository, "image": name, "version": tag}

    cloud_native = "nvcr.io/nvidia/cloud-native"
    manager = image("k8s-driver-manager", release.manager, cloud_native) | {"env": env_list(manager_env)}
    driver = image("driver", driver_version) | {"enabled": driver_enabled, "manager": manager}
    if evicts_gpu_pods:
        driver["upgradePolicy"] = {"autoUpgrade": False}
    plugin_validation = {"plugin": {"env": env_list({"WITH_WORKLOAD": str(with_workload).lower()})}}
    return {
        "apiVersion": "nvidia.com/v1",
        "kind": "ClusterPolicy",
        "metadata": {
            "name": "cluster-policy",
            "labels": {"app.kubernetes.io/managed-by": "Helm", "app.kubernetes.io/version": version},
            "annotations": helm_annotations("gpu-operator", OPERATOR_NAMESPACE),
        },
        "spec": {
            "operator": {"runtimeClass": "nvidia"},
            "mig": {"strategy": "single"},
            "driver": driver,
            "devicePlugin": image("k8s-device-plugin", release.plugin) | {"enabled": True},
            "validator": image("gpu-operator-validator", version, cloud_native) | plugin_validation,
            **{name: {"enabled": False} for name in ("toolkit", "gfd", "migManager", "dcgmExporter")},
        },
    }
