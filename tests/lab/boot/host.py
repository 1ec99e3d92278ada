"""Makes the empty node look like a GPU host."""

import compileall
import json
import shutil
import socket
import subprocess
import sys
import sysconfig
import uuid
from pathlib import Path

from .. import configs
from ..layout import DRIVER_VERSION, LOGS, NODE, NODE_IP, PLAIN_USR, PYTHON
from ..standins import driver, kernel, paths

STANDINS = Path(__file__).parents[1] / "standins"
REAL_PROC = Path("/run/lab/real-proc")
PROC_VIEW = Path("/run/lab/proc")
CGROUP_VIEW = Path("/run/lab/cgroup")

HOST_PROGRAMS = {
    "/usr/bin/crictl": "crictl:main",
    "/usr/bin/dmesg": "logs:dmesg",
    "/usr/bin/journalctl": "logs:journalctl",
    "/usr/bin/nvidia-container-runtime": "container_runtime:main",
    "/usr/bin/nvidia-ctk": "ctk:main",
    "/usr/bin/runc": "oci_runtime:runc",
    "/usr/sbin/chroot": "smi:chroot",
    "/usr/sbin/runc": "oci_runtime:runc",
    "/usr/bin/systemctl": "systemctl:main",
    "/usr/bin/systemd-run": "systemctl:systemd_run",
    paths.CRUN: "oci_runtime:crun",
    paths.HARDWARE: "hardware:main",
    paths.NVIDIA_SMI: "smi:main",
}
IMAGE_PROGRAMS = {
    "driver-manager": "driver_manager:main",
    "gpu-operator": "gpu_operator:main",
    "gpu-workload": "workload:main",
    "nvidia-device-plugin": "device_plugin:main",
    "nvidia-driver": "driver_container:main",
    "nvidia-validator": "validator:main",
}
# The stand-in runtime does their work itself; they only have to exist.
HOOKS = ["nvidia-cdi-hook", "nvidia-container-cli", "nvidia-container-runtime-hook"]

# A container's first process gets no default action for SIGTERM, so it needs a handler.
LAUNCHER = """\
#!{lab}/python -IS
import signal, sys
signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
sys.path += ["{lab}", "{site_packages}"]
from standins.{module} import {function}
sys.exit({function}(sys.argv[1:]))
"""

# Nothing can be added to a real /proc, and runc and the kubelet need the real one. So each command
# gets a mount namespace of its own, where /proc is a folder of links.
ENTER = f"""\
#!/bin/sh
exec unshare --mount --propagation slave sh -ec '
    mount --no-mtab --bind {CGROUP_VIEW} /sys/fs/cgroup
    mount --no-mtab --bind {PROC_VIEW} /proc
    cd "$HOME"
    exec "$@"' sh "$@"
"""


def write(path: str | Path, text: str, mode: int = 0o644) -> None:
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.write_text(text)
    path.chmod(mode)


def run(command: str) -> None:
    subprocess.run(command.split(), check=True)


def mount(kind: str, target: str | Path, options: str = "rw") -> None:
    Path(target).mkdir(parents=True, exist_ok=True)
    run(f"mount --no-mtab -t {kind} -o {options} {kind} {target}")


def prepare() -> None:
    mount_filesystems()
    configure_network()
    write_system_files()
    install_standins()
    add_gpus()
    write(paths.TOOLKIT_VERSION, "1.17.8")
    write(paths.TOOLKIT_CONFIG, configs.toolkit())


def mount_filesystems() -> None:
    mount("proc", "/proc")
    for folder in ("/run", "/var/lib/kubelet", "/var/lib/containerd", "/sys/bus/pci/devices", "/dev/shm"):
        mount("tmpfs", folder, "mode=755")
    mount("proc", REAL_PROC)
    mount("devpts", "/dev/pts", "newinstance,ptmxmode=666")
    run("mount --no-mtab --make-rshared /")
    for folder in ("/tmp", "/var/tmp", "/root", "/etc/cdi", "/run/cdi", LOGS, PROC_VIEW, paths.KERNEL):
        Path(folder).mkdir(parents=True, exist_ok=True)
    for folder in ("/tmp", "/var/tmp", "/dev/shm"):
        Path(folder).chmod(0o1777)
    Path("/var/run").symlink_to("../run")
    Path("/dev/ptmx").symlink_to("pts/ptmx")
    Path("/dev/fd").symlink_to("/proc/self/fd")
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        Path("/dev", name).symlink_to(f"/proc/self/fd/{number}")


def configure_network() -> None:
    socket.sethostname(NODE)
    run("ip link add eth0 type veth peer name eth0-peer")
    run(f"ip address add {NODE_IP}/24 dev eth0")
    for link in ("lo", "eth0", "eth0-peer"):
        run(f"ip link set {link} up")
    run("ip route add default dev eth0")
    # With no kube-proxy, the node itself answers at the `kubernetes` Service's address.
    run(f"ip address add {configs.API_SERVICE_IP}/32 dev lo")


def write_system_files() -> None:
    write("/etc/passwd", "root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n")
    write("/etc/group", "root:x:0:\nnogroup:x:65534:\n")
    write("/etc/hostname", f"{NODE}\n")
    write("/etc/hosts", f"127.0.0.1 localhost\n{NODE_IP} {NODE}\n")
    write("/etc/resolv.conf", "")
    write("/etc/machine-id", f"{uuid.uuid4().hex}\n")
    write(CGROUP_VIEW / "cgroup.controllers", "cpuset cpu io memory hugetlb pids rdma misc\n")


def install_standins() -> None:
    site_packages = sysconfig.get_path("purelib")
    shutil.copytree(STANDINS, paths.LAB / "standins", ignore=shutil.ignore_patterns("__pycache__"))
    compileall.compile_dir(paths.LAB / "standins", quiet=1)
    (paths.LAB / "python").symlink_to(PYTHON)
    real_runc = shutil.which("runc", path=f"{PLAIN_USR}/sbin:{PLAIN_USR}/bin")
    shutil.copy(real_runc, paths.REAL_RUNC)
    in_images = {paths.IMAGE_BIN / name: entry for name, entry in IMAGE_PROGRAMS.items()}
    for path, entry in (HOST_PROGRAMS | in_images).items():
        module, function = entry.split(":")
        text = LAUNCHER.format(lab=paths.LAB, site_packages=site_packages, module=module, function=function)
        write(path, text, 0o755)
    for name in HOOKS:
        write(f"/usr/bin/{name}", "#!/bin/sh\n", 0o755)
    write(paths.ENTER, ENTER, 0o755)
    run(f"gcc -shared -fPIC -Wl,-soname,libnvidia-ml.so.1 -o {paths.NVML_BUILD} {paths.LAB}/standins/nvml.c")

    python = [sys.base_prefix] if sys.base_prefix != "/usr" else [PYTHON, sysconfig.get_path("stdlib")]
    lent = {str(path): str(path) for path in (*python, site_packages, paths.LAB)}
    lent |= {f"/{name}": f"{PLAIN_USR}/{name}" for name in ("lib", "lib64")}
    write(paths.LENT_TO_CONTAINERS, json.dumps(lent))


def add_gpus() -> None:
    for gpu in kernel.GPUS:
        slot = Path("/sys/bus/pci/devices", gpu.slot)
        write(slot / "vendor", "0x10de\n")
        write(slot / "device", "0x27b8\n")
        write(slot / "class", "0x030200\n")
        write(slot / "uevent", f"DRIVER=nvidia\nPCI_CLASS=30200\nPCI_ID=10DE:27B8\nPCI_SLOT_NAME={gpu.slot}\n")
    for folder in (paths.CONTAINER_DRIVER_ROOT, paths.VALIDATIONS):
        folder.mkdir(parents=True)
    kernel.boot()
    driver.install(Path("/"), DRIVER_VERSION)
    kernel.load_driver(DRIVER_VERSION)
    for name in ("modules", "driver"):
        (PROC_VIEW / name).symlink_to(paths.KERNEL / name)


def link_proc_entries() -> None:
    """Keeps the folder of links in step with the real /proc, whose processes come and go."""
    real, linked = ({path.name for path in folder.iterdir()} for folder in (REAL_PROC, PROC_VIEW))
    for name in real - linked:
        (PROC_VIEW / name).symlink_to(REAL_PROC / name)
    for name in filter(str.isdigit, linked - real):
        (PROC_VIEW / name).unlink()
