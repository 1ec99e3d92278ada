"""Facts about the driver, on the host or in its container."""

import re

from gputui.diagnosis.facts.registry import FACTS, clue_if, fact
from gputui.evidence.host import TIMED_OUT
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import some
from gputui.stack import operator
from gputui.stack.driver import CONTAINER_ROOT, FABRIC_MANAGER
from gputui.stack.node import NodeView
from gputui.stack.roles import Role, main_container
from gputui.stack.versions import split_image

FACTS.update(
    {
        "host-gpus-work": lambda view: view.driver.working(),
        "host-driver": operator.host_driver,
        "needs-no-driver-container": operator.needs_no_driver_container,
        "library-mismatch": lambda view: view.driver.mismatch(),
    }
)


@fact
def no_host_driver(view: NodeView) -> list[Clue]:
    if view.driver.in_container:
        return [Clue("/run/nvidia/driver", f"holds the loaded driver, {view.driver.version}")]
    return clue_if(view.host.exists("/usr/bin/nvidia-smi") is False, "the host", "has no nvidia-smi of its own")


@fact
def driver_container_enabled(view: NodeView) -> list[Clue]:
    text = f"its driver container is on, and {operator.DRIVER_LABEL} does not keep it off this node"
    return clue_if(operator.driver_container_expected(view), "the GPU Operator", text)


@fact
def driver_pod_ready(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.DRIVER)
    return clue_if(pod and pod.ready, f"pods on {view.name}", "the driver pod is Ready")


@fact
def driver_work_advancing(view: NodeView) -> list[Clue]:
    work = operator.advancing_work(view)
    return clue_if(work, f"node {view.name}", f"{work} is under way")


@fact
def driver_loaded(view: NodeView) -> list[Clue]:
    return clue_if(view.driver.loaded, "the host", f"driver {view.driver.version} is loaded")


@fact
def driver_version(view: NodeView) -> list[Clue]:
    pod, nvml = view.pod(Role.DRIVER), view.host.nvml
    owner = daemonset.controller if pod and (daemonset := view.daemonset_of(pod)) else None
    if owner and (driver := view.shared.drivers.get(owner.name)):
        return [Clue(f"NVIDIADriver {driver.name}", driver.spec.version)]
    if pod:
        return [Clue(f"pod {pod.full_name}", split_image(main_container(pod.spec).image)[1])]
    cuda = f", which supports CUDA {nvml.cuda_version}" if nvml and nvml.cuda_version else ""
    return clue_if(view.driver.version, "the host's driver", f"{view.driver.version}{cuda}")


@fact
def driver_not_loaded(view: NodeView) -> list[Clue]:
    """Nor is a driver container set up to load one."""
    by_container = view.pod(Role.DRIVER) or operator.driver_container_expected(view)
    return clue_if(view.driver.loaded is False and not by_container, "/proc/modules", "no nvidia module is loaded")


@fact
def gpu_owned_by_other_module(view: NodeView) -> list[Clue]:
    """vfio-pci counts only where it leaves no GPU for a node that is meant to run containers."""
    owners = {each: view.driver.pci_driver(each) for each in view.driver.pci_gpus or ()}
    for_machines = view.labels.get("nvidia.com/gpu.workload.config", "").startswith("vm-")
    allowed = (None, "nvidia", "vfio-pci") if for_machines or "nvidia" in owners.values() else (None, "nvidia")
    return [Clue(f"GPU {address}", f"is bound to {owner}") for address, owner in owners.items() if owner not in allowed]


@fact
def nvidia_smi_exits_14(view: NodeView) -> list[Clue]:
    smi = view.host.probes.get("nvidia-smi")
    return clue_if(smi and smi.exit == 14, "nvidia-smi on the host", "exit status 14")


@fact
def driver_off_standard_paths(view: NodeView) -> list[Clue]:
    found = [
        path for path in view.host.paths("*/libnvidia-ml.so.1") if not path.startswith(("/usr/lib", CONTAINER_ROOT))
    ]
    return clue_if(found and not view.driver.libraries(), "the host's driver", found[0] if found else "")


@fact
def fabric_manager_down(view: NodeView) -> list[Clue]:
    state = view.engine.units.get(FABRIC_MANAGER)
    seen = view.host.output("services") is not None and not view.pod(Role.DRIVER)
    down = seen and view.driver.nvswitches and view.driver.loaded and state != "active"
    return clue_if(down, "an NVSwitch host", f"{FABRIC_MANAGER} is {state or 'not installed'}")


@fact
def fabric_manager_active(view: NodeView) -> list[Clue]:
    return clue_if(view.engine.is_active(FABRIC_MANAGER), "systemd", f"{FABRIC_MANAGER} is active")


@fact
def driver_pod_unready(view: NodeView) -> list[Clue]:
    pod = view.pod(Role.DRIVER)
    return clue_if(pod and not pod.ready, f"pods on {view.name}", "the driver pod is not Ready")


@fact
def driver_pod_failing(view: NodeView) -> list[Clue]:
    return view.failures(pod)[:1] if (pod := view.pod(Role.DRIVER)) else []


@fact
def uvm_not_loaded(view: NodeView) -> list[Clue]:
    """It loads on demand for a program on the host, but not for one in a container."""
    modules = view.driver.modules or set()
    absent = "nvidia" in modules and "nvidia_uvm" not in modules and view.host.exists("/dev/nvidia-uvm") is False
    return clue_if(absent, "/proc/modules", "nvidia is loaded, and nvidia_uvm is not")


@fact
def nvidia_smi_hangs(view: NodeView) -> list[Clue]:
    smi = view.host.probes.get("nvidia-smi")
    return clue_if(smi and smi.exit == TIMED_OUT, "nvidia-smi on the host", "does not answer")


@fact
def text_shows_two_versions(view: NodeView) -> list[Clue]:
    """The loaded module's version, and libraries of other versions only."""
    if not view.loose:
        return []
    loaded = set(re.findall(r"NVRM version: [^\n]{0,80}? (\d{3}(?:\.\d+){1,2})\b", view.loose.text))
    libraries = set(re.findall(r"lib(?:nvidia-ml|cuda)\.so\.(\d{3}(?:\.\d+){1,2})\b", view.loose.text))
    text = f"the module is {some(sorted(loaded))}, and the libraries are {some(sorted(libraries))}"
    return clue_if(loaded and libraries and loaded.isdisjoint(libraries), view.loose.source, text)
