"""Builders of Kubernetes objects, for the operator and the scenarios."""

GPU = "nvidia.com/gpu"


def env_list(env: dict[str, str]) -> list[dict]:
    return [{"name": name, "value": value} for name, value in env.items()]


def host_mounts(paths: dict[str, tuple[str, str]]) -> tuple[list[dict], list[dict]]:
    """The volumeMounts and volumes for `{name: (host path, container path)}`."""
    mounts = [{"name": name, "mountPath": inside} for name, (_, inside) in paths.items()]
    volumes = [{"name": name, "hostPath": {"path": outside}} for name, (outside, _) in paths.items()]
    return mounts, volumes


def daemon_set(metadata: dict, selector: dict, pod: dict, strategy: str = "RollingUpdate") -> dict:
    defaults = {
        "priorityClassName": "system-node-critical",
        "tolerations": [{"key": GPU, "operator": "Exists", "effect": "NoSchedule"}],
        "terminationGracePeriodSeconds": 5,
    }
    return {
        "apiVersion": "apps/v1",
        "kind": "DaemonSet",
        "metadata": metadata,
        "spec": {
            "selector": {"matchLabels": selector},
            "updateStrategy": {"type": strategy},
            "template": {"metadata": {"labels": selector}, "spec": defaults | pod},
        },
    }
