"""Recognises the stack's pods by what they run, whatever their name, namespace or installer."""

from enum import Enum
from functools import lru_cache

from gputui.evidence.objects import Container, Metadata, Pod, PodSpec
from gputui.stack.versions import split_image


class Role(Enum):
    DRIVER = "driver"
    TOOLKIT = "toolkit"
    PLUGIN = "plugin"
    VALIDATOR = "validator"
    VALIDATION_JOB = "validation job"
    MIG_MANAGER = "MIG manager"
    MPS_DAEMON = "MPS daemon"
    FEATURE_DISCOVERY = "feature discovery"
    EXPORTER = "exporter"
    DRA_DRIVER = "DRA driver"

    # Enum's own is written in Python, and a large fleet asks for it 100,000 times.
    __hash__ = object.__hash__


ROLES = tuple(Role)
# Names of main containers. Pod labels will not do: the Helm chart gives three DaemonSets the same ones.
_CONTAINERS = {
    "nvidia-driver-ctr": Role.DRIVER,
    "nvidia-container-toolkit-ctr": Role.TOOLKIT,
    "nvidia-device-plugin": Role.PLUGIN,
    "nvidia-device-plugin-ctr": Role.PLUGIN,
    "nvidia-gpu-device-plugin": Role.PLUGIN,
    "nvidia-operator-validator": Role.VALIDATOR,
    "nvidia-cuda-validator": Role.VALIDATION_JOB,
    "nvidia-device-plugin-validator": Role.VALIDATION_JOB,
    "nvidia-mig-manager": Role.MIG_MANAGER,
    "mps-control-daemon-ctr": Role.MPS_DAEMON,
    "gpu-feature-discovery": Role.FEATURE_DISCOVERY,
    "gpu-feature-discovery-ctr": Role.FEATURE_DISCOVERY,
    "nvidia-dcgm-exporter": Role.EXPORTER,
}
_IMAGES = {
    "k8s-dra-driver-gpu": Role.DRA_DRIVER,
    "dra-driver-nvidia-gpu": Role.DRA_DRIVER,
    "dcgm-exporter": Role.EXPORTER,
}
_PLUGIN_IMAGE_TOOLS = ("config-manager", "gpu-feature-discovery", "mps-control-daemon", "nvidia-smi")


@lru_cache(4096)
def _role_of_container(name: str, image: str, command: tuple[str, ...]) -> Role | None:
    if name in _CONTAINERS:
        return _CONTAINERS[name]
    repository = split_image(image)[0]
    program = repository.rpartition("/")[2]
    if program in _IMAGES:
        return _IMAGES[program]
    # AMD's plugin image is called k8s-device-plugin too.
    renamed = program == "k8s-device-plugin" and "nvidia" in repository + name
    runs = " ".join((name, *command))
    if (renamed or program == "nvidia-device-plugin") and not any(t in runs for t in _PLUGIN_IMAGE_TOOLS):
        return Role.PLUGIN
    return None


def role_of(metadata: Metadata, spec: PodSpec) -> Role | None:
    if metadata.labels.get("app.kubernetes.io/component") == "nvidia-driver":
        return Role.DRIVER
    for each in spec.containers:
        if role := _role_of_container(each.name, each.image, each.command):
            return role
    return None


def is_operator(pod: Pod) -> bool:
    """The controller itself, which serves no single node and so has no role."""
    return any(each.name == "gpu-operator" for each in pod.spec.containers)


def main_container(spec: PodSpec) -> Container:
    """The container that does the work; a sidecar may be listed before it."""
    ours = (each for each in spec.containers if _role_of_container(each.name, each.image, each.command))
    return next(ours, spec.containers[0])


def telling_container(pod: Pod) -> str:
    """The first that is not ready, or else the main one."""
    return next((status.name for status in pod.statuses if not status.ready), main_container(pod.spec).name)
