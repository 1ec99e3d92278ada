"""The text of a simulated host's configuration files."""

from gputui.repair.diffs import as_yaml

LIBRARIES = "/usr/lib/x86_64-linux-gnu"


def toolkit_config(mode: str = "auto", runtimes: str = '"runc", "crun"', cli: str = "load-kmods = true") -> str:
    return f"""\
disable-require = false

[nvidia-container-cli]
ldconfig = "@/sbin/ldconfig.real"
{cli}

[nvidia-container-runtime]
log-level = "info"
mode = "{mode}"
# The first of these that exists runs the containers.
runtimes = [{runtimes}]
"""


def containerd_config(default: str, folder: str = "/usr/bin") -> str:
    return f"""\
version = 2

[plugins."io.containerd.grpc.v1.cri".containerd]
default_runtime_name = "{default}"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"
options = {{ SystemdCgroup = true }}

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.nvidia]
runtime_type = "io.containerd.runc.v2"
options = {{ SystemdCgroup = true, BinaryName = "{folder}/nvidia-container-runtime" }}
"""


PLAIN_CONTAINERD = """\
version = 2

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
SystemdCgroup = true
"""
CRIO_DROP_IN = """\
[crio.runtime]
default_runtime = "nvidia"

[crio.runtime.runtimes.nvidia]
runtime_path = "/usr/bin/nvidia-container-runtime"
"""


def cdi_spec(uuids: list[str], driver: str) -> str:
    nodes = [[{"path": f"/dev/nvidia{index}"}] for index in range(len(uuids))]
    named = [*zip(uuids, nodes, strict=True), ("all", [dict(each[0]) for each in nodes])]
    libraries = [f"{LIBRARIES}/{name}.so.{driver}" for name in ("libcuda", "libnvidia-ml")]
    return as_yaml(
        {
            "cdiVersion": "0.5.0",
            "kind": "nvidia.com/gpu",
            "devices": [{"name": name, "containerEdits": {"deviceNodes": each}} for name, each in named],
            "containerEdits": {
                "deviceNodes": [{"path": "/dev/nvidiactl"}],
                "mounts": [{"hostPath": path, "containerPath": path} for path in libraries],
            },
        }
    )
