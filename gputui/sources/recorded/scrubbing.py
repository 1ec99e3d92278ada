"""Takes the secrets out of evidence."""

from collections.abc import Callable
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from gputui.evidence.host import HostEvidence, Probe
from gputui.evidence.objects import (
    ClusterPolicy,
    ConfigMap,
    Container,
    DaemonSet,
    Event,
    Object,
    Pod,
    PodSpec,
    PodStatus,
)
from gputui.evidence.snapshot import Evidence, Gap
from gputui.evidence.text import plain
from gputui.stack.chain import GPU_TROUBLE
from gputui.stack.configs import read_json, read_yaml
from gputui.stack.fleet import Fleet
from gputui.stack.public import public_container, public_file, public_json, public_variables
from gputui.stack.roles import role_of

Kind = TypeVar("Kind", bound=Object)
_ANNOTATIONS = (
    "nvidia.com/",
    "gputui/",
    "cdi.k8s.io/",
    "meta.helm.sh/",
    "kubernetes.io/config.mirror",
    "argocd.argoproj.io/tracking-id",
)


def _messages(status: PodStatus, clean: Callable[[str], str]) -> PodStatus:
    """With every `message` cleaned. Most statuses have none."""

    def walk(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(walk, value))
        fields = {name: getattr(value, name) for name in getattr(value, "__struct_fields__", ())}
        changed = {name: clean(each) if name == "message" else walk(each) for name, each in fields.items()}
        return replace(value, **changed) if fields else value

    return walk(status) if b"message" in msgspec.msgpack.encode(status) else status


def _probe(name: str, probe: Probe) -> Probe:
    output = public_json(read_json(probe.stdout)) or "" if name == "cri-info" else plain(probe.stdout)
    return replace(probe, stdout=output, stderr=plain(probe.stderr))


def _host(host: HostEvidence) -> HostEvidence:
    files = {path: public_file(path, text) for path, text in host.files.items()}
    return replace(host, files=files, probes={name: _probe(name, probe) for name, probe in host.probes.items()})


class _Scrubber:
    def __init__(self, telling: Callable[[bytes], object]) -> None:
        self._telling = telling
        self._public: dict[bytes, tuple[Container, ...]] = {}

    def _containers(self, containers: tuple[Container, ...]) -> tuple[Container, ...]:
        """Once for all pods of a template."""
        if (key := msgspec.msgpack.encode(containers)) not in self._public:
            self._public[key] = tuple(map(public_container, containers))
        return self._public[key]

    def _pod_spec(self, spec: PodSpec) -> PodSpec:
        containers, init_containers = map(self._containers, (spec.containers, spec.init_containers))
        return replace(spec, containers=containers, init_containers=init_containers)

    def foreign(self, text: str) -> str:
        """A workload may print anything, so only the lines that say something about GPUs are kept."""
        lines = text.split("\n")
        return plain(
            "\n".join(
                line for line in lines if GPU_TROUBLE.search(line) or self._telling(line.encode(errors="replace"))
            )
        )

    def object(self, item: Kind) -> Kind:
        kept = {
            k: plain(v)
            for k, v in item.metadata.annotations.items()
            if k.startswith(_ANNOTATIONS) and "last-applied" not in k
        }
        managers = () if isinstance(item, Pod | Event) else item.metadata.managed_fields
        changes: dict[str, object] = {"metadata": replace(item.metadata, annotations=kept, managed_fields=managers)}
        if isinstance(item, Pod):
            clean = plain if role_of(item.metadata, item.spec) or not item.spec.node_name else self.foreign
            changes |= {"spec": self._pod_spec(item.spec), "status": _messages(item.status, clean)}
        elif isinstance(item, DaemonSet):
            template = item.spec.template
            template = replace(
                template, metadata=replace(template.metadata, annotations={}), spec=self._pod_spec(template.spec)
            )
            changes["spec"] = replace(item.spec, template=template)
        elif isinstance(item, ClusterPolicy):
            operands = ((name, getattr(item.spec, name)) for name in item.spec.__struct_fields__)
            changes["spec"] = replace(
                item.spec, **{n: replace(o, env=public_variables(o.env)) for n, o in operands if hasattr(o, "env")}
            )
        elif isinstance(item, Event):
            # A failed probe quotes the workload's output.
            changes["message"] = (self.foreign if item.reason == "Unhealthy" else plain)(item.message)
        elif isinstance(item, ConfigMap):
            changes["data"] = {
                key: plain(text) for key, text in item.data.items() if "version" in (read_yaml(text) or {})
            }
        return replace(item, **changes)


def scrubbed(fleet: Fleet, telling: Callable[[bytes], object]) -> Evidence:
    """Only what concerns GPUs. `telling` says whether a line holds a signature."""
    evidence, scrubber, views = fleet.evidence, _Scrubber(telling), fleet.gpu_nodes.values()
    elsewhere = (pod for pod in fleet.operator_pods if pod.spec.node_name not in fleet.gpu_nodes)
    related: dict[str, list[Any]] = {
        "Pod": [*(pod for view in views for pod in view.pods), *elsewhere, *fleet.waiting_pods],
        "Event": [*(event for view in views for event in view.events), *fleet.shared.refusals],
        "DaemonSet": [each for group in fleet.shared.daemonsets.values() for each in group],
    }
    objects = {kind: tuple(map(scrubber.object, related.get(kind, items))) for kind, items in evidence.objects.items()}
    own = {(pod.metadata.namespace, pod.name) for view in views for pods in view.stack_pods.values() for pod in pods}
    logs = {key: plain(text) if key[:2] in own else scrubber.foreign(text) for key, text in evidence.logs.items()}
    hosts = {name: _host(host) for name, host in evidence.hosts.items()}
    gaps = tuple(Gap(plain(gap.what), plain(gap.why), plain(gap.how)) for gap in evidence.gaps)
    return replace(evidence, objects=objects, logs=logs, hosts=hosts, gaps=gaps)
