#!/bin/sh
# Installs what the lab needs. Where it cannot, it says why and exits 0, and the lab's tests skip.
set -eu

prefix="$(cd "$(dirname "$0")/../.." && pwd)/.lab"
packages="busybox-static containerd containernetworking-plugins gcc iproute2 libc6-dev mount openssl procps runc sudo time tmux util-linux"
kubernetes=1.34

give_up() {
    echo "The lab is not installed: $1. Its tests will skip." >&2
    exit 0
}

[ "$(id -u)" = 0 ] || give_up "it needs root"
command -v apt-get >/dev/null || give_up "it needs apt-get, to install $packages"

missing=
for package in $packages; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
done
if [ -n "$missing" ]; then
    apt-get update -qq || echo "apt-get update failed; trying the lists already here." >&2
    # --no-remove: Debian's containerd would otherwise replace Docker's.
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends --no-remove $missing ||
        give_up "apt-get could not install$missing"
fi

has_kubernetes() {
    for program in etcd helm kube-apiserver kube-controller-manager kube-scheduler kubectl ssh sshd; do
        [ -x "$prefix/bin/$program" ] || return 1
    done
    "$prefix/bin/kubelet" --version 2>/dev/null | grep -qF "v$kubernetes."
}

if ! has_kubernetes; then
    command -v micromamba >/dev/null || give_up "it needs micromamba, to install etcd, Helm, OpenSSH and Kubernetes $kubernetes"
    rm -rf "$prefix"
    micromamba create -q -y -p "$prefix" -c conda-forge etcd "kubernetes-helm>=4" "openssh>=10" \
        "kubernetes-server=$kubernetes" "kubernetes-node=$kubernetes" "kubernetes-client=$kubernetes" ||
        give_up "micromamba could not install etcd, Helm, OpenSSH and Kubernetes $kubernetes"
fi
echo "The lab is installed."
