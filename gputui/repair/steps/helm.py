"""Steps that install a Helm chart, and take it out again."""

import re
import shlex
from collections import Counter
from collections.abc import Sequence

from gputui.evidence.host import Probe
from gputui.evidence.objects import Ref
from gputui.evidence.text import count
from gputui.repair.diffs import as_yaml, text_diff
from gputui.repair.steps.base import Rebase, Rehearsal, Run, Step, StepFailed
from gputui.repair.world import World
from gputui.sources.cluster import Json
from gputui.stack.configs import dig, read_json

_PATIENCE = 420


def _helm(world: World, arguments: Sequence[str], values: str = "", timeout: float = 120) -> Probe:
    if world.helm is None or not world.helm.found:
        raise StepFailed("helm is not on the search path")
    return world.helm.run(arguments, values, timeout)


def _output(probe: Probe, verb: str) -> str:
    if probe.exit:
        errors = [line for line in probe.stderr.splitlines() if line.startswith("Error")]
        raise StepFailed(f"`helm {verb}` failed: {errors[0] if errors else probe.complaint}")
    return probe.stdout


class _Release(Step, frozen=True, kw_only=True):
    release: str
    namespace: str
    values: Json

    @property
    def _names(self) -> tuple[str, ...]:
        return (self.release, f"--namespace={self.namespace}")

    def _status(self, world: World) -> Json | None:
        probe = _helm(world, ["status", *self._names, "--output=json"])
        if probe.exit and "release: not found" in probe.stderr:
            return None
        status = read_json(_output(probe, "status"))
        if status is None:
            raise StepFailed("`helm status` printed no JSON")
        return status

    def _is_ours(self, status: Json) -> bool:
        return status.get("version") == 1 and status.get("config") == self.values

    def _uninstall(self, run: Run) -> None:
        command = ["uninstall", *self._names, "--timeout=90s"]
        # The chart's hooks run in the operator's image, which may be the very thing that cannot be pulled.
        if _helm(run.world, command, timeout=_PATIENCE).exit and self._status(run.world):
            run.say("the chart's clean-up failed; removing the release without it")
            _output(_helm(run.world, [*command, "--no-hooks"], timeout=_PATIENCE), "uninstall")


class InstallChart(_Release, frozen=True, kw_only=True):
    # The chart, with the options that say where it is and which version.
    chart: tuple[str, ...]

    @property
    def permanent_effect(self) -> str:
        return f"Helm leaves the chart's CRDs and the namespace {self.namespace}; the operator may leave node labels."

    def arguments(self, values_file: str = "-") -> list[str]:
        namespace = ("--create-namespace", f"--namespace={self.namespace}")
        return ["install", self.release, *self.chart, *namespace, f"--values={values_file}"]

    def rehearse(self, world: World) -> Rehearsal:
        if self._status(world):
            raise StepFailed(f"a release {self.namespace}/{self.release} exists already")
        # `install --dry-run` refuses a chart that brings its own CRDs.
        values = as_yaml(self.values)
        rendered = _output(_helm(world, ["template", *self.arguments()[1:]], values), "template")
        if not world.cluster.may("create", Ref("Namespace", self.namespace)):
            raise StepFailed("you may not create namespaces; the chart takes a cluster administrator")
        kinds = Counter(re.findall(r"(?m)^kind: (\w+)", rendered))
        listed = ", ".join(f"{number} {kind}" for kind, number in sorted(kinds.items()))
        diff = f"{text_diff('values', None, values)}\n The chart renders {count(kinds.total(), 'object')}: {listed}"
        return Rehearsal(self, shlex.join(["helm", *self.arguments()]), diff)

    def apply(self, run: Run) -> None:
        if status := self._status(run.world):
            if not self._is_ours(status):
                raise StepFailed(f"someone else has installed the release {self.namespace}/{self.release}")
            if dig(status, "info", "status") == "deployed":
                return
            self._uninstall(run)  # Helm cannot continue an install that was cut off.
        _output(_helm(run.world, self.arguments(), as_yaml(self.values), _PATIENCE), "install")

    def in_effect(self, world: World) -> bool:
        return bool(dig(self._status(world), "info", "status") == "deployed")

    def inverse(self) -> Step:
        title = f"Uninstall the release {self.namespace}/{self.release}"
        return UninstallChart(title=title, release=self.release, namespace=self.namespace, values=self.values)


class UninstallChart(_Release, frozen=True, kw_only=True):
    """Removes a release only while it is as gputui installed it."""

    def rehearse(self, world: World) -> Rehearsal:
        return Rehearsal(self, shlex.join(["helm", "uninstall", *self._names]))

    def apply(self, run: Run) -> None:
        if (status := self._status(run.world)) and self._is_ours(status):
            self._uninstall(run)

    def in_effect(self, world: World) -> bool:
        return self._status(world) is None

    def rebase(self, world: World) -> Rebase:
        status = self._status(world)
        if status and not self._is_ours(status):
            return Rebase(None, (f"the release {self.namespace}/{self.release} has been changed since, and stays",))
        return Rebase(self if status else None)
