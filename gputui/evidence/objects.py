"""The parts of Kubernetes objects that gputui reads. Other fields are never decoded."""

from datetime import datetime
from typing import Annotated

from msgspec import Meta, Struct, field

Time = Annotated[datetime, Meta(tz=True)]
Quantities = dict[str, str | int | float]


class Part(Struct, frozen=True, rename="camel", gc=False, omit_defaults=True):
    pass


class Owner(Part, frozen=True):
    kind: str = ""
    name: str = ""
    uid: str = ""
    controller: bool = False


class OwnedMetadata(Part, frozen=True):
    labels: dict[str, Part] = field(default={}, name="f:labels")


class OwnedFields(Part, frozen=True):
    metadata: OwnedMetadata = field(default=OwnedMetadata(), name="f:metadata")
    spec: Part | None = field(default=None, name="f:spec")


class Manager(Part, frozen=True):
    """A program that has set some of an object's fields, and when it last changed any of them."""

    manager: str = ""
    time: Time | None = None
    fields_v1: OwnedFields = OwnedFields()


class Metadata(Part, frozen=True):
    name: str = ""
    namespace: str = ""
    uid: str = ""
    resource_version: str = ""
    generation: int = 0
    creation_timestamp: Time | None = None
    deletion_timestamp: Time | None = None
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    owner_references: tuple[Owner, ...] = ()
    managed_fields: tuple[Manager, ...] = ()


class Object(Part, frozen=True):
    metadata: Metadata

    @property
    def name(self) -> str:
        return self.metadata.name

    @property
    def full_name(self) -> str:
        metadata = self.metadata
        return f"{metadata.namespace}/{metadata.name}" if metadata.namespace else metadata.name

    @property
    def controller(self) -> Owner | None:
        return next((owner for owner in self.metadata.owner_references if owner.controller), None)


class Condition(Part, frozen=True):
    type: str = ""
    status: str = ""
    reason: str = ""
    message: str = ""
    last_transition_time: Time | None = None
    last_heartbeat_time: Time | None = None


def condition(conditions: tuple[Condition, ...], kind: str) -> Condition | None:
    for each in conditions:
        if each.type == kind:
            return each
    return None


class Requirement(Part, frozen=True):
    key: str
    operator: str
    values: tuple[str, ...] = ()

    def matches(self, labels: dict[str, str]) -> bool:
        value = labels.get(self.key)
        if self.operator in ("Exists", "DoesNotExist"):
            return (value is not None) == (self.operator == "Exists")
        if self.operator in ("Gt", "Lt"):
            numbers = [int(each) for each in (value or "", *self.values) if each.isdecimal()]
            return len(numbers) == 2 and (numbers[0] > numbers[1] if self.operator == "Gt" else numbers[0] < numbers[1])
        return (value in self.values) == (self.operator == "In")


class Taint(Part, frozen=True):
    key: str = ""
    value: str = ""
    effect: str = ""
    time_added: Time | None = None

    def __str__(self) -> str:
        return f"{self.key}{'=' if self.value else ''}{self.value}:{self.effect}"


class Toleration(Part, frozen=True):
    key: str = ""
    operator: str = ""
    value: str = ""
    effect: str = ""
    toleration_seconds: int | None = None


class NodeTerm(Part, frozen=True):
    match_expressions: tuple[Requirement, ...] = ()
    match_fields: tuple[Requirement, ...] = ()


class NodeTerms(Part, frozen=True):
    node_selector_terms: tuple[NodeTerm, ...] = ()


class NodeAffinity(Part, frozen=True):
    required: NodeTerms = field(default=NodeTerms(), name="requiredDuringSchedulingIgnoredDuringExecution")


class Affinity(Part, frozen=True):
    node_affinity: NodeAffinity = NodeAffinity()


class NodeSpec(Part, frozen=True):
    unschedulable: bool = False
    taints: tuple[Taint, ...] = ()


class NodeInfo(Part, frozen=True):
    container_runtime_version: str = ""
    kubelet_version: str = ""
    kernel_version: str = ""
    os_image: str = ""
    boot_id: str = field(default="", name="bootID")
    machine_id: str = field(default="", name="machineID")


class NodeStatus(Part, frozen=True):
    capacity: Quantities = {}
    allocatable: Quantities = {}
    conditions: tuple[Condition, ...] = ()
    node_info: NodeInfo = NodeInfo()


class Node(Object, frozen=True):
    spec: NodeSpec = NodeSpec()
    status: NodeStatus = NodeStatus()


class EnvVar(Part, frozen=True):
    name: str
    value: str = ""


class Resources(Part, frozen=True):
    limits: Quantities = {}
    requests: Quantities = {}


class SecurityContext(Part, frozen=True):
    privileged: bool = False


class VolumeMount(Part, frozen=True):
    name: str = ""
    mount_path: str = ""


class Container(Part, frozen=True):
    name: str
    image: str = ""
    command: tuple[str, ...] = ()
    args: tuple[str, ...] = ()
    env: tuple[EnvVar, ...] = ()
    resources: Resources = Resources()
    security_context: SecurityContext = SecurityContext()
    volume_mounts: tuple[VolumeMount, ...] = ()
    restart_policy: str = ""

    def variable(self, name: str) -> str | None:
        for each in reversed(self.env):
            if each.name == name:
                return each.value
        return None


class HostPath(Part, frozen=True):
    path: str = ""


class Named(Part, frozen=True):
    name: str = ""


class Volume(Part, frozen=True):
    name: str = ""
    empty_dir: Part | None = None
    host_path: HostPath | None = None
    config_map: Named | None = None


class PodSpec(Part, frozen=True):
    node_name: str = ""
    runtime_class_name: str = ""
    init_containers: tuple[Container, ...] = ()
    containers: tuple[Container, ...] = ()
    volumes: tuple[Volume, ...] = ()
    node_selector: dict[str, str] = {}
    affinity: Affinity = Affinity()
    tolerations: tuple[Toleration, ...] = ()


class Phase(Part, frozen=True):
    """One of a container's waiting, running and terminated states."""

    reason: str = ""
    message: str = ""
    exit_code: int = 0
    started_at: Time | None = None
    finished_at: Time | None = None


class ContainerState(Part, frozen=True):
    waiting: Phase | None = None
    running: Phase | None = None
    terminated: Phase | None = None


class ContainerStatus(Part, frozen=True):
    name: str
    ready: bool = False
    restart_count: int = 0
    state: ContainerState = ContainerState()
    last_state: ContainerState = ContainerState()


class PodStatus(Part, frozen=True):
    phase: str = ""
    reason: str = ""
    message: str = ""
    conditions: tuple[Condition, ...] = ()
    init_container_statuses: tuple[ContainerStatus, ...] = ()
    container_statuses: tuple[ContainerStatus, ...] = ()


class PodMetadata(Metadata, frozen=True):
    # Nothing reads a pod's, and they are nearly half of its bytes. No field has this name, so they are skipped.
    managed_fields: tuple[Manager, ...] = field(default=(), name="-")


class Pod(Object, frozen=True):
    metadata: PodMetadata
    spec: PodSpec = PodSpec()
    status: PodStatus = PodStatus()

    @property
    def statuses(self) -> tuple[ContainerStatus, ...]:
        return self.status.init_container_statuses + self.status.container_statuses

    @property
    def finished(self) -> bool:
        return self.status.phase in ("Succeeded", "Failed")

    @property
    def ready(self) -> bool:
        ready = condition(self.status.conditions, "Ready")
        return ready is not None and ready.status == "True" and not self.metadata.deletion_timestamp


class PodTemplate(Part, frozen=True):
    metadata: Metadata = Metadata()
    spec: PodSpec = PodSpec()


class DaemonSetSpec(Part, frozen=True):
    template: PodTemplate = PodTemplate()


class DaemonSet(Object, frozen=True):
    spec: DaemonSetSpec = DaemonSetSpec()


class Involved(Part, frozen=True):
    kind: str = ""
    name: str = ""
    namespace: str = ""
    uid: str = ""


class EventSeries(Part, frozen=True):
    last_observed_time: Time | None = None


class Event(Object, frozen=True):
    involved_object: Involved = Involved()
    type: str = ""
    reason: str = ""
    message: str = ""
    first_timestamp: Time | None = None
    last_timestamp: Time | None = None
    event_time: Time | None = None
    series: EventSeries | None = None

    @property
    def first_seen(self) -> datetime | None:
        return self.first_timestamp or self.event_time or self.last_seen

    @property
    def last_seen(self) -> datetime | None:
        repeated = self.series.last_observed_time if self.series else None
        return repeated or self.last_timestamp or self.event_time or self.metadata.creation_timestamp


class RuntimeClass(Object, frozen=True):
    handler: str = ""


class Selector(Part, frozen=True):
    match_labels: dict[str, str] = {}
    match_expressions: tuple[Requirement, ...] = ()

    def matches(self, labels: dict[str, str]) -> bool:
        return self.match_labels.items() <= labels.items() and all(
            each.matches(labels) for each in self.match_expressions
        )


class BudgetSpec(Part, frozen=True):
    selector: Selector | None = None


class BudgetStatus(Part, frozen=True):
    disruptions_allowed: int = 0


class PodDisruptionBudget(Object, frozen=True):
    spec: BudgetSpec = BudgetSpec()
    status: BudgetStatus = BudgetStatus()


class Operand(Part, frozen=True):
    enabled: bool | None = None
    version: str = ""
    env: tuple[EnvVar, ...] = ()
    use_nvidia_driver_crd: bool = field(default=False, name="useNvidiaDriverCRD")


class OperandPods(Part, frozen=True):
    tolerations: tuple[Toleration, ...] = ()


class PolicySpec(Part, frozen=True):
    daemonsets: OperandPods = OperandPods()
    driver: Operand = Operand()
    toolkit: Operand = Operand()
    device_plugin: Operand = Operand()
    validator: Operand = Operand()
    cdi: Operand = Operand()


class ClusterPolicy(Object, frozen=True):
    spec: PolicySpec = PolicySpec()


class DriverSpec(Part, frozen=True):
    version: str = ""
    node_selector: dict[str, str] = {}


class NVIDIADriver(Object, frozen=True):
    spec: DriverSpec = DriverSpec()


class ConfigMap(Object, frozen=True):
    data: dict[str, str] = {}


# These are listed and watched.
OBSERVED_KINDS: dict[str, type[Object]] = {
    kind.__name__: kind for kind in (Node, Pod, DaemonSet, Event, RuntimeClass, PodDisruptionBudget, ClusterPolicy)
}

# These are fetched by name, when one of the stack's pods refers to them.
REFERRED_KINDS: dict[str, type[Object]] = {"ConfigMap": ConfigMap, "NVIDIADriver": NVIDIADriver}

API_VERSIONS = {
    **dict.fromkeys(("Node", "Pod", "Event", "ConfigMap", "Namespace"), "v1"),
    "DaemonSet": "apps/v1",
    "Job": "batch/v1",
    "RuntimeClass": "node.k8s.io/v1",
    "PodDisruptionBudget": "policy/v1",
    "ClusterPolicy": "nvidia.com/v1",
    "NVIDIADriver": "nvidia.com/v1alpha1",
    "Lease": "coordination.k8s.io/v1",
    "SelfSubjectAccessReview": "authorization.k8s.io/v1",
}


class Ref(Struct, frozen=True):
    """Names one object in the cluster."""

    kind: str
    name: str
    namespace: str = ""

    @classmethod
    def to(cls, target: Object) -> "Ref":
        return cls(type(target).__name__, target.name, target.metadata.namespace)

    def __str__(self) -> str:
        return f"{self.kind} {self.namespace}{'/' if self.namespace else ''}{self.name}"
