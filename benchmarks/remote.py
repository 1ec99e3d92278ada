"""Times a diagnosis of the lab's node with its host read locally, through ssh and through a helper pod."""

import subprocess

from benchmarks.measure import report, to_the_end
from tests.lab import scenarios
from tests.lab.bastion import sshd
from tests.lab.lab import Lab
from tests.lab.layout import NODE, REPO


def compare() -> None:
    for via in ([], ["--via", "ssh"], ["--via", "pod"]):
        argv = ["gputui", "diagnose", "--node", NODE, *via]
        report(f"`{' '.join(argv)}`", lambda argv=argv: to_the_end(argv))


def main() -> None:
    with Lab() as lab, sshd(lab):
        scenarios.healthy(lab)
        command = ["python", "-c", "from benchmarks import remote; remote.compare()"]
        subprocess.run(lab.argv(command, {"PYTHONPATH": str(REPO)}), check=True)
