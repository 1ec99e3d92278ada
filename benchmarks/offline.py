"""Times what needs no cluster, with gputui installed from a wheel outside the checkout."""

import json
import random
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

from benchmarks.measure import report, to_the_end, until_shown

REPO = Path(__file__).parents[1]
SMALL_CAPTURE = REPO / "tests/diagnosis/cases/core/unhealthy-after-daemon-reload.yaml"


def install(folder: Path) -> str:
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", REPO], check=True)
    return str(folder / "venv/bin/gputui")


def write_log(path: Path, megabytes: int) -> None:
    """No two lines alike, with one fault in the middle."""
    chance = random.Random(0)
    words = ["pod", "error", "failed", "nvidia", "device", "sync", "mount", "driver", "volume", "not", "to", "GPU"]
    with path.open("w") as log:
        for half in range(2):
            while log.tell() < (half + 1) * megabytes * 500_000:
                said, name = " ".join(chance.choices(words, k=9)), uuid.UUID(int=chance.getrandbits(128))
                log.write(f'I0102 03:00:{chance.random() * 60:09.6f} 1 x.go:1] "{said}" id={name}\n')
            log.write("" if half else "NVRM: Xid (PCI:0000:17:00): 79, GPU has fallen off the bus.\n")


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        gputui, log = install(folder), folder / "long.log"
        write_log(log, 100)
        found = subprocess.run([gputui, "diagnose", "--from", log, "-o", "json"], capture_output=True, check=False)
        assert [each["cause"] for each in json.loads(found.stdout)["findings"]] == ["gpu-fell-off-bus"]
        report("`gputui --help`", lambda: to_the_end([gputui, "--help"]))
        report("`gputui demo`, to its first finding", lambda: until_shown([gputui, "demo"], "device-access-lost"))
        report(
            "`diagnose --from` a 3-node capture", lambda: to_the_end([gputui, "diagnose", "--from", str(SMALL_CAPTURE)])
        )
        report("`diagnose --from` a 100 MB log", lambda: to_the_end([gputui, "diagnose", "--from", str(log)]))
