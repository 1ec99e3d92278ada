"""Whether this machine can run the lab."""

import functools
import importlib.util
import os
import platform
import shutil
import subprocess
from pathlib import Path

from .layout import KUBERNETES_BIN

SYSTEM_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
SYSTEM_PROGRAMS = "busybox containerd ctr gcc ip nsenter openssl pivot_root ps runc setpriv sudo tmux unshare"
KUBERNETES_PROGRAMS = "etcd helm kube-apiserver kube-controller-manager kube-scheduler kubectl kubelet ssh sshd"


@functools.cache
def why_lab_cannot_run() -> str | None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        return "the lab needs Linux on x86_64"
    if os.geteuid() != 0:
        return "the lab needs root, to map a range of user ids"
    missing = [name for name in SYSTEM_PROGRAMS.split() if not shutil.which(name, path=SYSTEM_PATH)]
    missing += [name for name in KUBERNETES_PROGRAMS.split() if not (KUBERNETES_BIN / name).exists()]
    if not Path("/usr/lib/cni/ptp").exists():
        missing.append("the CNI plugins")
    if missing:
        return f"the lab needs {', '.join(missing)}: run tests/lab/install.sh"
    if not importlib.util.find_spec("grpc"):
        return "the lab needs grpcio: install the dev extra"
    trial = subprocess.run(
        ["unshare", "--mount", "unshare", "--user", "--map-root-user", "--net", "--pid", "--fork", "true"],
        capture_output=True,
        text=True,
    )
    if trial.returncode:
        return f"the lab needs namespaces: {trial.stderr.strip()}"
    return None
