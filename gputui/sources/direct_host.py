"""A survey of a host that is at hand, where a round trip costs nothing."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property

from gputui.evidence.host import HostEvidence, Nvml, Probe
from gputui.sources import identity
from gputui.sources.host import MOST_TAILS, TAIL_LINES, Survey, Via
from gputui.sources.identity import Identity


class DirectHost:
    via: Via = ""

    def find(self, pattern: str) -> list[str]:
        """PermissionError where it cannot look."""
        raise NotImplementedError

    def read(self, path: str) -> str:
        """OSError where it cannot be read."""
        raise NotImplementedError

    def run(self, argv: Sequence[str], timeout: float = 10) -> Probe:
        raise NotImplementedError

    def nvml(self, library: str | None) -> Nvml:
        raise NotImplementedError

    def log_in(self) -> None:
        """There is nothing to ask."""

    def close(self) -> None:
        """There is no connection."""

    @cached_property
    def identity(self) -> Identity:
        return Identity.from_files(self.survey(Survey(read=identity.PATHS)).files)

    def _tails(self, patterns: Sequence[str]) -> dict[str, str | None]:
        with suppress(PermissionError):
            paths = [path for pattern in patterns for path in self.find(pattern)][:MOST_TAILS]
            return {path: self.run(["tail", "-n", str(TAIL_LINES), "--", path]).stdout for path in paths}
        return {}

    def survey(self, wanted: Survey) -> HostEvidence:
        looked_at, files = [], self._tails(wanted.tail)
        for pattern, with_text in wanted.patterns.items():
            with suppress(PermissionError):
                for path in self.find(pattern):
                    files.setdefault(path, None)
                    with suppress(OSError):
                        files[path] = self.read(path) if with_text else files[path]
                looked_at.append(pattern)
        with ThreadPoolExecutor(len(wanted.commands) + 1) as pool:
            gpus = pool.submit(self.nvml, wanted.library) if wanted.read_gpus else None
            probes = dict(zip(wanted.commands, pool.map(self.run, wanted.commands.values()), strict=True))
        return HostEvidence(tuple(looked_at), files, probes, gpus.result() if gpus else None)
