"""What a node is made of, as named values that can be set beside another node's. None is not seen."""

import json
import re
from collections import Counter
from collections.abc import Iterator

from gputui.evidence.objects import Pod
from gputui.stack.cdi import parse_spec
from gputui.stack.configs import read_json, read_toml, read_yaml
from gputui.stack.node import NodeView
from gputui.stack.public import public_container, public_file
from gputui.stack.roles import Role, main_container
from gputui.stack.versions import dotted, split_image

ABSENT = "(none)"
Traits = dict[str, str | None]
# These tell nodes apart without saying how they work.
_IDENTIFYING_LABELS = re.compile(r"/(?:hostname|gfd\.timestamp|instance-id|host-id|node-id|gpu\.clique)$")
_NOT_SETTINGS = ("/proc/", "/sys/", "/dev/", "/var/log/")
_MODULES = ("nvidia", "nouveau", "vfio_pci", "gdrdrv")


def _joined(values: Iterator[str]) -> str:
    return ", ".join(sorted(values)) or ABSENT


def _tally(names: Iterator[str]) -> str:
    return _joined(f"{number} × {name}" for name, number in Counter(names).items())


def _driver(view: NodeView) -> str | None:
    """A label outlives the driver that it names, so it counts only where the GPUs are on offer."""
    if view.driver.loaded is not None:
        return view.driver.version if view.driver.loaded else "not loaded"
    pod = view.pod(Role.DRIVER)
    if pod and pod.ready and (tag := re.match(r"\d+\.[\d.]*\d", split_image(main_container(pod.spec).image)[1])):
        return tag[0]
    parts = filter(None, (view.labels.get(f"nvidia.com/cuda.driver.{part}") for part in ("major", "minor", "rev")))
    label = view.labels.get("nvidia.com/cuda.driver-version.full") or ".".join(parts)
    return label if label and view.offers_all_gpus else None


def versions(view: NodeView) -> Traits:
    info, low_level = view.node.status.node_info, view.host.output("oci-runtime-version")
    found: Traits = {
        "driver": _driver(view),
        "kernel": info.kernel_version or None,
        "OS": info.os_image or None,
        "kubelet": info.kubelet_version or None,
        "engine": info.container_runtime_version.replace("://", " ") or None,
        "OCI runtime": low_level.partition("\n")[0].replace(" version", "") if low_level else None,
        "toolkit": dotted(view.toolkit.version) if view.toolkit.version else None,
    }
    found["plugin pod"] = ABSENT if view.pods_seen else None
    for role, pods in view.stack_pods.items():
        if role is not Role.VALIDATION_JOB:
            found[f"{role.value} pod"] = _joined(main_container(pod.spec).image for pod in pods)
    return found


def _plugin_settings(pod: Pod) -> Traits:
    container = public_container(main_container(pod.spec))
    return {
        "DaemonSet": pod.controller.name if pod.controller else ABSENT,
        "RuntimeClass": pod.spec.runtime_class_name or ABSENT,
        "privileged": str(container.security_context.privileged).lower(),
        "flags": " ".join(container.args) or ABSENT,
        "limits": _joined(f"{name}={value}" for name, value in container.resources.limits.items()),
        **{each.name: each.value for each in container.env},
    }


def plugin(view: NodeView) -> Traits:
    return _plugin_settings(view.plugin.pod) if view.plugin else {}


def node(view: NodeView) -> Traits:
    found: Traits = {
        "capacity": _joined(f"{name}={n}" for name, n in view.capacity.items()),
        "allocatable": _joined(f"{name}={n}" for name, n in view.allocatable.items()),
        "taints": _joined(map(str, view.node.spec.taints)),
        "cordoned": "yes" if view.node.spec.unschedulable else "no",
    }
    return found if view.in_cluster else dict.fromkeys(found)


def host(view: NodeView) -> Traits:
    driver, runtimes, gpus = view.driver, view.engine.runtimes, view.host.gpus
    answering = [gpu for gpu in gpus if not gpu.error]
    units = view.engine.units if view.host.output("services") is not None else None
    return {
        "GPUs on the bus": None if driver.pci_gpus is None else str(len(driver.pci_gpus)),
        "GPUs that answer": _tally(gpu.name or "GPU" for gpu in answering) if gpus else None,
        "MIG devices": _tally(mig.profile for gpu in gpus for mig in gpu.mig_devices) if answering else None,
        "modules": None if driver.modules is None else _joined(m for m in driver.modules if m.startswith(_MODULES)),
        "driver libraries": _joined(iter(driver.libraries())) if view.host.looked_at else None,
        "default runtime": runtimes.default if runtimes else None,
        "runtimes": _joined(iter(runtimes.handlers)) if runtimes else None,
        "toolkit mode": view.toolkit.mode if view.toolkit.version else None,
        "active services": None if units is None else _joined(u for u in units if view.engine.is_active(u)),
    }


def labels(view: NodeView) -> Traits:
    """NVIDIA's first."""
    names = sorted(view.labels, key=lambda name: ("nvidia.com/" not in name, name))
    return {name: view.labels[name] for name in names if not _IDENTIFYING_LABELS.search(name)}


def config_paths(view: NodeView) -> list[str]:
    return [path for path, text in view.host.files.items() if text is not None and not path.startswith(_NOT_SETTINGS)]


def _flattened(value: object, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(value, dict) and value:
        for key, each in value.items():
            yield from _flattened(each, f"{path}.{key}" if path else str(key))
    elif path:
        yield path, json.dumps(value, default=str, ensure_ascii=False)


def cdi_summary(path: str, text: str) -> Traits | None:
    """Each node's spec names its own GPUs, so only what should be alike is kept."""
    spec = parse_spec(path, text) if path.endswith((".yaml", ".json")) else None
    if spec is None or not spec.version:
        return None
    named = {
        match[1] for each in spec.host_paths if (match := re.search(r"/lib(?:cuda|nvidia-ml)\.so\.(\d+\..+)", each))
    }
    return {
        "kind": spec.kind,
        "cdiVersion": spec.version,
        "devices": str(len(spec.devices)),
        "driver": _joined(iter(named)),
    }


def settings(path: str, text: str) -> Traits | None:
    """A file's settings without its secrets, by key or else by line. None for one that cannot be parsed."""
    public = public_file(path, text)
    if public is None:
        return None
    table = read_json(public) or read_toml(public) or read_yaml(public)
    lines = (line.strip() for line in public.splitlines())
    return dict(_flattened(table)) if table else {line: "present" for line in lines if line and line[0] != "#"}
