"""What is looked at on every host: files to read, files to note by name, and services."""

from gputui.stack.cdi import REFRESH_FILES
from gputui.stack.distributions import DISTRIBUTIONS
from gputui.stack.driver import CONTAINER_ROOT, DEV_CHAR_LINK, DEV_CHAR_RULE
from gputui.stack.engine import CRIO_CONFIG, CRIO_DROP_INS, DOCKER_CONFIG, ENGINE_UNITS, POD_CGROUPS
from gputui.stack.operator import VALIDATIONS
from gputui.stack.system import LOCKDOWN, OS_RELEASE, SIGNATURES_ENFORCED
from gputui.stack.toolkit import HOST_CONFIG, OPERATOR_CONFIG, OPERATOR_FOLDER, RUNC_OFF_PATH, TALOS_CONFIG

PCI = [f"/sys/bus/pci/devices/*/{name}" for name in ("vendor", "class", "uevent")]
READ = [
    "/proc/modules",
    "/proc/driver/nvidia/version",
    *PCI,
    "/sys/fs/selinux/enforce",
    OS_RELEASE,
    LOCKDOWN,
    SIGNATURES_ENFORCED,
    *REFRESH_FILES,
    DEV_CHAR_RULE,
    "/etc/crio/conf.d/*",
    TALOS_CONFIG,
    HOST_CONFIG,
    OPERATOR_CONFIG,
    "/etc/containerd/*.toml",
    CRIO_CONFIG,
    f"{CRIO_DROP_INS}/*",
    DOCKER_CONFIG,
    f"{VALIDATIONS}/*-ready",
    *(path for each in DISTRIBUTIONS for path in (each.containerd_config, each.kubelet_config, each.template) if path),
    *(f"{each.containerd_config.rpartition('/')[0]}/*.tmpl" for each in DISTRIBUTIONS if each.settings),
    *(f"{each.settings}/*gputui*" for each in DISTRIBUTIONS if each.settings),
]
_LIBRARY_FOLDERS = ("/usr/lib", "/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/usr/lib/aarch64-linux-gnu")
_OTHER_DRIVER_FOLDERS = ("/usr/local/lib", "/usr/local/glibc/usr/lib", "/home/kubernetes/bin/nvidia/lib64")
NOTE = [
    "/sys/fs/cgroup/cgroup.controllers",
    *POD_CGROUPS,
    "/dev/nvidia*",
    DEV_CHAR_LINK,
    *(f"{root}/sbin/ldconfig*" for root in ("", CONTAINER_ROOT)),
    *(f"{folder}/libnvidia-ml.so*" for folder in _OTHER_DRIVER_FOLDERS),
    "/usr/bin/nvidia-smi",
    f"{OPERATOR_FOLDER}/nvidia-c*",
    *RUNC_OFF_PATH,
    *(f"{root}{folder}/libnvidia-ml.so*" for root in ("", CONTAINER_ROOT) for folder in _LIBRARY_FOLDERS),
]
UNITS = list(
    dict.fromkeys(
        [
            *ENGINE_UNITS.values(),
            *(unit for each in DISTRIBUTIONS for unit in (*each.engine_units, each.kubelet_unit) if unit),
            *(
                f"nvidia-{name}.service"
                for name in ("persistenced", "fabricmanager", "cdi-refresh", "gridd", "k8s-device-plugin")
            ),
        ]
    )
)
