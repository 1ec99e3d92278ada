"""The demo's cluster on a clock that moves only when something sleeps."""

import json
from datetime import datetime, timedelta, timezone

from gputui.demo.scenarios import simulate, world_of
from gputui.demo.stage import LOCAL
from gputui.evidence.objects import Ref
from gputui.repair.edits import Edit, json_patch
from gputui.repair.execution import Stop
from gputui.repair.plan import Request
from gputui.session import Session
from gputui.sources.clock import Clock

NODE = Ref("Node", LOCAL)
# For each remedy, a scenario that it is right for.
CURES = {
    "restart-plugin": "daemon-reload",
    "protect-device-access": "crun",
    "use-runc": "crun",
    "restart-validator": "validator-race",
    "disable-driver-container": "driver-conflict",
    "drain-node": "blocked-drain",
    "set-discovery-strategy": "discovery",
    "pin-plugin-version": "discovery",
    "configure-runtime": "runtime-not-used",
    "set-runtime-class": "runtime-not-used",
    "regenerate-cdi": "stale-cdi",
    "quarantine-node": "xid",
    "create-dev-char-links": "daemon-reload",
    "label-node": "unlabelled",
    "tolerate-taint": "tainted",
    "unpause-operands": "left-paused",
    "retry-driver-upgrade": "upgrade-failed",
    "create-runtime-class": "no-runtime-class",
    "point-toolkit-at-containerd": "wrong-containerd",
    "restart-toolkit": "wrong-driver-root",
    "correct-toolkit-config": "no-cgroups",
    "load-drop-in": "unread-drop-in",
    "match-cgroup-driver": "cgroup-mismatch",
    "raise-plugin-memory": "memory-limit",
    "start-fabric-manager": "fabric-manager",
    "recreate-workloads": "gpu-replaced",
    "set-up-node": "setup-join",
}


class VirtualClock(Clock):
    def __init__(self):
        self.elapsed = 0.0

    def now(self):
        return datetime(2027, 1, 2, 3, tzinfo=timezone.utc) + timedelta(seconds=self.elapsed)

    def monotonic(self):
        return self.elapsed

    def sleep(self, seconds):
        self.elapsed += seconds


class Demo:
    def __init__(self, scenario, folder, clock=None, read_only=False):
        self.clock = clock or VirtualClock()
        self.simulation = simulate(scenario, self.clock)
        self.cluster, self.host = self.simulation.cluster, self.simulation.machines[LOCAL]
        self.session = Session(world_of(self.simulation, folder, read_only), demo=scenario)
        self.progress = []

    def preview(self, remedy, node=LOCAL, **options):
        return self.session.preview(Request(remedy, node, **options))

    def execute(self, preview, approved=None, stop=None):
        flags = preview.flags if approved is None else approved
        return self.session.execute(preview, flags, self.progress.append, stop or Stop())

    def fix(self, remedy, **options):
        return self.execute(self.preview(remedy, **options))

    def roll_back(self, run="last"):
        return self.execute(self.session.preview_rollback(run))

    def causes(self):
        return [finding.cause for finding in self.session.diagnose(LOCAL).diagnosis.problems]

    def edit(self, ref, path, value):
        """As someone else would."""
        self.cluster.patch(ref, json_patch(self.cluster.get(ref), [Edit(path, value)]))

    def daemonset(self):
        (item,) = [each for each in self.simulation.store.all("DaemonSet") if "plugin" in each["metadata"]["name"]]
        return Ref("DaemonSet", item["metadata"]["name"], item["metadata"]["namespace"])

    def configuration(self):
        """Everything that a rollback should restore, and that a run must not leave behind."""
        self.cluster.list("Pod")
        objects = {}
        for ref, item in self.simulation.store.objects.items():
            if ref.kind != "Event" and (ref.kind != "Pod" or ref.name.startswith("gputui")):
                notes = {k: v for k, v in item["metadata"].get("annotations", {}).items() if k != "gputui/last-repair"}
                objects[str(ref)] = json.dumps(
                    [item.get("spec"), item["metadata"].get("labels"), notes], sort_keys=True
                )
        files = {path: file for path, file in self.host.files.items() if path.startswith(("/etc", "/run/gputui"))}
        return objects, files, sorted(self.host.active), self.host.loaded
