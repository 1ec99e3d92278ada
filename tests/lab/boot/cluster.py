"""Starts the control plane, containerd and the kubelet."""

import json
import secrets
import subprocess
import time

from .. import configs
from ..layout import AUDIT_LOG, KUBECONFIGS, LOGS, NODE_IP
from . import images
from .host import run, write
from .systemd import Systemd, Unit

PKI = KUBECONFIGS / "pki"
# admin: the engineer. guest: no rights until a test binds a role. lab: the harness, which is not audited.
# viewer and repairer: the groups that the roles in deploy/ are bound to. counted: its reads are audited too.
USER_GROUPS = {
    "admin": "system:masters",
    "counted": "system:masters",
    "guest": "guests",
    "lab": "system:masters",
    "repairer": "gputui-repairers",
    "viewer": "gputui-viewers",
}
HARNESS = f"--kubeconfig={KUBECONFIGS}/lab.conf"

ETCD = "etcd --data-dir=/var/lib/etcd --unsafe-no-fsync --heartbeat-interval=10 --election-timeout=100"
API_SERVER = f"""kube-apiserver --etcd-servers=http://127.0.0.1:2379 --cert-dir={PKI}
    --advertise-address={NODE_IP} --secure-port=443 --service-cluster-ip-range={configs.API_SERVICE_IP}/24
    --token-auth-file={PKI}/tokens.csv --authorization-mode=RBAC --allow-privileged
    --service-account-key-file={PKI}/sa.key --service-account-signing-key-file={PKI}/sa.key
    --service-account-issuer=https://kubernetes.default.svc --endpoint-reconciler-type=none
    --kubelet-preferred-address-types=InternalIP
    --audit-policy-file={KUBECONFIGS}/audit.yaml --audit-log-path={AUDIT_LOG}"""
CONTROLLER_MANAGER = f"""kube-controller-manager {HARNESS} --leader-elect=false --secure-port=0
    --root-ca-file={PKI}/apiserver.crt --kube-api-qps=200 --kube-api-burst=400
    --controllers=daemonset,deployment,replicaset,statefulset,job,disruption,garbagecollector,namespace,podgc,\
nodelifecycle,serviceaccount,root-ca-cert-publisher,clusterrole-aggregation,ttl-after-finished"""
SCHEDULER = f"kube-scheduler {HARNESS} --leader-elect=false --secure-port=0"
# The config file says systemd, as a real node's would; no systemd is here to manage cgroups.
KUBELET = f"""kubelet {HARNESS} --config=/var/lib/kubelet/config.yaml --node-ip={NODE_IP}
    --cgroup-driver=cgroupfs"""


def write_credentials() -> None:
    tokens = {user: secrets.token_hex(16) for user in USER_GROUPS}
    rows = [f"{tokens[user]},{user},{user},{group}\n" for user, group in USER_GROUPS.items()]
    write(PKI / "tokens.csv", "".join(rows), 0o600)
    run(f"openssl ecparam -name prime256v1 -genkey -noout -out {PKI}/sa.key")
    server = {"server": f"https://{NODE_IP}", "certificate-authority": f"{PKI}/apiserver.crt"}
    for user, token in tokens.items():
        kubeconfig = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "lab",
            "clusters": [{"name": "lab", "cluster": server}],
            "users": [{"name": user, "user": {"token": token}}],
            "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": user}}],
        }
        write(KUBECONFIGS / f"{user}.conf", json.dumps(kubeconfig, indent=2), 0o600)


def wait_for_api_server() -> None:
    deadline = time.monotonic() + 90
    while subprocess.run(["kubectl", HARNESS, "get", "--raw=/readyz"], capture_output=True).returncode:
        if time.monotonic() > deadline:
            log = (LOGS / "kube-apiserver.log").read_text()
            raise TimeoutError(f"the API server did not become ready:\n{log[-3000:]}")
        time.sleep(0.3)


def start(systemd: Systemd) -> None:
    write_credentials()
    write(KUBECONFIGS / "audit.yaml", configs.AUDIT_POLICY)
    write(configs.CONTAINERD_CONFIG, configs.containerd())
    write("/etc/cni/net.d/10-lab.conflist", configs.CNI)
    write("/var/lib/kubelet/config.yaml", configs.KUBELET)

    def add(description: str, command: str, ready_socket: str | None = None) -> None:
        argv = command.split()
        systemd.add(Unit(argv[0], description, argv, ready_socket))

    add("etcd", ETCD)
    add("Kubernetes API server", API_SERVER)
    add("containerd container runtime", "containerd", "/run/containerd/containerd.sock")
    images.load()
    wait_for_api_server()
    add("Kubernetes controller manager", CONTROLLER_MANAGER)
    add("Kubernetes scheduler", SCHEDULER)
    add("kubelet: The Kubernetes Node Agent", KUBELET)
