"""`--debug-log`: what the `gputui` logger says, in a private file."""

import logging
import os
import platform
import shlex
import stat
import sys
from contextlib import suppress
from importlib.metadata import version

import click

from gputui.evidence.text import plain


class _WithoutSecrets(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return plain(super().format(record))


def _open_private(path: str, flags: int) -> int:
    """Root may be told to log into /tmp, where anyone can have put a link or a file of that name."""
    descriptor = os.open(path, flags | os.O_NOFOLLOW | os.O_NONBLOCK, 0o600)
    found = os.fstat(descriptor)
    if not stat.S_ISREG(found.st_mode) or found.st_uid != os.geteuid() or found.st_mode & 0o077 or found.st_nlink > 1:
        os.close(descriptor)
        raise OSError(0, "it is not a private file of yours")
    return descriptor


def start(context: click.Context, path: str) -> None:
    """Libraries' loggers stay off: theirs print headers, and with them tokens."""
    try:
        file = open(path, "a", encoding="utf-8", opener=_open_private)  # noqa: SIM115 - closed with the context
    except OSError as error:
        raise click.BadParameter(f"cannot write {path}: {error.strerror}. Name a new file.") from None
    handler, log = logging.StreamHandler(file), logging.getLogger("gputui")
    handler.setFormatter(_WithoutSecrets("%(asctime)s %(process)d %(threadName)s %(name)s: %(message)s"))
    # A full disk must not scatter tracebacks over a repair.
    logging.raiseExceptions = False
    log.addHandler(handler)
    log.setLevel(logging.DEBUG)
    log.propagate = False

    @context.find_root().call_on_close
    def finish() -> None:
        ending = sys.exc_info()[1]
        if isinstance(ending, SystemExit | click.exceptions.Exit | None):
            log.debug("ended with status %s", getattr(ending, "code", getattr(ending, "exit_code", 0)))
        else:
            log.debug("ended with an error", exc_info=ending)
        log.removeHandler(handler)
        with suppress(OSError):
            file.close()

    log.debug("gputui %s, Python %s, %s", version("gputui"), platform.python_version(), platform.platform())
    log.debug("arguments: %s", shlex.join(sys.argv[1:]))
