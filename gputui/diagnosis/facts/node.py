"""Facts about the node, its GPUs and its workloads."""

import re

from gputui.diagnosis.facts.registry import FACTS, clue_if, fact
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import some
from gputui.stack.chain import troubled_workloads
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.node import GRACE, NodeView
from gputui.stack.xids import Fault

FACTS.update(
    {
        "gpu-lost": lambda view: gpu_faults(view, Fault.LOST),
        "gpu-memory-fault": lambda view: gpu_faults(view, Fault.MEMORY),
        "gpu-needs-reset": lambda view: gpu_faults(view, Fault.NEEDS_RESET),
        "gpu-hardware-fault": lambda view: gpu_faults(view, Fault.HARDWARE),
        "gpu-other-fault": lambda view: gpu_faults(view, Fault.OTHER),
        "gpu-faulty": gpu_faults,
    }
)


@fact
def node_not_ready(view: NodeView) -> list[Clue]:
    return clue_if(view.ready is False, f"node {view.name}", "is not Ready")


@fact
def just_started(view: NodeView) -> list[Clue]:
    return clue_if(view.advancing, f"node {view.name}", "changed within the last 15 minutes")


@fact
def gpus_not_on_offer(view: NodeView) -> list[Clue]:
    offered, total = sum(view.allocatable.values()), sum(view.capacity.values())
    text = f"{offered} of {total} GPUs allocatable" if total else "advertises no GPUs"
    return clue_if(view.in_cluster and not view.offers_all_gpus, f"node {view.name}", text)


@fact
def offered_gpus_before(view: NodeView) -> list[Clue]:
    return clue_if(view.capacity, f"node {view.name}", "has advertised GPUs before")


@fact
def bus_has_no_gpu(view: NodeView) -> list[Clue]:
    # A Tegra GPU is not a PCI device, and WSL hides the bus; both still answer NVML.
    return clue_if(view.driver.pci_gpus == [] and not view.driver.working(), "PCI bus", "no NVIDIA GPU")


@fact
def gpus_held(view: NodeView) -> list[Clue]:
    holders = [pod.full_name for pod in view.gpu_pods if not pod.finished]
    return clue_if(holders, "pods that hold GPUs", some(holders))


@fact
def node_just_joined(view: NodeView) -> list[Clue]:
    created = view.node.metadata.creation_timestamp
    return clue_if(created and view.now - created < GRACE, f"node {view.name}", "joined within the last 15 minutes")


@fact
def gpus_on_offer(view: NodeView) -> list[Clue]:
    return clue_if(view.offers_all_gpus, f"node {view.name}", f"offers all {sum(view.capacity.values())} GPUs")


@fact
def shows_a_gpu(view: NodeView) -> list[Clue]:
    if on_bus := view.driver.pci_gpus:
        return [Clue("PCI bus", f"NVIDIA GPUs at {some(on_bus)}")]
    return clue_if(view.has_gpus and view.in_cluster, f"node {view.name}", "has GPU labels or resources")


@fact
def host_seen(view: NodeView) -> list[Clue]:
    return clue_if(view.host.looked_at, "the host", "was read")


@fact
def all_gpus_answer(view: NodeView) -> list[Clue]:
    answering = len(view.host.gpus)
    return view.driver.working() if answering >= len(view.driver.pci_gpus or ()) else []


@fact
def gpu_identities(view: NodeView) -> list[Clue]:
    """What a vendor asks for."""
    known = [f"{gpu.index}: {gpu.name} {gpu.uuid} at {gpu.pci_bus_id}" for gpu in view.host.gpus if gpu.uuid]
    return clue_if(known, f"GPUs, driver {view.driver.version}", "; ".join(known))


@fact
def mig_without_instances(view: NodeView) -> list[Clue]:
    empty = [str(gpu.index) for gpu in view.host.gpus if gpu.mig_enabled and not gpu.mig_devices]
    return clue_if(empty, "NVML", f"MIG is on, with no instances, on GPU {some(empty)}")


@fact
def mig_profiles_differ(view: NodeView) -> list[Clue]:
    kinds = {mig.profile for gpu in view.host.gpus for mig in gpu.mig_devices}
    kinds |= {"whole GPUs" for gpu in view.host.gpus if kinds and gpu.mig_enabled is False}
    return clue_if(len(kinds) > 1, "NVML", f"the node has {some(sorted(kinds))}")


@fact
def mig_mode_pending(view: NodeView) -> list[Clue]:
    waiting = [
        str(g.index) for g in view.host.gpus if g.mig_pending is not None and g.mig_enabled not in (None, g.mig_pending)
    ]
    return clue_if(waiting, "NVML", f"the MIG mode of GPU {some(waiting)} changes at the next reset")


@fact
def failing_workloads(view: NodeView) -> list[Clue]:
    names = list(troubled_workloads(view))
    return clue_if(names, "failing workloads", some(names, 20))


@fact
def operating_system(view: NodeView) -> list[Clue]:
    info = view.node.status.node_info
    return clue_if(info.os_image, f"node {view.name}", f"{info.os_image} with kernel {info.kernel_version}")


def _runs_os(view: NodeView, pattern: str) -> list[Clue]:
    return operating_system(view) if re.search(pattern, view.node.status.node_info.os_image) else []


@fact
def debian_family(view: NodeView) -> list[Clue]:
    return _runs_os(view, "Ubuntu|Debian")


@fact
def rhel_family(view: NodeView) -> list[Clue]:
    return _runs_os(view, "Red Hat Enterprise Linux [0-9]|Rocky|Alma|CentOS|Fedora Linux|Amazon Linux|Oracle")


@fact
def image_based_os(view: NodeView) -> list[Clue]:
    distribution = view.engine.distribution
    return clue_if(distribution.configured_by, distribution.name, distribution.configured_by or "")


@fact
def node_booting(view: NodeView) -> list[Clue]:
    return clue_if(view.is_booting, f"node {view.name}", "joined or rebooted within the last 15 minutes")


@fact
def stack_pod_failing(view: NodeView) -> list[Clue]:
    return [clue for pods in view.stack_pods.values() for pod in pods for clue in view.failures(pod)][:1]


@fact
def sandbox_keeps_changing(view: NodeView) -> list[Clue]:
    changed = (event for event in view.events if event.reason == "SandboxChanged")
    failing = {pod.name for pod in view.pods if view.under_nvidia_runtime(pod) and view.failures(pod)}
    return [
        Clue(f"event on {e.involved_object.name}", e.message) for e in changed if e.involved_object.name in failing
    ][:1]


@fact
def some_gpus_on_offer(view: NodeView) -> list[Clue]:
    return clue_if(any(view.allocatable.values()), f"node {view.name}", "offers some GPUs")


@fact
def other_nodes_offer_gpus(view: NodeView) -> list[Clue]:
    return clue_if(view.shared.some_node_offers_gpus, "the cluster", "other nodes offer GPUs")


@fact
def remap_failed(view: NodeView) -> list[Clue]:
    return [Clue(f"NVML, GPU {gpu.index}", "row remap failed") for gpu in view.host.gpus if gpu.remap_failed]
