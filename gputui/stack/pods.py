"""What a pod asks for, and whether it is failing now."""

import re
from collections import Counter
from datetime import datetime, timedelta
from functools import lru_cache

from gputui.evidence.objects import Container, ContainerStatus, Pod, Quantities

# Marks gputui's own way into a node, which is no part of what runs there.
HELPER_LABEL = "gputui/helper"
_ORDINARY_WAITS = ("", "PodInitializing", "ContainerCreating")
_QUANTITY = re.compile(r"(\d{1,20}(?:\.\d{1,9})?)([kKMGT]?)(i?)")
_NOT_GPUS = tuple(f"nvidia.com/{kind}" for kind in ("hostdev", "mlnx", "sriov", "rdma", "roce"))
_SETTLING_TIME = timedelta(minutes=2)


def quantity(value: str | float) -> int:
    """The API prints 1000 as `1k`."""
    if isinstance(value, str) and value.isdecimal():
        return int(value)
    match = _QUANTITY.fullmatch(str(value))
    return int(float(match[1]) * (1024 if match[3] else 1000) ** " KMGT".index(match[2].upper() or " ")) if match else 0


@lru_cache(1024)
def _is_gpu(resource: str) -> bool:
    """Whole GPUs, shared replicas and MIG instances, but not NVIDIA's network cards."""
    return resource.startswith("nvidia.com/") and not resource.startswith(_NOT_GPUS)


def gpu_amounts(quantities: Quantities) -> dict[str, int]:
    return {name: quantity(amount) for name, amount in quantities.items() if _is_gpu(name)}


def _asked(container: Container) -> dict[str, int]:
    return gpu_amounts(container.resources.limits or container.resources.requests)


def gpu_requests(pod: Pod) -> Counter[str]:
    """As the scheduler counts: init containers run one at a time, sidecars all along."""
    running: Counter[str] = Counter()
    starting: Counter[str] = Counter()
    for each in pod.spec.containers:
        running.update(_asked(each))
    for each in pod.spec.init_containers:
        if each.restart_policy == "Always":
            running.update(_asked(each))
        else:
            starting |= Counter(_asked(each))
    return running | starting


def asks_for_gpus(pod: Pod) -> bool:
    for each in pod.spec.containers + pod.spec.init_containers:
        for name, amount in (each.resources.limits or each.resources.requests).items():
            if _is_gpu(name) and quantity(amount):
                return True
    return False


def uses_gpus(pod: Pod) -> bool:
    """Asks for GPUs, or takes them past the scheduler through CDI or the environment."""
    if asks_for_gpus(pod):
        return True
    for each in pod.spec.containers + pod.spec.init_containers:
        if each.variable("NVIDIA_VISIBLE_DEVICES") not in (None, "", "none", "void"):
            return True
    for name, value in pod.metadata.annotations.items():
        if "nvidia.com/" in value and name.startswith("cdi.k8s.io/"):
            return True
    return False


def is_mirror(pod: Pod) -> bool:
    return "kubernetes.io/config.mirror" in pod.metadata.annotations


def is_evictable(pod: Pod) -> bool:
    """A drain leaves out mirror and DaemonSet pods, which would only come back."""
    by_daemonset = pod.controller is not None and pod.controller.kind == "DaemonSet"
    return not (is_mirror(pod) or by_daemonset or pod.finished)


def empty_dirs(pod: Pod) -> tuple[str, ...]:
    return tuple(volume.name for volume in pod.spec.volumes if volume.empty_dir is not None)


def failure(status: ContainerStatus, now: datetime) -> str | None:
    """Why the container is failing now. A crash that it has recovered from is history."""
    state, last = status.state, status.last_state.terminated
    if state.waiting and state.waiting.reason not in _ORDINARY_WAITS:
        crashed = state.waiting.reason == "CrashLoopBackOff"
        detail = (last.message or f"exit status {last.exit_code}") if crashed and last else state.waiting.message
        return f"{state.waiting.reason}: {detail}".rstrip(": ")
    # After a reboot, every container has ended with the reason Unknown.
    if state.terminated and state.terminated.exit_code and state.terminated.reason != "Unknown":
        ended = state.terminated
        return f"{ended.reason}: {ended.message or f'exit status {ended.exit_code}'}"
    if state.running and last and last.exit_code and last.reason != "Unknown" and status.restart_count > 1:
        started = state.running.started_at
        between_crashes = started and now - started < _SETTLING_TIME and status.restart_count > 3
        if between_crashes or not status.ready:
            return f"restarted {status.restart_count} times, last with exit status {last.exit_code}"
    return None


def last_progress(pod: Pod) -> datetime | None:
    times = [pod.metadata.creation_timestamp]
    for status in pod.statuses:
        times.append(status.state.running.started_at if status.state.running else None)
        times.append(status.state.terminated.finished_at if status.state.terminated else None)
    return max(filter(None, times), default=None)


def short_status(pod: Pod) -> str:
    """The STATUS column of `kubectl get pods`."""
    if pod.metadata.deletion_timestamp:
        return "Terminating"
    if pod.finished:
        return pod.status.reason or ("Completed" if pod.status.phase == "Succeeded" else "Error")
    for index, status in enumerate(pod.status.init_container_statuses):
        phase = status.state.waiting or status.state.terminated
        if not status.ready and not (status.state.terminated and status.state.terminated.exit_code == 0):
            failing = phase and phase.reason not in _ORDINARY_WAITS
            return f"Init:{phase.reason if phase and failing else f'{index}/{len(pod.spec.init_containers)}'}"
    for status in pod.status.container_statuses:
        if phase := status.state.waiting or status.state.terminated:
            return phase.reason
    return pod.status.phase
