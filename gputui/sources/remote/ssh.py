"""The system's ssh client, so that the user's config, agent and jump hosts apply."""

import ipaddress
import os
import re
import select
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress

from gputui.errors import GputuiError
from gputui.sources.host import Unreachable
from gputui.sources.remote.channel import Channel, NeedsLogin

# No terminal, and nothing forwarded to a node that may be in any state.
_OPTIONS = ("-T", "-a", "-x", "-oClearAllForwardings=yes", "-oRemoteCommand=none", "-oPermitLocalCommand=no")
# It fails soon, and says why.
_FAILING = ("-oLogLevel=INFO", "-oConnectTimeout=10", "-oServerAliveInterval=10", "-oServerAliveCountMax=3")
_ASKS_A_PERSON = re.compile(r"Permission denied|Host key verification failed|Too many authentication failures")
_UNKNOWN_NAME = re.compile(r"Could not resolve hostname|Name or service not known|failure in name resolution")
# ssh leaves alone the signals that it finds ignored, so neither Ctrl-C nor a hang-up cuts a repair's way in.
_DEAF = ("sh", "-c", 'trap "" HUP INT QUIT TSTP; exec "$@"', "sh")


class _Process:
    def __init__(self, argv: Sequence[str], interactive: bool, destination: str) -> None:
        self._destination = destination
        # Not a pipe, which a master that persists would hold open.
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115 - closed with the channel
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            argv, 0, stdin=pipe, stdout=pipe, stderr=self._errors, start_new_session=not interactive
        )

    def send(self, content: bytes) -> None:
        assert self._process.stdin
        unsent = memoryview(content)
        while unsent:
            unsent = unsent[os.write(self._process.stdin.fileno(), unsent) :]

    def receive(self, timeout: float) -> bytes:
        assert self._process.stdout
        waiting = select.poll()
        waiting.register(self._process.stdout, select.POLLIN)
        if not waiting.poll(1000 * timeout):
            raise TimeoutError
        return os.read(self._process.stdout.fileno(), 1 << 16)

    def failure(self) -> Unreachable:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        size = os.fstat(self._errors.fileno()).st_size
        lines = os.pread(self._errors.fileno(), 4096, max(size - 4096, 0)).decode(errors="replace").strip().splitlines()
        # A jump host's reason comes before ssh's own lines.
        said = (
            "; ".join(dict.fromkeys([*filter(_UNKNOWN_NAME.search, lines[-4:]), *lines[-2:]]))
            or f"it ended with status {self._process.returncode}"
        )
        kind = NeedsLogin if self._process.returncode == 255 and _ASKS_A_PERSON.search(said) else Unreachable
        return kind(f"ssh {self._destination}: {said}")

    def close(self) -> None:
        self._process.terminate()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(2)


def _valid(addresses: list[str]) -> list[str]:
    """A node reports its own addresses, so they could be any text."""
    found = []
    for address in addresses:
        with suppress(ValueError):
            found.append(str(ipaddress.ip_address(address.partition("%")[0])))
    return found


class Ssh:
    def __init__(self, node: str, template: str, addresses: Callable[[], list[str]]) -> None:
        self._node, self._template, self._addresses = node, template, addresses
        self._destinations: list[str] = []

    def _candidates(self) -> list[str]:
        """The name first, as that is what a user's config and known hosts have."""
        if not re.fullmatch(r"[a-z0-9][a-z0-9.-]*", self._node):
            raise GputuiError(f"{self._node} is not a node's name")
        template, addresses = self._template or "{node}", _valid(self._addresses())[:1]
        if "{address}" not in template:
            return list(dict.fromkeys(template.replace("{node}", name) for name in (self._node, *addresses)))
        if not addresses:
            raise GputuiError(f"{self._node} reports no address; write {{node}} or its address in --ssh-to")
        return [template.replace("{node}", self._node).replace("{address}", addresses[0])]

    def open(self, argv: Sequence[str], interactive: bool) -> Channel:
        self._destinations = self._destinations or self._candidates()
        batch = () if interactive else ("-oBatchMode=yes",)
        ssh = ("ssh", *_OPTIONS, *_FAILING, *batch, "--", self._destinations[0], shlex.join(argv))
        return _Process((*_DEAF, *ssh), interactive, self._destinations[0])

    def try_elsewhere(self, failure: Unreachable) -> bool:
        moves_on = len(self._destinations) > 1 and bool(_UNKNOWN_NAME.search(str(failure)))
        del self._destinations[: int(moves_on)]
        return moves_on

    def close(self) -> None:
        """Nothing outlasts the channel."""
