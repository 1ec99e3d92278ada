"""Another machine to run gputui on, and a real sshd on the node.

The bastion shares the lab's network. It has its own name and machine id, and none of the node's configuration,
sockets or GPUs, so whatever gputui learns or changes from there has gone through a transport.
"""

from contextlib import contextmanager

from tests.lab.layout import KUBERNETES_BIN, NODE, NODE_IP

_BECOME = """
hostname bastion
echo 0123456789abcdef0123456789abcdef >/tmp/bastion-id
mount --no-mtab --bind /tmp/bastion-id /etc/machine-id
for folder in /etc/containerd /etc/cdi /etc/nvidia-container-runtime /run/containerd /run/cdi /sys/bus/pci/devices; do
    mount --no-mtab -t tmpfs -o ro tmpfs $folder
done
for program in systemctl systemd-run nvidia-ctk nvidia-smi; do mount --no-mtab --bind /bin/false /usr/bin/$program; done
exec "$@"
"""
BASTION = ["unshare", "--uts", "--mount", "--propagation", "slave", "sh", "-ec", _BECOME, "sh"]

_KEYS = f"""
echo 'sshd:x:74:65534::/var/empty:/bin/false' >>/etc/passwd
mkdir -p /var/empty /root/.ssh /etc/ssh
ssh-keygen -q -t ed25519 -N '' -f /etc/ssh/host_key
ssh-keygen -q -t ed25519 -N '' -f /root/.ssh/id_ed25519
install -m 644 /root/.ssh/id_ed25519.pub /etc/ssh/authorized_keys
echo "{NODE},{NODE_IP},127.0.0.1 $(cat /etc/ssh/host_key.pub)" >/root/.ssh/known_hosts
"""
_CONFIG = f"""
SshdSessionPath {KUBERNETES_BIN.parent}/libexec/sshd-session
SshdAuthPath {KUBERNETES_BIN.parent}/libexec/sshd-auth
HostKey /etc/ssh/host_key
AuthorizedKeysFile /etc/ssh/authorized_keys
StrictModes no
PidFile /run/sshd.pid
PerSourcePenalties no
MaxStartups 100
"""


@contextmanager
def sshd(lab):
    """Root's key opens every account, and root knows the host's key."""
    lab.run(["sh", "-ec", _KEYS], check=True)
    lab.write("/etc/ssh/sshd_config", _CONFIG)
    with lab.background([KUBERNETES_BIN / "sshd", "-D", "-f", "/etc/ssh/sshd_config", "-E", "/var/log/lab/sshd.log"]):
        lab.wait_for(lambda: lab.exists("/run/sshd.pid"), "sshd to listen")
        yield


def from_bastion(lab, *arguments, status=0, **options):
    done = lab.run([*BASTION, "gputui", *arguments], timeout=400, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr
