"""dmesg and journalctl. Both print everything, in ISO format, whatever their flags."""

import sys

from . import kernel
from .paths import JOURNAL


def dmesg(argv: list[str]) -> None:
    sys.stdout.write(kernel.LOG.read_text())


def journalctl(argv: list[str]) -> None:
    sys.stdout.write(JOURNAL.read_text())
