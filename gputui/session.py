"""Everything that the TUI and the command line can do, in one place."""

import getpass
import os
import socket
from collections.abc import Callable, Collection
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from gputui.errors import READ_ONLY, Blocked, GputuiError
from gputui.evidence.snapshot import Gap, LogKey
from gputui.evidence.text import some
from gputui.reaching import Reach
from gputui.repair.abandonment import abandon
from gputui.repair.assessment import Assessment, assess, library
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import Executor, PlanChanged, Result
from gputui.repair.fleet.executor import FleetExecutor
from gputui.repair.fleet.journal import AnyLog, FleetLog, History
from gputui.repair.fleet.plan import AnyPreview, FleetPreview, FleetRequest
from gputui.repair.fleet.planner import FleetPlanner
from gputui.repair.plan import Request
from gputui.repair.planner import Planner, remedy_named, unknown_node
from gputui.repair.world import World
from gputui.sources.clock import Clock
from gputui.sources.collector import Collector
from gputui.sources.helm import LocalHelm
from gputui.sources.host import Route
from gputui.sources.local_host import LocalHost
from gputui.sources.meters import LiveMeter
from gputui.sources.monitor import Monitor, Reading
from gputui.stack.fleet import Fleet
from gputui.stack.selectors import parse_selector
from gputui.viewing import Publish, Viewer

if TYPE_CHECKING:
    from gputui.sources.kube_api import KubeApi
    from gputui.sources.kubeconfig import Unusable

# Of the nodes that look unwell, how many have their hosts read when none is named.
MOST_SUSPECTS = 20


def state_folder() -> Path:
    if base := os.environ.get("XDG_STATE_HOME"):
        return Path(base) / "gputui"
    return Path("/var/lib/gputui") if os.geteuid() == 0 else Path.home() / ".local/state/gputui"


def _is_guarded(context: str, known: Collection[str] | None, patterns: Collection[str]) -> bool:
    """The host can be repaired without a cluster, so a context that cannot be opened must not slip through."""
    if not context:
        # Any context may have been meant: those that the kubeconfig has, or all if it cannot be read.
        meant = (fnmatchcase(name, pattern) for name in ("", *(known or ())) for pattern in patterns)
        return bool(patterns) if known is None else any(meant)
    is_mistyped = known is not None and context not in known
    return is_mistyped or any(fnmatchcase(context, pattern) for pattern in patterns)


def finds_helm(viewer: Viewer) -> bool:
    """A recording does not show whether there is one, and gets the benefit of the doubt."""
    return not isinstance(viewer, Session) or bool(viewer.world.helm and viewer.world.helm.found)


class Session(Viewer):
    """A live system, which can also be repaired."""

    # The terminal is free for a password.
    may_prompt = False
    _api: "KubeApi | None" = None
    # As given by --kubeconfig.
    kubeconfig: str | None = None
    # A session on another of the `contexts`. Its caller closes it.
    switched: Callable[[str], "Session"]

    def __init__(self, world: World, demo: str | None = None, route: Route | None = None) -> None:
        self.world = world
        self.demo = demo
        self.context = world.collector.context
        self.read_only = world.read_only
        self.journal = History(world.state_folder)
        self.reach = Reach(world, route or Route())
        self.clock = world.clock
        self.meter: LiveMeter = LiveMeter(world.collector)

    @classmethod
    def connect(
        cls,
        cluster: "KubeApi | Unusable",
        kubeconfig: str | None,
        read_only: bool,
        route: Route,
        guarded: Collection[str] = (),
    ) -> "Session":
        """Without a cluster, the local host may still have something to show.

        A context that matches one of the `guarded` patterns is read-only.
        """
        from gputui.sources.kube_api import KubeApi, open_cluster  # Slow to import, and the demo does without.
        from gputui.sources.remote.opening import Opener

        try:
            user = os.environ.get("SUDO_USER") or getpass.getuser()
        except (KeyError, OSError):
            user = f"uid {os.getuid()}"
        who = f"{user}@{socket.gethostname()}"
        api = cluster if isinstance(cluster, KubeApi) else None
        gap = Gap("the cluster", str(cluster), "Set KUBECONFIG, or pass --kubeconfig or --context.")
        collector = Collector(api or gap, LocalHost(), Clock(), Opener(api, who))
        helm = LocalHelm(kubeconfig, collector.context)
        is_missing = kubeconfig and not (cluster.context or cluster.contexts)
        fixed = read_only or _is_guarded(cluster.context, None if is_missing else cluster.contexts, guarded)
        session = cls(World(collector, state_folder(), who, fixed, helm=helm), route=route)
        session.context, session._api = cluster.context, api
        session.kubeconfig = kubeconfig
        session.contexts = cluster.contexts or ()
        # Consent to helper pods was given for this cluster alone.
        elsewhere = replace(route, via="") if route.via == "pod" else route
        session.switched = lambda name: cls.connect(
            open_cluster(kubeconfig, name), kubeconfig, read_only, elsewhere, guarded
        )
        return session

    def close(self) -> None:
        self.world.collector.remotes.close()
        if self._api:
            self._api.close()

    def look(self, focus: Collection[str] = ()) -> Fleet:
        observe = partial(self.world.collector.observe, exact=False)
        if self.reach.route.via and not focus:
            verdicts = assess(fleet := observe()).verdicts.items()
            focus = [name for name, v in verdicts if v.state != "healthy" and not v.view.is_bystander][:MOST_SUSPECTS]
            if not focus:
                return fleet
        self.reach.as_told(focus)
        fleet = observe(focus)
        if self.may_prompt and self.reach.route.via == "ssh" and self.reach.log_in(focus):
            return observe(focus)
        return fleet

    def capture(self, focus: Collection[str] = ()) -> bytes:
        """As JSON."""
        from gputui.sources.recorded.capture import to_capture
        from gputui.sources.recorded.scrubbing import scrubbed

        evidence = self.observe(focus)
        if not (evidence.objects or evidence.hosts):
            raise GputuiError(f"there is nothing to capture: {evidence.gaps[0].why}. {evidence.gaps[0].how}")
        return to_capture(scrubbed(Fleet(self.meter.with_figures(evidence, focus)), library().patterns.occurring))

    def monitor(self, publish: Publish) -> Monitor:
        latest: Assessment | None = None

        def assessed(reading: Reading) -> None:
            nonlocal latest
            assessment = assess(reading.fleet, earlier=latest, hasty=reading.listing)
            latest = None if reading.listing else assessment
            monitor.troubled = {node for finding in assessment.diagnosis.problems for node in finding.nodes}
            publish(assessment, reading)

        monitor = Monitor(self.world.collector, assessed)
        return monitor

    def reminders(self) -> list[str]:
        """What the engineer should know of earlier runs before anything else."""
        try:
            unfinished, newest = self.journal.unfinished(), self.journal.newest()
        except GputuiError:
            return []  # `history` reports it, and looking must not depend on the journal.
        return [f"Run {log.id} was {log.state}: resume it or roll it back." for log in unfinished] + [
            f"Run {log.id} went on after its terminal was lost, and ended: {log.state}."
            for log in filter(None, [newest])
            if log.ended and log.ended.unattended and not log.needs_attention
        ]

    def log(self, key: LogKey) -> str:
        return self.world.cluster.log(key)

    def chosen(self, nodes: Collection[str], selector: str | None) -> list[str]:
        """The nodes that are named, and the GPU nodes that the selector matches."""
        if selector is None:
            return list(dict.fromkeys(nodes))
        wanted, fleet = parse_selector(selector), self.world.collector.observe(exact=False)
        if "Node" not in fleet.evidence.listed:
            raise unknown_node(fleet.evidence, "labels")
        views = (view for view in fleet.gpu_nodes.values() if not view.is_bystander)
        matching = [view.name for view in views if wanted.matches(view.labels)]
        if not matching:
            raise GputuiError(f"no GPU node matches {selector}; see `kubectl get nodes --show-labels`")
        return list(dict.fromkeys([*nodes, *matching]))

    def recommended(self, nodes: Collection[str]) -> tuple[str, list[str]]:
        """The one remedy that those of the nodes with a problem call for, and those nodes."""
        fleet = self.look(nodes)
        if unknown := [node for node in nodes if node not in fleet.nodes]:
            raise unknown_node(fleet.evidence, unknown[0])
        assessments = {node: assess(fleet, node) for node in nodes}
        worst = {node: each.diagnosis.problems[0] for node, each in assessments.items() if each.diagnosis.problems}
        remedies = {finding.recommended: node for node, finding in worst.items()}
        if len(remedies) == 1 and (remedy := next(iter(remedies))):
            return remedy, list(worst)
        node = next(iter(worst or nodes))
        if len(remedies) > 1:
            wanted = [f"{remedy or 'none'} on {name}" for remedy, name in remedies.items()]
            why = f"the nodes call for different remedies: {some(wanted)}"
        elif worst:
            why = f"{worst[node].summary} No remedy is recommended"
        elif unsure := [name for name, each in assessments.items() if not each.is_conclusive(name)]:
            why = f"no cause is known yet on {(node := unsure[0])}, which is still starting or was not fully seen"
        else:
            why = f"nothing is wrong on {some(list(nodes))}"
        raise Blocked(f"{why}; see `gputui diagnose --node {node}`, or name a remedy")

    def preview(self, request: Request | FleetRequest) -> AnyPreview:
        if isinstance(request, FleetRequest):
            self.reach.as_told(request.nodes)
            return FleetPlanner(self.world, request).fix()
        self.reach.as_told([request.node])
        if self.reach.route.via and request.all_nodes and "all_nodes" in remedy_named(request.remedy).options:
            self.reach.as_told(self.world.collector.observe(exact=False).gpu_nodes)
        return Planner(self.world, request).fix()

    def _revisited(self, run: str) -> AnyLog:
        log = self.journal.find(run)
        self.reach.as_before(log)
        return log

    def abandon(self, run: str) -> None:
        if self.read_only:
            raise Blocked(READ_ONLY)
        abandon(self.journal.find(run), self.world.who, self.world.clock.now())

    def preview_rollback(self, run: str) -> AnyPreview:
        log = self._revisited(run)
        if isinstance(log, FleetLog):
            return FleetPlanner(self.world, log.passes[0].request).rollback(log)
        return Planner(self.world, log.passes[0].plan.request, log.id).rollback(log)

    def preview_resume(self, run: str) -> AnyPreview:
        log = self._revisited(run)
        if isinstance(log, FleetLog):
            return FleetPlanner(self.world, log.passes[0].request).resume(log)
        return Planner(self.world, log.passes[0].plan.request, log.id).resume(log)

    def execute(
        self, preview: AnyPreview, approved: Collection[str], report: Callable[[Progress], None], stop: Stop
    ) -> Result:
        if not isinstance(preview, FleetPreview):
            return Executor(self.world, report, stop).execute(preview, approved)
        try:
            return FleetExecutor(self.world, report, stop).execute(preview, approved)
        except PlanChanged:
            again = self.preview_rollback if preview.undoing else self.preview_resume
            raise PlanChanged(again(preview.run) if preview.run else self.preview(preview.request)) from None
