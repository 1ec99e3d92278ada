"""The NVIDIA Container Toolkit that the engine really calls."""

import posixpath
from functools import cached_property

from gputui.evidence.host import HostEvidence
from gputui.stack.configs import Table, dig, read_toml, strings
from gputui.stack.engine import Engine
from gputui.stack.versions import Version, find_version

HOST_CONFIG = "/etc/nvidia-container-runtime/config.toml"
TALOS_CONFIG = f"/usr/local{HOST_CONFIG}"
OPERATOR_FOLDER = "/usr/local/nvidia/toolkit"
OPERATOR_CONFIG = f"{OPERATOR_FOLDER}/.config/nvidia-container-runtime/config.toml"
PROGRAM_FOLDERS = ("/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin")
RUNC_OFF_PATH = ("/usr/libexec/crio/runc", "/usr/lib/cri-o-runc/sbin/runc")


class Toolkit:
    def __init__(self, host: HostEvidence, engine: Engine, image_version: Version | None = None) -> None:
        self.host = host
        self.engine = engine
        self.version = find_version(host.output("toolkit-version")) or image_version

    @cached_property
    def from_operator(self) -> bool:
        """Both installs may exist; the engine's runtime binary shows which is live."""
        runtimes = self.engine.runtimes
        if runtimes and runtimes.nvidia and (binary := runtimes.handlers[runtimes.nvidia]):
            return binary.startswith(OPERATOR_FOLDER)
        return bool(self.host.exists(OPERATOR_CONFIG))

    @property
    def config_path(self) -> str:
        if self.from_operator:
            return OPERATOR_CONFIG
        return TALOS_CONFIG if self.host.exists(TALOS_CONFIG) and not self.host.exists(HOST_CONFIG) else HOST_CONFIG

    @property
    def config(self) -> Table | None:
        if self.host.exists(self.config_path) is False:
            return {}
        return read_toml(self.host.text(self.config_path))

    @property
    def ctk(self) -> str:
        return f"{OPERATOR_FOLDER}/nvidia-ctk" if self.from_operator else "nvidia-ctk"

    @property
    def wrapper(self) -> str | None:
        return self.find_program("nvidia-container-runtime")

    @property
    def mode(self) -> str | None:
        """How devices are injected, with `auto` resolved: legacy, cdi, jit-cdi or csv."""
        if self.config is None:
            return None
        mode = str(dig(self.config, "nvidia-container-runtime", "mode") or "auto")
        if mode != "auto":
            return mode
        # nvidia-ctk is older than 1.18, so a toolkit without it is too.
        return "jit-cdi" if self.version and self.version >= (1, 18, 0) else "legacy"

    @property
    def low_level_runtimes(self) -> list[str]:
        listed = strings(dig(self.config, "nvidia-container-runtime", "runtimes"))
        return listed or ["docker-runc", "runc", "crun"]

    def candidates(self, program: str) -> list[str]:
        folders = (self.engine.distribution.bin_folder, *PROGRAM_FOLDERS)
        return [program] if "/" in program else [posixpath.join(each, program) for each in folders]

    def find_program(self, *programs: str) -> str | None:
        paths = (path for program in programs for path in self.candidates(program))
        return next((path for path in paths if self.host.exists(path)), None)

    @property
    def crun_version(self) -> Version | None:
        """Set when the wrapper hands containers to crun."""
        output = self.host.output("oci-runtime-version") or ""
        return find_version(output) if output.startswith("crun") else None

    @property
    def runc_version(self) -> Version | None:
        output = self.host.output("oci-runtime-version") or ""
        return find_version(output) if output.startswith("runc") else None

    @property
    def spec_folders(self) -> list[str]:
        """Lowest precedence first."""
        listed = strings(dig(self.config, "nvidia-container-runtime", "modes", "cdi", "spec-dirs"))
        return [folder.rstrip("/") for folder in listed] or ["/etc/cdi", "/var/run/cdi"]

    @property
    def default_kind(self) -> str:
        kind = dig(self.config, "nvidia-container-runtime", "modes", "cdi", "default-kind")
        return str(kind or "nvidia.com/gpu")

    @property
    def driver_root(self) -> str:
        return str(dig(self.config, "nvidia-container-cli", "root") or "/")

    @property
    def ldconfig(self) -> str:
        return str(dig(self.config, "nvidia-container-cli", "ldconfig") or "")

    @property
    def accepts_volume_mounts(self) -> bool:
        return dig(self.config, "accept-nvidia-visible-devices-as-volume-mounts") is True

    @property
    def no_cgroups(self) -> bool:
        return dig(self.config, "nvidia-container-cli", "no-cgroups") is True

    @property
    def ignores_unprivileged_envvar(self) -> bool:
        return dig(self.config, "accept-nvidia-visible-devices-envvar-when-unprivileged") is False
