"""Everything that the TUI and the command line can do, in one place."""

import getpass
import os
import socket
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from gputui.errors import Blocked, GputuiError
from gputui.evidence.snapshot import Evidence, Gap, LogKey
from gputui.repair.assessment import Assessment, assess, library
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import Executor, Result
from gputui.repair.journal import Journal, RunLog
from gputui.repair.plan import Preview, Request
from gputui.repair.planner import Planner
from gputui.repair.world import World
from gputui.sources.clock import Clock
from gputui.sources.cluster import Cluster
from gputui.sources.collector import Collector
from gputui.sources.local_host import LocalHost
from gputui.sources.monitor import Monitor, Reading
from gputui.stack.fleet import Fleet
from gputui.viewing import Publish, Viewer

SUDO_PROMPT = ("sudo", "-v", "-p", "gputui needs root on this host. Password for %u: ")


def state_folder() -> Path:
    if base := os.environ.get("XDG_STATE_HOME"):
        return Path(base) / "gputui"
    return Path("/var/lib/gputui") if os.geteuid() == 0 else Path.home() / ".local/state/gputui"


class Session(Viewer):
    """A live system, which can also be repaired."""

    def __init__(self, world: World, demo: str | None = None) -> None:
        self.world = world
        self.demo = demo
        self.context = world.collector.context
        self.read_only = world.read_only
        self.journal = Journal(world.state_folder)

    @classmethod
    def connect(cls, kubeconfig: str | None, context: str | None, read_only: bool) -> "Session":
        """Never fails for want of a cluster: the local host may still have something to show."""
        from gputui.sources.kube_api import KubeApi  # Slow to import, and the demo does without.

        cluster: Cluster | Gap
        try:
            cluster = KubeApi(kubeconfig, context)
        except GputuiError as error:
            cluster = Gap("the cluster", str(error), "Set KUBECONFIG, or pass --kubeconfig or --context.")
        try:
            user = os.environ.get("SUDO_USER") or getpass.getuser()
        except (KeyError, OSError):
            user = f"uid {os.getuid()}"
        collector = Collector(cluster, LocalHost(), Clock())
        return cls(World(collector, state_folder(), f"{user}@{socket.gethostname()}", read_only))

    def observe(self, focus: Collection[str] = ()) -> Evidence:
        return self.world.collector.observe(focus)

    def capture(self, focus: Collection[str] = ()) -> Any:
        from gputui.sources.recorded.capture import to_capture
        from gputui.sources.recorded.scrubbing import scrubbed

        evidence = self.observe(focus)
        if not (evidence.objects or evidence.hosts):
            raise GputuiError(f"there is nothing to capture: {evidence.gaps[0].why}. {evidence.gaps[0].how}")
        return to_capture(scrubbed(Fleet(evidence), library().patterns.occurring))

    def monitor(self, publish: Publish) -> Monitor:
        latest: Assessment | None = None

        def assessed(reading: Reading) -> None:
            nonlocal latest
            latest = assess(reading.fleet, earlier=latest)
            publish(latest, reading)

        return Monitor(self.world.collector, assessed)

    def reminders(self) -> list[str]:
        """What the engineer should know of earlier runs before anything else."""
        try:
            logs = self.journal.runs()
        except GputuiError:
            return []  # `history` reports it, and looking must not depend on the journal.
        unfinished = [log for log in logs if log.needs_attention]
        return [f"Run {log.id} was {log.state}: resume it or roll it back." for log in unfinished] + [
            f"Run {log.id} went on after its terminal was lost, and ended: {log.state}."
            for log in logs[:1]
            if log.passes and (ended := log.passes[-1].ended) and ended.unattended and not log.needs_attention
        ]

    def log(self, key: LogKey) -> str:
        return self.world.cluster.log(key)

    def recommended(self, node: str) -> str:
        assessment = self.diagnose(node)
        findings = assessment.diagnosis.problems
        if remedy := findings[0].recommended if findings else None:
            return remedy
        if findings:
            why = f"{findings[0].summary} No remedy is recommended"
        elif assessment.is_conclusive(node):
            why = f"nothing is wrong on {node}"
        else:
            why = f"no cause is known yet on {node}, which is still starting or was not fully seen"
        raise Blocked(f"{why}; see `gputui diagnose --node {node}`, or name a remedy")

    def preview(self, request: Request) -> Preview:
        return Planner(self.world, request).fix()

    def preview_rollback(self, run: str) -> Preview:
        log = self.journal.find(run)
        return self._planner(log).rollback(log)

    def preview_resume(self, run: str) -> Preview:
        log = self.journal.find(run)
        return self._planner(log).resume(log)

    def _planner(self, log: RunLog) -> Planner:
        return Planner(self.world, log.passes[0].plan.request, log.id)

    def execute(
        self, preview: Preview, approved: Collection[str], report: Callable[[Progress], None], stop: Stop
    ) -> Result:
        return Executor(self.world, report, stop).execute(preview, approved)
