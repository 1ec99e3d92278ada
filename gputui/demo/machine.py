"""A simulated GPU host."""

import json
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from fnmatch import filter as matching

from gputui.demo import gpu_readings, host_files
from gputui.demo.gpu_readings import GPU_MODEL
from gputui.demo.host_files import LIBRARIES
from gputui.errors import Blocked
from gputui.evidence.host import MISSING_PROGRAM, HostEvidence, Nvml, Probe
from gputui.evidence.objects import Metadata, Node, NodeInfo, NodeStatus, Pod
from gputui.sources.clock import Clock
from gputui.sources.direct_host import DirectHost
from gputui.sources.gpu_holders import CHECKPOINT
from gputui.sources.host import Access, File
from gputui.stack.distributions import STOCK
from gputui.stack.driver import CONTAINER_ROOT, DEV_CHAR_LINK
from gputui.stack.engine import ENGINE_UNITS, Engine, Runtimes
from gputui.stack.toolkit import HOST_CONFIG, Toolkit

GPUS = 4
DRIVER = "570.133.20"


class Machine(DirectHost):
    def __init__(self, number: int, clock: Clock, engine: str = "containerd://1.7.27") -> None:
        self.name = f"gpu-{number}"
        self.clock = clock
        self.engine = engine
        self.uuids = [f"GPU-{number}{index}c5e1a2-7b40-4d6e-9f13-58a0d2b6c47{index}" for index in range(GPUS)]
        self.files: dict[str, File] = {}
        self.toolkit_version = "1.17.8"
        self.driver = DRIVER
        self.lost_gpus: set[int] = set()
        self.pods: list[Pod] = []
        self.plugin_memory = 30 << 20
        self.socket = STOCK.socket
        self.kernel_log = ""
        self.journal = ""
        self.active = {ENGINE_UNITS[engine.partition(":")[0]], "kubelet.service"}
        self.units = sorted(self.active)
        self._repairing = threading.Lock()
        for path in ("/etc/machine-id", "/proc/sys/kernel/random/boot_id", "/proc/sys/kernel/hostname"):
            self.write(path, self.name)
        for index in range(GPUS):
            for name, text in (("vendor", "0x10de"), ("class", "0x030200"), ("uevent", "DRIVER=nvidia")):
                self.write(f"/sys/bus/pci/devices/0000:{index + 1}7:00.0/{name}", text)
        for path in ("/dev/nvidiactl", *(f"/dev/nvidia{index}" for index in range(GPUS))):
            self.write(path)
        for program in ("runc", "crun", "nvidia-ctk", "nvidia-container-runtime"):
            self.write(f"/usr/bin/{program}")
        self.write("/sys/fs/cgroup/cgroup.controllers")
        self.write("/var/lib/kubelet/config.yaml", "cgroupDriver: systemd\n")
        self.write(HOST_CONFIG, host_files.toolkit_config())
        if engine.startswith("cri-o"):
            self.write("/etc/crio/crio.conf.d/99-nvidia.conf", host_files.CRIO_DROP_IN)
        else:
            self.write("/etc/containerd/config.toml", host_files.containerd_config("nvidia"))
        self.install_driver("", DRIVER)
        self.start_engine()

    def write(self, path: str, text: str = "") -> None:
        self.files[path] = File(text.encode())

    def remove_driver(self) -> None:
        for path in matching(self.files, "*/usr/lib/*") + matching(self.files, "*/nvidia-smi"):
            del self.files[path]
        self.files.pop("/proc/driver/nvidia/version", None)
        self.write("/proc/modules")

    def install_driver(self, root: str, version: str) -> None:
        self.remove_driver()
        self.driver = version
        for path in (
            f"{LIBRARIES}/libnvidia-ml.so.{version}",
            f"{LIBRARIES}/libcuda.so.{version}",
            "/usr/bin/nvidia-smi",
        ):
            self.write(root + path)
        self.write("/proc/modules", "nvidia_uvm 1527808 2 - Live\nnvidia 56717312 41 nvidia_uvm, Live\n")
        self.write("/proc/driver/nvidia/version", f"NVRM version: NVIDIA UNIX x86_64 Kernel Module  {version}  \n")

    @property
    def has_host_driver(self) -> bool:
        return "/usr/bin/nvidia-smi" in self.files

    @property
    def has_container_driver(self) -> bool:
        return f"{CONTAINER_ROOT}/usr/bin/nvidia-smi" in self.files

    def toolkit(self) -> Toolkit:
        """The toolkit and engine as their files set them up."""
        version = {"toolkit-version": Probe(stdout=self.toolkit_version)}
        seen = HostEvidence(("*",), {path: file.content.decode() for path, file in self.files.items()}, version)
        node = Node(Metadata(), status=NodeStatus(node_info=NodeInfo(self.engine)))
        return Toolkit(seen, Engine(node, seen))

    def start_engine(self) -> None:
        self.loaded = self.toolkit().engine.on_disk or Runtimes("", "runc", {})

    def log_line(self, when: datetime, text: str) -> str:
        return f"{when:%Y-%m-%dT%H:%M:%S}+00:00 {text}\n"

    # What follows is the Host interface.

    def find(self, pattern: str) -> list[str]:
        return matching(list(self.files), pattern)

    def read(self, path: str) -> str:
        if path not in self.files:
            raise FileNotFoundError(path)
        return self.files[path].content.decode()

    def load(self, path: str) -> File | None:
        return self.files.get(path)

    def store(self, path: str, file: File | None) -> None:
        others = {name: each for name, each in self.files.items() if name != path}
        self.files = others | ({path: file} if file else {})

    def is_root(self) -> bool:
        return True

    def elevate(self) -> Access:
        return "granted"

    @contextmanager
    def lock(self) -> Iterator[None]:
        if self._repairing.locked():
            raise Blocked("another gputui is repairing this host")
        with self._repairing:
            yield

    def nvml(self, library: str | None) -> Nvml:
        return gpu_readings.read(self)

    def run(self, argv: Sequence[str], timeout: float = 10) -> Probe:
        answer = self._answer([argv[0].rpartition("/")[2], *argv[1:]])
        return Probe(tuple(argv), 0, answer) if isinstance(answer, str) else Probe(tuple(argv), answer)

    def _answer(self, argv: list[str]) -> str | int:
        """What the command prints, or the status with which it fails."""
        match argv:
            case ["nvidia-smi", *_] if self.has_host_driver:
                lines = (f"GPU {index}: {GPU_MODEL} (UUID: {uuid})\n" for index, uuid in enumerate(self.uuids))
                return 15 if self.lost_gpus else "".join(lines)
            case ["nvidia-ctk", "cdi", "generate", *_]:
                return host_files.cdi_spec(self.uuids, self.driver)
            case ["nvidia-ctk", "system", "create-dev-char-symlinks", *_]:
                self.store(DEV_CHAR_LINK, File(b""))
                return ""
            case ["nvidia-ctk", "--version"] if self.find("*/nvidia-ctk"):
                return f"NVIDIA Container Toolkit CLI version {self.toolkit_version}\n"
            case ["runc" | "crun" as runtime, "--version"]:
                return f"{runtime} version {'1.21' if runtime == 'crun' else '1.2.5'}\n"
            case ["dmesg" | "journalctl" as program, *_]:
                return self.kernel_log if program == "dmesg" else self.journal
            case ["grep", *words] if CHECKPOINT in words:
                return gpu_readings.holders(self, words)
            case ["crictl", "info"]:
                handlers = {
                    name: {"options": {"BinaryName": path, "SystemdCgroup": name in self.loaded.on_systemd}}
                    for name, path in self.loaded.handlers.items()
                }
                return json.dumps(
                    {"config": {"containerd": {"defaultRuntimeName": self.loaded.default, "runtimes": handlers}}}
                )
            case ["systemctl", *arguments]:
                return self._systemctl(arguments)
            case ["systemd-run", unit, *_] if unit.startswith("--unit="):
                self.active.add(f"{unit.removeprefix('--unit=')}.timer")
                return ""
            case ["containerd" | "crio" | "crictl" | "systemd-run" | "test" | "rmdir", *_]:
                return ""
        return MISSING_PROGRAM

    def _systemctl(self, arguments: list[str]) -> str | int:
        action, unit = arguments[0], arguments[-1]
        if action == "show":
            states = {each: "active" if each in self.active else "inactive" for each in self.units}
            return "\n".join(f"Id={each}\nLoadState=loaded\nActiveState={state}\n" for each, state in states.items())
        if action == "is-active":
            return "active\n" if unit in self.active else 3
        self.active = self.active - {unit} if action == "stop" else self.active | {unit}
        if action == "restart" and unit in ENGINE_UNITS.values():
            self.start_engine()
        return ""
