"""Where each Kubernetes distribution keeps its container engine."""

from dataclasses import dataclass, replace

from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Node


@dataclass(frozen=True)
class Distribution:
    name: str
    containerd_config: str
    kubelet_config: str
    # The first of these that systemd knows runs the engine.
    engine_units: tuple[str, ...] = ()
    # Set where the kubelet can be stopped while the engine stays up.
    kubelet_unit: str | None = None
    # The file that `containerd_config` is generated from.
    template: str | None = None
    # The folder of the distribution's own settings, where it generates the engine's.
    settings: str | None = None
    # Set where host files are not to be edited; it says how the engine is configured instead.
    configured_by: str | None = None
    socket: str = "/run/containerd/containerd.sock"
    bin_folder: str = "/usr/bin"

    @property
    def generates_config(self) -> bool:
        return bool(self.settings or self.template)

    @property
    def crictl(self) -> tuple[str, ...]:
        program = f"{self.bin_folder}/crictl" if self.settings else "crictl"
        return (program,) if self.socket == STOCK.socket else (program, "--runtime-endpoint", f"unix://{self.socket}")


def _rancher(name: str, units: tuple[str, ...], bin_folder: str) -> Distribution:
    etc = f"/var/lib/rancher/{name}/agent/etc"
    return Distribution(
        name,
        containerd_config=f"{etc}/containerd/config.toml",
        kubelet_config=f"{etc}/kubelet.conf.d/00-{name}-defaults.conf",
        engine_units=units,
        settings=f"/etc/rancher/{name}/config.yaml.d",
        bin_folder=bin_folder,
        socket="/run/k3s/containerd/containerd.sock",
    )


STOCK = Distribution(
    "Kubernetes", "/etc/containerd/config.toml", "/var/lib/kubelet/config.yaml", kubelet_unit="kubelet.service"
)
K3S = _rancher("k3s", ("k3s.service", "k3s-agent.service"), "/var/lib/rancher/k3s/data/current/bin")
RKE2 = _rancher("rke2", ("rke2-server.service", "rke2-agent.service"), "/var/lib/rancher/rke2/bin")
MICROK8S = Distribution(
    "MicroK8s",
    containerd_config="/var/snap/microk8s/current/args/containerd.toml",
    kubelet_config="/var/snap/microk8s/current/args/kubelet",
    engine_units=("snap.microk8s.daemon-containerd.service",),
    template="/var/snap/microk8s/current/args/containerd-template.toml",
    bin_folder="/snap/microk8s/current/bin",
    socket="/var/snap/microk8s/common/run/containerd.sock",
)
K0S = Distribution(
    "k0s",
    containerd_config="/etc/k0s/containerd.toml",
    kubelet_config="/var/lib/k0s/kubelet-config.yaml",
    engine_units=("k0sworker.service", "k0scontroller.service"),
    configured_by="a drop-in in /etc/k0s/containerd.d/, which k0s merges and loads by itself",
    socket="/run/k0s/containerd.sock",
    bin_folder="/var/lib/k0s/bin",
)
TALOS = Distribution(
    "Talos",
    containerd_config="/etc/cri/conf.d/cri.toml",
    kubelet_config="/etc/kubernetes/kubelet.yaml",
    configured_by="the nvidia-container-toolkit system extension, and /etc/cri/conf.d/20-customization.part in the "
    "machine config",
    bin_folder="/usr/local/bin",
)
OPENSHIFT = replace(
    STOCK,
    name="OpenShift",
    kubelet_config="/etc/kubernetes/kubelet.conf",
    configured_by="the GPU Operator's toolkit pod, or a MachineConfig",
)
GKE = replace(
    STOCK,
    name="GKE",
    kubelet_config="/home/kubernetes/kubelet-config.yaml",
    configured_by="the node pool's image and its gpu-driver-version setting",
    bin_folder="/home/kubernetes/bin/nvidia/bin",
)
BOTTLEROCKET = replace(
    STOCK,
    name="Bottlerocket",
    kubelet_config="/etc/kubernetes/kubelet/config",
    configured_by="the image's -nvidia variant and its settings API",
)
EKS = replace(STOCK, name="EKS", kubelet_config="/etc/kubernetes/kubelet/config.json")
DISTRIBUTIONS = (K3S, RKE2, MICROK8S, K0S, TALOS, OPENSHIFT, GKE, BOTTLEROCKET, EKS, STOCK)


def distribution_of(node: Node, host: HostEvidence) -> Distribution:
    info, labels = node.status.node_info, node.metadata.labels
    signs = (
        (K3S, "+k3s" in info.kubelet_version),
        (RKE2, "+rke2" in info.kubelet_version),
        (K0S, "+k0s" in info.kubelet_version),
        (MICROK8S, "microk8s.io/cluster" in labels or host.exists(MICROK8S.containerd_config)),
        (TALOS, "Talos" in info.os_image),
        (OPENSHIFT, "node.openshift.io/os_id" in labels or "CoreOS" in info.os_image),
        (BOTTLEROCKET, "Bottlerocket" in info.os_image),
        (GKE, "-gke." in info.kubelet_version),
        (EKS, "-eks-" in info.kubelet_version),
    )
    # Files may be left over from an earlier install, so they count only where there is no Node to ask.
    by_files = (each for each in (K3S, RKE2, K0S) if not info.kubelet_version and host.exists(each.containerd_config))
    return next((distribution for distribution, shown in signs if shown), next(by_files, STOCK))
