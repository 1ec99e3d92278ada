"""The stack on one node as a chain of links, each judged by its symptoms alone."""

import re
from dataclasses import dataclass
from enum import Enum

from gputui.evidence.host import MISSING_PROGRAM
from gputui.evidence.objects import Pod, condition
from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import count, lines_matching
from gputui.stack import operator
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.node import NodeView
from gputui.stack.plugin import CANNOT_REGISTER, IDLE, REGISTERED, WITHDRAWN, Plugin
from gputui.stack.pods import failure, short_status
from gputui.stack.roles import Role, main_container
from gputui.stack.versions import dotted, split_image


class State(Enum):
    OK = "ok"
    BROKEN = "broken"
    WAITING = "waiting"
    UNKNOWN = "unknown"
    UNUSED = "unused"


@dataclass(frozen=True)
class Link:
    state: State
    detail: str = ""
    clues: tuple[Clue, ...] = ()


# Bottom first: a broken link usually explains those after it.
LINKS = ("node", "gpus", "driver", "runtime", "toolkit", "plugin", "validator", "workloads")
Chain = dict[str, Link]

ERROR_LINE = re.compile(r"(?im)^E\d{4} |\b(?:error|fatal|panic|failed|cannot|could not|unable to)\b")
GPU_TROUBLE = re.compile(
    r"nvidia-container-(?:cli|runtime)|CDI devices?\b|error running (?:\w+ )?hook|runtime for \"nvidia"
    r"|(?:/dev/nvidia|/run/nvidia|libnvidia|libcuda\.)\S{0,200}.{0,300}(?:[Nn]o such file|cannot open|not permitted)"
    r"|Failed to initialize NVML|UnexpectedAdmissionError|TopologyAffinityError|CUDA-capable device"
    r"|CUDA driver version is insufficient|system not yet initialized|no NVIDIA driver|No CUDA GPUs"
    r"|cudaGetDeviceCount\(\)|CUDA unknown error|cuInit\W.{0,40}(?:fail|CUDA_ERROR)|NVMLError|Can't initialize NVML"
    r"|unsupported display driver|compatibility mode is UNAVAILABLE|CUDA_ERROR_NO_DEVICE"
    r"|cudaError(?:NoDevice|InsufficientDriver)|(?:[Cc]annot load|couldn't find) lib(?:cuda|nvidia-ml)\.so"
    r"|nvidia-smi\W{0,9} (?:command |executable file )?not found"
    r"|NVIDIA-SMI has failed|Unable to determine the device handle|No devices were found"
    r"|CUDA driver initialization failed|failed to initialize CUDA: (?!out of memory)"
    r"|CUDA (?:error:|failed with error) unknown error|uncorrectable NVLink error"
)


def _broken(detail: str, clues: list[Clue]) -> Link:
    return Link(State.BROKEN, detail, tuple(clues))


def _pod_link(view: NodeView, pod: Pod) -> Link:
    if failures := view.failures(pod):
        logs = [(str(key), view.logs[key]) for key in view.current_logs(pod) if key in view.logs]
        lines = [
            Clue(source, line)
            for source, text in logs[:1]
            for line in lines_matching(ERROR_LINE, text, 3) or text.strip().splitlines()[-2:]
        ]
        return _broken(short_status(pod), failures + lines)
    if pod.ready:
        return Link(State.OK, split_image(main_container(pod.spec).image)[1])
    waiting = Clue(f"pod {pod.full_name}", short_status(pod))
    return Link(State.WAITING, short_status(pod), (waiting, *view.warnings(pod)[-1:]))


def _node(view: NodeView) -> Link:
    ready = condition(view.node.status.conditions, "Ready")
    if ready is None:
        return Link(State.UNKNOWN, "not seen in a cluster")
    if ready.status == "True":
        return Link(State.OK, "Ready, cordoned" if view.node.spec.unschedulable else "Ready")
    clue = Clue(f"node {view.name}", f"Ready is {ready.status}: {ready.message or ready.reason}")
    return Link(State.WAITING if view.is_booting else State.BROKEN, "NotReady", (clue,))


def _gpus(view: NodeView) -> Link:
    if faults := gpu_faults(view):
        return _broken("faulty", faults)
    nvml = view.host.nvml
    if not nvml or not nvml.gpus:
        return Link(State.UNKNOWN, "not read")
    # A GPU that is bound to vfio-pci is meant for a virtual machine.
    on_bus = [each for each in view.driver.pci_gpus or () if view.driver.pci_driver(each) != "vfio-pci"]
    if len(on_bus) > len(nvml.gpus):
        detail = f"{len(on_bus)} on the PCI bus, {len(nvml.gpus)} in NVML"
        return _broken(detail, [Clue("the host", detail)])
    return Link(State.OK, f"{count(len(nvml.gpus), 'GPU')} answering")


def _driver(view: NodeView) -> Link:
    if view.labels.get(operator.UPGRADE_LABEL) == "upgrade-failed":
        said = _pod_link(view, pod).clues if (pod := view.pod(Role.DRIVER)) else ()
        return _broken("upgrade failed", [*said, Clue(view.name, f"{operator.UPGRADE_LABEL}=upgrade-failed")])
    if pod := view.pod(Role.DRIVER):
        if (link := _pod_link(view, pod)).state is not State.OK:
            return link
        if step := operator.upgrade_step(view):
            return Link(State.WAITING, f"upgrade at {step}", (Clue(view.name, f"{operator.UPGRADE_LABEL}={step}"),))
        # Once started, the container sleeps, whatever becomes of its driver. The host's reading may be the older one.
        gone = view.driver.serves_nothing()
        return Link(State.WAITING, "Ready, but serving no GPU", tuple(gone)) if gone else link
    if view.driver.loaded is False and view.has_gpus:
        expected = Role.DRIVER in view.shared.daemonsets and not operator.needs_no_driver_container(view)
        clue = Clue("/proc/modules", "no nvidia module is loaded")
        return Link(State.WAITING if expected else State.BROKEN, "not loaded", (clue,))
    smi = view.host.probes.get("nvidia-smi")
    if smi and smi.exit not in (0, MISSING_PROGRAM) and not view.driver.in_container:
        return _broken("nvidia-smi fails", [Clue("nvidia-smi on the host", smi.complaint)])
    if view.driver.working():
        return Link(State.OK, f"{view.driver.version or 'loaded'} on the host")
    return Link(State.UNKNOWN, "host not seen")


def _runtime(view: NodeView) -> Link:
    engine = view.engine
    if engine.is_down:
        return _broken(f"{engine.unit} is down", [Clue("systemd", f"{engine.unit} is not active")])
    name = f"{engine.kind} {dotted(engine.version)}" if engine.version else engine.kind
    if engine.runtimes and engine.runtimes.nvidia:
        return Link(State.OK, f"{name}, default {engine.runtimes.default}")
    return Link(State.UNKNOWN, f"{name}, no NVIDIA runtime" if engine.runtimes else name)


def _toolkit(view: NodeView) -> Link:
    if pod := view.pod(Role.TOOLKIT):
        return _pod_link(view, pod)
    if view.toolkit.version:
        return Link(State.OK, f"{dotted(view.toolkit.version)}, {view.toolkit.mode or 'unknown'} mode")
    return Link(State.UNKNOWN, "version not seen" if view.host_seen else "host not seen")


def _offer(view: NodeView) -> list[Clue]:
    amounts = [f"{name}: {view.allocatable.get(name, 0)} of {n} allocatable" for name, n in view.capacity.items()]
    return [Clue(f"node {view.name}", "; ".join(amounts) or "advertises no GPUs")]


def _without_plugin(view: NodeView) -> Link:
    if view.offers_all_gpus:
        return Link(State.OK, "no pod") if view.pods_seen else Link(State.UNKNOWN, "pods not seen")
    if not view.has_gpus:
        return Link(State.UNKNOWN, "no sign of a GPU")
    if dra := view.pod(Role.DRA_DRIVER):
        return _pod_link(view, dra)
    if view.labels.get("nvidia.com/gpu.workload.config", "").startswith("vm-"):
        return Link(State.UNKNOWN, "the GPUs are for virtual machines")
    if not (view.pods_seen and view.in_cluster):
        return _broken("GPUs withheld", _offer(view)) if view.withheld else Link(State.UNKNOWN, "pods not seen")
    if "false" in (view.labels.get(f"{operator.DEPLOY}{name}") for name in ("operands", "device-plugin")):
        return Link(State.UNKNOWN, "switched off by a label")
    clues = (*_offer(view), Clue(f"pods on {view.name}", "no device plugin"), *operator.paused_labels(view)[:1])
    expected = Role.PLUGIN in view.shared.daemonsets or view.shared.policy
    return Link(State.WAITING if expected else State.BROKEN, "no pod", clues)


def _uncounted(view: NodeView, plugin: Plugin) -> list[Clue]:
    """MIG and sharing never lower the count, unless the strategy hides instances; a plugin may be given a subset."""
    gpus, label = view.host.gpus, view.labels.get("nvidia.com/gpu.count", "")
    present = len(gpus) or (int(label) if label.isdecimal() else 0)
    chosen = plugin.container.variable("NVIDIA_VISIBLE_DEVICES") not in (None, "all", "void")
    with_mig = (
        any(gpu.mig_enabled for gpu in gpus) or view.labels.get(operator.MIG_CONFIG, "all-disabled") != "all-disabled"
    )
    if chosen or with_mig or sum(view.capacity.values()) >= present:
        return []
    return [Clue("NVML" if gpus else "the label nvidia.com/gpu.count", f"the node has {count(present, 'GPU')}")]


def _plugin(view: NodeView) -> Link:
    plugin = view.plugin
    if plugin is None:
        return _without_plugin(view)
    if view.is_bystander:
        return Link(State.UNKNOWN, "idle, and no sign of a GPU")
    link = _pod_link(view, plugin.pod)
    if link.state is not State.OK:
        return link
    # The plugin has no probes, so Ready proves nothing.
    source = str(LogKey.of(plugin.pod, plugin.container.name))
    trouble = lines_matching(WITHDRAWN, plugin.session) or lines_matching(IDLE, plugin.session)
    if not view.offers_all_gpus and not REGISTERED.search(plugin.session):
        trouble = lines_matching(ERROR_LINE, plugin.session)[:1] + trouble if trouble else []
        trouble = trouble or lines_matching(CANNOT_REGISTER, plugin.session)
    if trouble:
        return _broken("GPUs withheld", _offer(view) + [Clue(source, line) for line in trouble])
    if view.withheld and any(view.allocatable.get(name) for name in view.withheld):
        return _broken("GPUs withheld", _offer(view))
    if view.offers_all_gpus:
        uncounted = _uncounted(view, plugin)
        return Link(State.WAITING, "GPUs not counted", (*_offer(view), *uncounted)) if uncounted else link
    if not view.in_cluster:
        return Link(State.UNKNOWN, "running; the node's resources were not seen")
    errors = [Clue(source, line) for line in lines_matching(ERROR_LINE, plugin.session)]
    return Link(State.WAITING, "GPUs not on offer", (*_offer(view), *errors))


def _validator(view: NodeView) -> Link:
    pod = view.pod(Role.VALIDATOR)
    if pod is None:
        return Link(State.UNUSED) if view.pods_seen else Link(State.UNKNOWN, "pods not seen")
    link = _pod_link(view, pod)
    jobs = [clue for job in view.stack_pods.get(Role.VALIDATION_JOB, []) for clue in view.failures(job)]
    return _broken(link.detail, [*jobs, *link.clues]) if jobs and not pod.ready else link


def troubled_workloads(view: NodeView) -> dict[str, list[Clue]]:
    """GPU workloads that fail over the GPU stack, not over their own code."""
    found = {}
    for pod in view.gpu_pods:
        if pod.ready or view.is_history(pod):
            continue
        clues = [Clue(c.source, line) for c in view.said_by(pod) for line in lines_matching(GPU_TROUBLE, c.text, 1)]
        if clues:
            found[pod.full_name] = clues
    return found


def _workloads(view: NodeView) -> Link:
    if troubled := troubled_workloads(view):
        return _broken(f"{count(len(troubled), 'pod')} failing", [clues[0] for clues in troubled.values()][:3])
    if not view.pods_seen:
        return Link(State.UNKNOWN, "pods not seen")
    return Link(State.OK, count(sum(not pod.finished for pod in view.gpu_pods), "pod"))


def chain_of(view: NodeView) -> Chain:
    judges = (_node, _gpus, _driver, _runtime, _toolkit, _plugin, _validator, _workloads)
    chain = {name: judge(view) for name, judge in zip(LINKS, judges, strict=True)}
    if chain["plugin"].state is State.OK:
        # GPUs on offer prove the links below, also where the host is out of sight.
        for name in ("gpus", "driver", "runtime", "toolkit"):
            if chain[name].state is State.UNKNOWN:
                chain[name] = Link(State.OK, "inferred from the plugin")
    first = next((name for name in LINKS if chain[name].state in (State.BROKEN, State.WAITING)), None)
    if first and chain[first].state is State.WAITING and not view.advancing:
        chain[first] = Link(State.BROKEN, f"{chain[first].detail}, overdue", chain[first].clues)
    return chain


def validator_stages(view: NodeView) -> dict[str, Link]:
    pod = view.pod(Role.VALIDATOR)
    statuses = {status.name: status for status in pod.statuses} if pod else {}
    stages = {}
    for container in pod.spec.init_containers if pod else ():
        status = statuses.get(container.name)
        if status and (why := failure(status, view.now)):
            stages[container.name] = Link(State.BROKEN, why)
        elif status and status.state.terminated:
            stages[container.name] = Link(State.OK, "passed")
        else:
            stages[container.name] = Link(State.WAITING, "running" if status and status.state.running else "queued")
    return stages
