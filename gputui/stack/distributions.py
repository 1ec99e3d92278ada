"""Where each Kubernetes distribution keeps its container engine."""

from dataclasses import dataclass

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
    bin_folder: str = "/usr/bin"
    crictl: tuple[str, ...] = ("crictl",)


def _rancher(name: str, units: tuple[str, ...], bin_folder: str) -> Distribution:
    etc = f"/var/lib/rancher/{name}/agent/etc"
    return Distribution(
        name,
        containerd_config=f"{etc}/containerd/config.toml",
        kubelet_config=f"{etc}/kubelet.conf.d/00-{name}-defaults.conf",
        engine_units=units,
        settings=f"/etc/rancher/{name}/config.yaml.d",
        bin_folder=bin_folder,
        crictl=(f"{bin_folder}/crictl", "--runtime-endpoint", "unix:///run/k3s/containerd/containerd.sock"),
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
    crictl=("crictl", "--runtime-endpoint", "unix:///var/snap/microk8s/common/run/containerd.sock"),
)
DISTRIBUTIONS = (K3S, RKE2, MICROK8S, STOCK)


def distribution_of(node: Node, host: HostEvidence) -> Distribution:
    version = node.status.node_info.kubelet_version
    for distribution in (K3S, RKE2):
        # Files may be left over from an earlier install, so the kubelet's own word comes first.
        if f"+{distribution.name}" in version or (not version and host.exists(distribution.containerd_config)):
            return distribution
    if "microk8s.io/cluster" in node.metadata.labels or host.exists(MICROK8S.containerd_config):
        return MICROK8S
    return STOCK
