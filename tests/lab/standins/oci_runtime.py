"""The node's runc and crun. Both are the real runc, plus what the lab's containers need from the node."""

import json

from . import device_rules
from .bundle import Bundle, hand_over
from .paths import DEVICE_RULES, KERNEL, LENT_TO_CONTAINERS, REAL_RUNC

SYSTEMD_FLAG = "--systemd-cgroup"


def prepare(argv: list[str]) -> Bundle | None:
    bundle = Bundle.being_created(argv)
    if bundle:
        # Lending Python here keeps the images tiny, and the manifests free of lab-only volumes.
        for destination, source in json.loads(LENT_TO_CONTAINERS.read_text()).items():
            bundle.bind(source, destination)
        bundle.bind(KERNEL, KERNEL, "rw")
        device_rules.folder(bundle.path).mkdir(exist_ok=True)
        bundle.bind(device_rules.folder(bundle.path), DEVICE_RULES)
        if SYSTEMD_FLAG in argv:
            device_rules.mark(bundle.path, device_rules.SYSTEMD)
        bundle.save()
    return bundle


def run_real_runc(argv: list[str]) -> None:
    hand_over(REAL_RUNC, [arg for arg in argv if arg != SYSTEMD_FLAG])


def runc(argv: list[str]) -> None:
    prepare(argv)
    run_real_runc(argv)


def crun(argv: list[str]) -> None:
    if argv == ["--version"]:
        print("crun version 1.21\nrundir: /run/crun\nspec: 1.0.0\n+SYSTEMD +SELINUX +CAP +SECCOMP +EBPF +YAJL")
        return
    if bundle := prepare(argv):
        # From 1.18, crun hands the device rules to systemd as the container starts.
        device_rules.apply_declared(bundle.path)
    run_real_runc(argv)
