"""Runs the benchmarks, and prints what docs/performance.md holds. It needs root, for the lab."""

import argparse
import shutil
import subprocess

from benchmarks import fleet, offline, remote
from tests.lab.lab import Lab
from tests.lab.layout import KUBERNETES_BIN, REPO

PARTS = ["offline", "remote", *map(str, fleet.SIZES)]


def fleets(sizes):
    if not shutil.which("k9s", path=KUBERNETES_BIN):
        subprocess.run(["micromamba", "install", "-qy", "-p", REPO / ".lab", "-c", "conda-forge", "k9s"], check=True)
    with Lab() as lab:
        # They would notice that the nodes have no real kubelets.
        lab.run(["systemctl", "stop", "kube-controller-manager", "kube-scheduler", "kubelet"], check=True)
        command = ["python", "-c", f"from benchmarks import fleet; fleet.run({sizes})"]
        subprocess.run(lab.argv(command, {"PYTHONPATH": str(REPO)}), check=True)


parser = argparse.ArgumentParser(prog="scripts/benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}; by default all")
parts = parser.parse_args().parts or PARTS
if unknown := set(parts) - set(PARTS):
    parser.error(f"there is no part {unknown.pop()}")
if "offline" in parts:
    offline.main()
if "remote" in parts:
    remote.main()
if sizes := [size for size in fleet.SIZES if str(size) in parts]:
    fleets(sizes)
