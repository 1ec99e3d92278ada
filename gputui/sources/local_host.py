"""The machine that gputui runs on."""

import fcntl
import glob
import logging
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec

from gputui.errors import Blocked, GputuiError
from gputui.evidence.host import MISSING_PROGRAM, TIMED_OUT, Nvml, Probe
from gputui.sources.direct_host import DirectHost
from gputui.sources.file_scripts import ScriptedFiles
from gputui.sources.host import LARGEST_FILE, LOCKED, RUN_FOLDER, SUDO_ASKS, Access, fixed_folder

# preexec_fn can deadlock among threads, but before Python 3.11 there is no other way.
_OWN_GROUP: dict[str, Any] = {"process_group": 0} if sys.version_info >= (3, 11) else {"preexec_fn": os.setpgrp}
_log = logging.getLogger(__name__)


class LocalHost(ScriptedFiles, DirectHost):
    def __init__(self) -> None:
        self._sudo: tuple[str, ...] = ()
        self._hung: dict[tuple[str, ...], subprocess.Popen[bytes]] = {}

    def find(self, pattern: str) -> list[str]:
        # glob hides a folder that it may not read, which would pass for an empty one.
        with suppress(FileNotFoundError, NotADirectoryError):
            os.scandir(fixed_folder(pattern)).close()
        found = []
        for path in glob.glob(pattern):  # noqa: PTH207 - the pattern is absolute
            if Path(path).is_dir() and pattern.endswith("*"):
                found += [f"{folder}/{name}" for folder, _, names in os.walk(path) for name in names]
            elif Path(path).exists():
                found.append(path)
        return found

    def read(self, path: str) -> str:
        file = Path(path)
        if not file.is_file() or file.stat().st_size > LARGEST_FILE:
            raise OSError(f"{path} is not a regular file of at most {LARGEST_FILE >> 20} MiB")
        through_sudo = None
        if self._sudo and not os.access(path, os.R_OK):
            with suppress(GputuiError):
                through_sudo = self.load(path)
        return (through_sudo.content if through_sudo else file.read_bytes()).decode(errors="replace")

    def run(self, argv: Sequence[str], timeout: float = 10, stdin: bytes = b"") -> Probe:
        return self._run(tuple(argv), timeout, self._sudo, stdin)

    def _run(self, argv: tuple[str, ...], timeout: float, prefix: tuple[str, ...] = (), stdin: bytes = b"") -> Probe:
        if (earlier := self._hung.get(argv)) and earlier.poll() is None:
            return Probe(argv, TIMED_OUT, "", f"{argv[0]} is still hanging from an earlier call")
        _log.debug("Running %s", argv[0])
        search_path = f"{os.environ.get('PATH', os.defpath)}:/usr/local/sbin:/usr/sbin:/sbin"
        try:
            # Its own process group keeps Ctrl-C from killing it halfway. A new session would lose sudo's ticket.
            process = subprocess.Popen(
                prefix + argv,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                env=os.environ | {"LC_ALL": "C", "PATH": search_path},
                **_OWN_GROUP,
            )
        except OSError as error:
            status = MISSING_PROGRAM if isinstance(error, FileNotFoundError) else 126
            return Probe(argv, status, "", f"{argv[0]}: {error.strerror}")
        try:
            output, errors = process.communicate(stdin, timeout)
        except subprocess.TimeoutExpired:
            # A process that is stuck in the driver does not die, so nothing waits for it.
            with suppress(OSError):
                os.killpg(process.pid, signal.SIGTERM if prefix else signal.SIGKILL)
            self._hung[argv] = process
            return Probe(argv, TIMED_OUT, "", f"{argv[0]} did not answer within {timeout:g} s")
        complaint = errors.decode(errors="replace")
        missing = prefix and complaint.startswith("sudo:") and "command not found" in complaint
        return Probe(
            argv, MISSING_PROGRAM if missing else process.returncode, output.decode(errors="replace"), complaint
        )

    def nvml(self, library: str | None) -> Nvml:
        reader = str(Path(__file__).with_name("nvml_reader.py"))
        probe = self._run((sys.executable, reader, *filter(None, [library])), 10)
        if probe.exit:
            return Nvml(error="ERROR_TIMEOUT" if probe.exit == TIMED_OUT else "ERROR_UNKNOWN")
        return msgspec.json.decode(probe.stdout.splitlines()[-1], type=Nvml)

    def is_root(self) -> bool:
        return os.geteuid() == 0 or bool(self._sudo)

    def elevate(self) -> Access:
        if os.geteuid() == 0:
            return "granted"
        probe = self._run(("sudo", "-n", "sh", "-c", ":"), 10)
        self._sudo = ("sudo", "-n", "--") if probe.exit == 0 else ()
        return "through sudo" if self._sudo else "needs password" if SUDO_ASKS.search(probe.stderr) else "denied"

    def log_in(self) -> None:
        subprocess.run(["sudo", "-v", "-p", "gputui needs root on this host. Password for %u: "], check=False)

    @contextmanager
    def lock(self) -> Iterator[None]:
        self.must("lock this host", ["mkdir", "-p", "-m", "755", RUN_FOLDER])
        folder = os.open(RUN_FOLDER, os.O_RDONLY)
        try:
            try:
                fcntl.flock(folder, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise Blocked(LOCKED) from None
            yield
        finally:
            os.close(folder)
