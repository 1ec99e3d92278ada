"""The folder that the GPU Operator's must-gather.sh writes."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from datetime import datetime
from typing import IO, Any

from gputui.errors import GputuiError
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Pod
from gputui.evidence.snapshot import Clue, Evidence, Gap, LogKey
from gputui.sources.recorded import descriptions, documents
from gputui.sources.recorded.loose_text import Occurring, read_text
from gputui.sources.recorded.streams import as_text, read_whole, unpacked
from gputui.stack.roles import telling_container

_OBJECTS = ("cluster_policy.yaml", "nvidiadrivers.yaml", "gpu_operand_pods.yaml", "gpu_operand_ds.yaml")
_LOG = re.compile(r"gpu_operand_pod_(.+?)(\.previous)?\.log")
_BUG_REPORT = re.compile(r"nvidia-bug-report_(.+)\.log(?:\.gz)?")
_LINE = re.compile(r"(?:\[pod/[^/\]]+/([^\]]+)\] )?(?:\d{4}-\d\d-\d\dT[\d:.]+Z )?")
_KEPT_LINES = 2000


def _by_container(stream: IO[str]) -> dict[str, str]:
    lines: dict[str, deque[str]] = defaultdict(lambda: deque(maxlen=_KEPT_LINES))
    while line := stream.readline(8192):
        prefix = _LINE.match(line)
        assert prefix
        lines[prefix[1] or ""].append(line[prefix.end() :])
    return {container: "".join(kept) for container, kept in lines.items()}


def from_must_gather(
    files: Iterable[tuple[str, IO[bytes]]], name: str, occurring: Occurring, now: datetime
) -> Evidence:
    items: list[dict[str, Any]] = []
    described: list[tuple[str, str]] = []
    pod_logs: dict[tuple[str, bool], dict[str, str]] = {}
    loose: dict[str, Clue] = {}
    hosts: dict[str, HostEvidence] = {}
    listed = set()
    for file, content in files:
        if file in _OBJECTS:
            items += documents.items_of(documents.parse(read_whole(as_text(content), file), file))
            listed |= {"gpu_operand_pods.yaml": {"Pod"}, "gpu_operand_ds.yaml": {"DaemonSet"}}.get(file, set())
        elif file == "gpu_nodes.descr":
            items += descriptions.nodes(read_whole(as_text(content), file))
        elif file.startswith("gpu_operand_") and file.endswith(".descr"):
            described.append(("DaemonSet" if "_ds_" in file else "Pod", read_whole(as_text(content), file)))
        elif log := _LOG.fullmatch(file):
            pod_logs[log[1], bool(log[2])] = _by_container(as_text(content))
        elif report := _BUG_REPORT.fullmatch(file):
            _, loose[report[1]], host = read_text(as_text(unpacked(content)), file, occurring)
            hosts |= {report[1]: host} if host else {}
    if not items:
        raise GputuiError(f"{name} is not a must-gather of the GPU Operator: it has no {' or '.join(_OBJECTS)}")

    taken = documents.time_of(documents.typed(items, name), now)
    namespace = next(filter(None, (item.get("metadata", {}).get("namespace") for item in items)), "")
    items += [event for kind, text in described for event in descriptions.events(text, kind, namespace, taken)]
    objects = documents.typed(items, name)
    # Older must-gathers do not say which container a line is from.
    logs = {
        LogKey.of(pod, container or telling_container(pod), previous): text
        for pod in objects.get("Pod", ())
        if isinstance(pod, Pod) and pod.spec.containers
        for previous in (False, True)
        for container, text in pod_logs.get((pod.name, previous), {}).items()
    }
    gap = Gap("workloads, and the hosts' files", "a must-gather has neither", "Run `gputui capture` on the node.")
    listed |= objects.keys() & {"Node", "ClusterPolicy"}
    return Evidence(taken, name, objects, frozenset(listed), logs, hosts, (gap,), loose=loose)
