"""An engineer on the node who is not root, and the real sudo."""

from tests.lab.layout import KUBECONFIGS

PASSWORD = "correct-horse"
HOME = "/home/ada"
BECOME = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups"]
BECOME += ["env", f"HOME={HOME}", "USER=ada", f"KUBECONFIG={HOME}/kubeconfig", "sh", "-c", 'cd && exec "$@"', "sh"]

# The machine's sudo belongs to a root that the lab does not know, so the lab's root makes a copy of its own.
_ADD_ENGINEER = f"""
echo 'ada:x:1000:1000::{HOME}:/bin/sh' >>/etc/passwd
echo 'ada:x:1000:' >>/etc/group
printf 'root:*:20000::::::\\nada:%s:20000::::::\\n' "$(openssl passwd -6 {PASSWORD})" >/etc/shadow
install -d -o ada -g ada {HOME}
install -o ada -m 600 {KUBECONFIGS}/admin.conf {HOME}/kubeconfig
chmod 755 {KUBECONFIGS}/pki
cp /usr/bin/sudo /tmp/sudo && install -m 4755 /tmp/sudo /usr/bin/sudo
install -m 644 /usr/libexec/sudo/sudoers.so /opt/lab/sudoers.so
echo 'Path plugin_dir /opt/lab/' >/etc/sudo.conf
mkdir /etc/pam.d
printf 'auth required pam_unix.so\\naccount required pam_permit.so\\nsession required pam_permit.so\\n' >/etc/pam.d/sudo
printf 'Defaults !fqdn, use_pty\\nada ALL=(ALL) ALL\\n' >/etc/sudoers
chmod 440 /etc/sudoers /etc/shadow
"""


def add_engineer(lab):
    """`ada` is the cluster's admin, and sudo asks for her password."""
    lab.run(["sh", "-ec", _ADD_ENGINEER], check=True)
