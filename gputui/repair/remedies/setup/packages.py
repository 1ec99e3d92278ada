"""The commands that install a host's driver and toolkit. gputui shows them, and never runs them."""

from gputui.stack.known_issues import DRIVER_BRANCH
from gputui.stack.system import System

_TOOLKIT = "https://nvidia.github.io/libnvidia-container"
_KEYRING = "/usr/share/keyrings/nvidia-container-toolkit-keyring.gpg"
_EPEL = "https://dl.fedoraproject.org/pub/epel/epel-release-latest-{}.noarch.rpm"
REBOOT = "systemctl reboot"


def _cuda_repository(system: System) -> str:
    architecture = {"amd64": "x86_64", "arm64": "sbsa"}.get(system.architecture, "$(uname -m | sed s/aarch64/sbsa/)")
    return f"https://developer.download.nvidia.com/compute/cuda/repos/{system.family}{system.release}/{architecture}"


def install(system: System, package: str) -> list[str]:
    tool = {"ubuntu": "apt-get", "debian": "apt-get", "rhel": "dnf"}.get(system.family)
    return [f"{tool} install -y {package}"] if tool else []


def block_modules(system: System, modules: list[str]) -> list[str]:
    rebuild = {"ubuntu": "update-initramfs -u", "debian": "update-initramfs -u"}.get(system.family, "dracut --force")
    lines = "".join(f"blacklist {module}\\n" for module in modules)
    return [f"printf '{lines}' > /etc/modprobe.d/blacklist-for-nvidia.conf", rebuild, REBOOT]


def driver(system: System, open_modules: bool, signed: bool) -> list[str]:
    """Empty for a system whose packages are not known."""
    if system.family == "ubuntu":
        # These modules come built and signed.
        return [
            "apt-get update",
            "apt-get install -y ubuntu-drivers-common",
            f"ubuntu-drivers install --gpgpu nvidia:{DRIVER_BRANCH}-server{'-open' * open_modules}",
            f"apt-get install -y nvidia-utils-{DRIVER_BRANCH}-server",
            REBOOT,
        ]
    repository = _cuda_repository(system)
    package = "nvidia-open" if open_modules else f"cuda-drivers-{DRIVER_BRANCH}"
    if system.family == "debian":
        commands = [
            "apt-get update",
            "apt-get install -y ca-certificates curl linux-headers-$(uname -r)",
            f"curl -fsSLO {repository}/cuda-keyring_1.1-1_all.deb",
            "dpkg -i cuda-keyring_1.1-1_all.deb",
            "apt-get update",
            f"apt-get install -y {package}",
        ]
    elif system.family == "rhel":
        stream = f"nvidia-driver:{DRIVER_BRANCH}-{'open' if open_modules else 'dkms'}"
        commands = [
            "dnf install -y dnf-plugins-core kernel-devel-$(uname -r) kernel-headers",
            f"dnf install -y {_EPEL.format(system.release)}",
            f"dnf config-manager --add-repo {repository}/cuda-rhel{system.release}.repo",
            # Release 10 has no modules.
            f"dnf module install -y {stream}" if system.release in ("8", "9") else f"dnf install -y {package}",
        ]
    else:
        return []
    enrol = [*install(system, "mokutil"), "mokutil --import /var/lib/dkms/mok.pub"] if signed else []
    return [*commands, *enrol, REBOOT]


def fabric_manager(system: System, version: str) -> list[str]:
    """It must have exactly the driver's version. NVIDIA renamed its packages with branch 580."""
    branch = version.partition(".")[0]
    recent = int(branch) >= 580
    if system.family == "rhel":
        return install(system, f"nvidia-fabric{'' if recent else '-'}manager-{version}")
    name = "nvidia-fabricmanager" + ("" if recent and system.family == "debian" else f"-{branch}")
    return install(system, f"'{name}={version}-*'")


def toolkit(system: System) -> list[str]:
    """They also upgrade one that is there."""
    if system.family == "rhel":
        name = "nvidia-container-toolkit"
        fetch = f"curl -fsSL -o /etc/yum.repos.d/{name}.repo {_TOOLKIT}/stable/rpm/{name}.repo"
        return [fetch, f"dnf install -y --best {name}"]
    if system.family == "other":
        return []
    source = f"deb [signed-by={_KEYRING}] {_TOOLKIT}/stable/deb/$(ARCH) /"
    return [
        "apt-get update",
        "apt-get install -y ca-certificates curl gnupg",
        f"curl -fsSL {_TOOLKIT}/gpgkey | gpg --dearmor --yes -o {_KEYRING}",
        f"echo '{source}' > /etc/apt/sources.list.d/nvidia-container-toolkit.list",
        "apt-get update",
        "apt-get install -y nvidia-container-toolkit",
    ]
