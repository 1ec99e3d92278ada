"""Names and places that the lab's outside and inside agree on."""

import sys
from pathlib import Path

REPO = Path(__file__).resolve().parents[2]
KUBERNETES_BIN = REPO / ".lab/bin"
VENV = Path(sys.prefix)
PYTHON = Path(sys.executable).resolve()

NODE = "gpu-1"
NODE_IP = "10.200.0.1"
GPU_COUNT = 2
DRIVER_VERSION = "570.133.20"

KUBECONFIGS = Path("/etc/kubernetes")
LOGS = Path("/var/log/lab")
AUDIT_LOG = LOGS / "audit.log"
# While this exists, the interrupter keeps gputui at its point.
HOLD = Path("/tmp/hold")
# The machine's /usr without the node's stand-ins and driver.
PLAIN_USR = Path("/opt/machine/usr")

NODE_ENV = {
    "PATH": f"{VENV}/bin:{KUBERNETES_BIN}:/usr/sbin:/usr/bin:/sbin:/bin",
    "HOME": "/root",
    "USER": "root",
    "LANG": "C.UTF-8",
    "KUBECONFIG": f"{KUBECONFIGS}/admin.conf",
}
