"""A host behind a shell, whichever transport leads to it."""

import getpass
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from msgspec.structs import replace

from gputui.evidence.host import HostEvidence, Nvml, Probe
from gputui.evidence.text import plain
from gputui.sources import smi_reader
from gputui.sources.file_scripts import ScriptedFiles
from gputui.sources.host import Access, Survey, Via
from gputui.sources.identity import Identity
from gputui.sources.remote import scripts
from gputui.sources.remote.channel import NeedsLogin, Transport
from gputui.sources.remote.shell import Secret, Shell
from gputui.stack.driver import CONTAINER_ROOT

_PROBE_PATIENCE = 10
_SMI = "smi "


class RemoteHost(ScriptedFiles):
    def __init__(self, via: Via, transport: Transport, confirm: Callable[[Identity], None], secret: Secret) -> None:
        self.via = via
        self.shell = Shell(transport, confirm, secret)
        self._secret = secret

    @property
    def identity(self) -> Identity:
        """As last confirmed."""
        return self.shell.identity

    def survey(self, wanted: Survey) -> HostEvidence:
        smi = smi_reader.commands(CONTAINER_ROOT if wanted.library else "") if wanted.read_gpus else {}
        commands = {**wanted.commands, **{_SMI + name: argv for name, argv in smi.items()}}
        lines = [scripts.survey(wanted), *(scripts.command(*each, _PROBE_PATIENCE) for each in commands.items())]
        records = self.shell.ask("\n".join(lines), _PROBE_PATIENCE * len(commands), only_looks=True)
        probes = dict(scripts.probes(records, commands, _PROBE_PATIENCE))
        readings = {name: probes.pop(_SMI + name) for name in smi}
        nvml = smi_reader.parse(readings) if readings else None
        return replace(scripts.surveyed(records, wanted), probes=probes, nvml=nvml)

    def nvml(self, library: str | None) -> Nvml | None:
        return self.survey(Survey(read_gpus=True, library=library)).nvml

    def run(self, argv: Sequence[str], timeout: float = 10, stdin: bytes = b"") -> Probe:
        records = self.shell.ask(scripts.command("it", argv, timeout, stdin), timeout)
        return dict(scripts.probes(records, {"it": argv}, timeout))["it"]

    def is_root(self) -> bool:
        return self.shell.access in ("granted", "through sudo")

    def elevate(self) -> Access:
        try:
            self.shell.connect()
        except NeedsLogin:
            return "needs password"
        return self.shell.access

    def log_in(self) -> None:
        self.shell.connect(interactive=True)
        for attempt in range(3):
            if self.shell.access != "needs password" or self._secret.withheld:
                return
            prompt = f"{'That was refused. ' * bool(attempt)}Password for sudo on {plain(self.identity.hostname)}: "
            with suppress(EOFError):
                self._secret.password = getpass.getpass(prompt) or None
            self._secret.withheld = self._secret.password is None
            self.shell.connect()

    @contextmanager
    def lock(self) -> Iterator[None]:
        self.shell.lock()
        try:
            yield
        finally:
            self.shell.unlock()

    def close(self) -> None:
        self.shell.close()
