"""The log formats of NVIDIA's programs."""

import sys
from datetime import datetime, timezone


def say(line: str) -> None:
    sys.stderr.write(f"{line}\n")


def klog(severity: str, source: str, message: str) -> None:
    say(f"{severity}{datetime.now(timezone.utc):%m%d %H:%M:%S.%f}       1 {source}] {message}")


def go_log(message: str) -> None:
    say(f"{datetime.now(timezone.utc):%Y/%m/%d %H:%M:%S} {message}")


def logrus(level: str, message: str) -> None:
    say(f'time="{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%SZ}" level={level} msg="{message}"')
