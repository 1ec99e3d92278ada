"""Steps that run programs on the host. None reloads systemd, which would take the GPUs from workloads."""

import hashlib
import shlex
from collections.abc import Sequence
from typing import Literal

from msgspec.structs import replace

from gputui.evidence.host import MISSING_PROGRAM
from gputui.repair.steps.base import Loss, Rehearsal, Run, Step, StepFailed
from gputui.repair.steps.files import WriteFile
from gputui.repair.world import World
from gputui.sources.file_scripts import store_command
from gputui.sources.host import CutOff, File
from gputui.stack.configs import dig, read_json

_SERVICE_PATIENCE = 180
_REVERT_UNIT = "gputui-revert"
_REVERT_SCRIPT = "/run/gputui/revert.sh"


def must_run(world: World, argv: Sequence[str], timeout: float = 30) -> str:
    probe = world.host.run(argv, timeout)
    if probe.exit:
        raise StepFailed(f"`{shlex.join(argv)}` failed: {probe.complaint}")
    return probe.stdout


def _is_active(world: World, unit: str) -> bool:
    probe = world.host.run(["systemctl", "is-active", unit])
    # Any other status, as from sudo or a time-out, is no answer.
    if probe.exit not in (0, 3, 4):
        raise StepFailed(f"cannot tell whether {unit} is active: {probe.complaint}")
    return probe.exit == 0


class HostStep(Step, frozen=True, kw_only=True):
    # The pods whose containers the step kills.
    interrupts: tuple[str, ...] = ()

    @property
    def on_host(self) -> bool:
        return True

    @property
    def permanent_effect(self) -> str | None:
        return "Containers that are killed lose their progress." if self.interrupts else None

    def losses(self) -> list[Loss]:
        what = "The containers of these pods are restarted"
        return [Loss("interrupt-workloads", what, self.interrupts)] if self.interrupts else []


class RunCheck(HostStep, frozen=True, kw_only=True):
    """A command that needs no undoing, and stops the run if it fails."""

    argv: tuple[str, ...]

    def rehearse(self, world: World) -> Rehearsal:
        if world.host.run([self.argv[0], "--version"]).exit == MISSING_PROGRAM:
            raise StepFailed(f"{self.argv[0]} is not on the search path")
        return Rehearsal(self, shlex.join(self.argv))

    def apply(self, run: Run) -> None:
        must_run(run.world, self.argv)


class ControlService(HostStep, frozen=True, kw_only=True):
    action: Literal["restart", "stop", "start"]
    unit: str

    def _check_way_back(self, world: World) -> None:
        if self.action == "stop" and "kubelet" in self.unit and world.host.via == "pod":
            raise StepFailed("a helper pod is reached through the kubelet, and could not start it again; use --via ssh")

    def rehearse(self, world: World) -> Rehearsal:
        self._check_way_back(world)
        return Rehearsal(self, shlex.join(["systemctl", self.action, self.unit]))

    def apply(self, run: Run) -> None:
        self._check_way_back(run.world)
        if self.action != "stop" and not _is_active(run.world, self.unit):
            # A unit that has crashed over and over is refused until its start limit is reset.
            run.world.host.run(["systemctl", "reset-failed", self.unit])
        try:
            must_run(run.world, ["systemctl", self.action, self.unit], _SERVICE_PATIENCE)
        except CutOff:
            # systemd has the order. Giving it again would cut the next connection too.
            if self.action != "restart":
                raise
            run.say("the restart took our connection with it")
        if self.action != "stop":
            run.wait(lambda: None if _is_active(run.world, self.unit) else f"{self.unit} is not active")

    def inverse(self) -> Step | None:
        started = replace(self, title=f"Start {self.unit}", action="start", fragile=False)
        return started if self.action == "stop" else None

    def in_effect(self, world: World) -> bool | None:
        return _is_active(world, self.unit) if self.action == "start" else None


class RemoveSandboxes(HostStep, frozen=True, kw_only=True):
    """Ends the pods that cannot be evicted. The kubelet must be stopped, or it starts them again at once."""

    crictl: tuple[str, ...]
    handlers: tuple[str, ...]

    def _sandboxes(self, world: World) -> list[str]:
        listed = dig(read_json(must_run(world, [*self.crictl, "pods", "-o", "json"])), "items") or []
        return [each["id"] for each in listed if each.get("runtimeHandler", "") in self.handlers]

    def rehearse(self, world: World) -> Rehearsal:
        self._sandboxes(world)
        command = shlex.join([*self.crictl, "rmp", "--force", "SANDBOX..."])
        return Rehearsal(self, command, "\n".join(f"-{pod}" for pod in self.interrupts))

    def apply(self, run: Run) -> None:
        if sandboxes := self._sandboxes(run.world):
            must_run(run.world, [*self.crictl, "rmp", "--force", *sandboxes], _SERVICE_PATIENCE)


class ArmRevert(HostStep, frozen=True, kw_only=True):
    """A timer on the node that undoes the risky part if gputui dies, or loses its way in, before it ends."""

    seconds: int
    files: tuple[WriteFile, ...] = ()
    then: tuple[str, ...]

    @property
    def _command(self) -> list[str]:
        timer = (f"--on-active={self.seconds}s", "--timer-property=AccuracySec=1s")
        return ["systemd-run", f"--unit={_REVERT_UNIT}", "--collect", *timer, "/bin/sh", _REVERT_SCRIPT]

    def _script(self) -> str:
        lines = [f"rm -f {_REVERT_SCRIPT}"]
        # With nothing of ours to take back, a service that runs is left running.
        only_if_down = ["start" if word == "restart" else word for word in self.then]
        for write in self.files:
            assert write.after
            command, content = store_command(write.path, write.before)
            ours = f"{hashlib.sha256(write.after.content).hexdigest()}  -"
            lines += [
                f'if [ "$(sha256sum <{shlex.quote(write.path)})" = {shlex.quote(ours)} ]; then',
                f"printf %s {shlex.quote(content.decode())} | {shlex.join(command)}",
                f"else exec {shlex.join(only_if_down)}; fi",
            ]
        return "\n".join([*lines, shlex.join(self.then), ""])

    def rehearse(self, world: World) -> Rehearsal:
        must_run(world, ["systemd-run", "--version"])
        files = tuple(bound for each in self.files if isinstance(bound := each.rehearse(world).step, WriteFile))
        return Rehearsal(replace(self, files=files), shlex.join(self._command))

    def apply(self, run: Run) -> None:
        DisarmRevert(title="").apply(run)
        run.world.host.store(_REVERT_SCRIPT, File(self._script().encode(), mode=0o600))
        must_run(run.world, self._command)

    def in_effect(self, world: World) -> bool:
        return _is_active(world, f"{_REVERT_UNIT}.timer")

    def inverse(self) -> Step:
        return DisarmRevert(title="Cancel the timed revert")


class DisarmRevert(HostStep, frozen=True, kw_only=True):
    def rehearse(self, world: World) -> Rehearsal:
        return Rehearsal(self, f"systemctl stop {_REVERT_UNIT}.timer")

    def apply(self, run: Run) -> None:
        if _is_active(run.world, f"{_REVERT_UNIT}.timer"):
            must_run(run.world, ["systemctl", "stop", f"{_REVERT_UNIT}.timer"])
        run.wait(lambda: "the timed revert is running" if _is_active(run.world, f"{_REVERT_UNIT}.service") else None)
        run.world.host.store(_REVERT_SCRIPT, None)

    def in_effect(self, world: World) -> bool:
        active = any(_is_active(world, f"{_REVERT_UNIT}.{kind}") for kind in ("timer", "service"))
        return not active and world.host.load(_REVERT_SCRIPT) is None
