"""Steps that end pods. None can be undone."""

import shlex
from concurrent.futures import ThreadPoolExecutor
from typing import cast

from msgspec import Struct

from gputui.evidence.objects import Pod, Ref
from gputui.evidence.snapshot import LogKey
from gputui.evidence.text import count, some
from gputui.repair.edits import Edit, json_patch
from gputui.repair.steps.base import Loss, Rehearsal, Run, Step, StepFailed
from gputui.repair.steps.objects import kubectl, unless_changed
from gputui.repair.world import World
from gputui.sources.cluster import ClusterError
from gputui.stack.configs import dig
from gputui.stack.operator import resumed_labels
from gputui.stack.pods import empty_dirs, gpu_amounts, short_status

_ROLLOUT_PATIENCE = 30
_WITHDRAWAL_PATIENCE = 90


def pods_on(world: World, node: str) -> list[Pod]:
    return cast(list[Pod], world.cluster.list("Pod", f"spec.nodeName={node}").items)


def _pods_of(world: World, node: str, daemonset: Ref) -> list[Pod]:
    return [
        pod
        for pod in pods_on(world, node)
        if pod.controller and Ref(pod.controller.kind, pod.controller.name, pod.metadata.namespace) == daemonset
    ]


def keep_logs(run: Run, pod: Pod) -> None:
    for status in pod.statuses:
        for previous in (False, True) if status.restart_count else (False,):
            text = run.world.collector.read_log(LogKey.of(pod, status.name, previous))
            if isinstance(text, str):
                run.keep(f"{pod.metadata.namespace}_{pod.name}_{status.name}{'.previous' * previous}.log", text)
            elif text.status not in (400, 404):  # These mean that there is no log.
                run.say(f"the log of {pod.full_name} could not be saved: {text}")


class RecreatePod(Step, frozen=True, kw_only=True):
    """Deletes a DaemonSet's pod on one node, and the DaemonSet makes another."""

    node: str
    daemonset: Ref
    # Empty for whichever pod is there by then, where a crashing driver pod keeps replacing it.
    pod: str = ""
    uid: str = ""
    # Wait first until the DaemonSet has moved past this generation, or the new pod would be like the old.
    after_generation: int = 0
    until_ready: bool = False

    @property
    def permanent_effect(self) -> str:
        return "A deleted pod does not come back; its logs are saved with the journal."

    def _targets(self, world: World) -> list[Pod]:
        return [pod for pod in _pods_of(world, self.node, self.daemonset) if self.uid in ("", pod.metadata.uid)]

    def rehearse(self, world: World) -> Rehearsal:
        pods = self._targets(world)
        if self.after_generation:
            self._rolled_out(world)  # For the right to ask.
        ref = Ref("Pod", self.pod or (pods[0].name if pods else self.daemonset.name), self.daemonset.namespace)
        world.cluster.delete(ref, pods[0].metadata.uid if pods else "gone", dry_run=True)
        return Rehearsal(self, kubectl("delete", ref) if pods else "")

    def _rolled_out(self, world: World) -> str | None:
        current = world.cluster.get(self.daemonset)
        if current and current.get("status", {}).get("observedGeneration", 0) <= self.after_generation:
            return f"{self.daemonset} has not taken up the change"
        return None

    def apply(self, run: Run) -> None:
        world = run.world
        if self.after_generation:
            run.wait(lambda: self._rolled_out(world), at_most=_ROLLOUT_PATIENCE)
        doomed = {pod.metadata.uid: pod for pod in self._targets(world)}
        for uid, pod in doomed.items():
            keep_logs(run, pod)
            world.cluster.delete(Ref.to(pod), uid)

        def pending() -> str | None:
            pods = _pods_of(world, self.node, self.daemonset)
            if old := [pod for pod in pods if pod.metadata.uid in doomed]:
                return f"{old[0].full_name} is still terminating"
            if self.until_ready and not any(pod.ready for pod in pods):
                return f"the new pod is {short_status(pods[0]) if pods else 'not there yet'}"
            return None

        run.wait(pending)


class Evictee(Struct, frozen=True):
    ref: Ref
    uid: str
    empty_dirs: tuple[str, ...]
    bare: bool

    @classmethod
    def of(cls, pod: Pod) -> "Evictee":
        return cls(Ref.to(pod), pod.metadata.uid, empty_dirs(pod), pod.controller is None)

    def __str__(self) -> str:
        return f"{self.ref.namespace}/{self.ref.name}"


class EvictPods(Step, frozen=True, kw_only=True):
    node: str
    pods: tuple[Evictee, ...]

    @property
    def permanent_effect(self) -> str:
        return "Evicted pods, their progress and their emptyDir data do not come back."

    def losses(self) -> list[Loss]:
        volumes = tuple(f"{pod} ({', '.join(pod.empty_dirs)})" for pod in self.pods if pod.empty_dirs)
        bare = tuple(str(pod) for pod in self.pods if pod.bare)
        losses = (
            Loss("interrupt-workloads", "These pods are evicted", tuple(map(str, self.pods))),
            Loss("delete-emptydir-data", "The data in these emptyDir volumes is deleted", volumes),
            Loss("delete-bare-pods", "Nothing will recreate these pods", bare),
        )
        return [loss for loss in losses if loss.items]

    def rehearse(self, world: World) -> Rehearsal:
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda pod: world.cluster.evict(pod.ref, pod.uid, dry_run=True), self.pods))
        lines = [
            f"-{pod}" + "".join(f", emptyDir {name}" for name in pod.empty_dirs) + ", no controller" * pod.bare
            for pod in self.pods
        ]
        flags = ["--delete-emptydir-data"] * any(pod.empty_dirs for pod in self.pods)
        flags += ["--force"] * any(pod.bare for pod in self.pods)
        command = shlex.join(["kubectl", "drain", self.node, "--ignore-daemonsets", *flags])
        return Rehearsal(self, f"{command}  # for these {count(len(self.pods), 'pod')} only", "\n".join(lines))

    def apply(self, run: Run) -> None:
        saved: set[str] = set()

        def pending() -> str | None:
            present = {pod.metadata.uid: pod for pod in pods_on(run.world, self.node)}
            left = [each for each in self.pods if each.uid in present]
            refusals = []
            for each in (each for each in left if not present[each.uid].metadata.deletion_timestamp):
                if each.uid not in saved:
                    keep_logs(run, present[each.uid])
                    saved.add(each.uid)
                try:
                    run.world.cluster.evict(each.ref, each.uid)
                except ClusterError as error:
                    if error.status != 429:
                        raise
                    refusals.append(f"{each}: {error}")
            return next(iter(refusals), f"still terminating: {some(list(map(str, left)))}" if left else None)

        run.wait(pending)


class AwaitDriverPodGone(Step, frozen=True, kw_only=True):
    """A driver manager that is killed midway leaves operands paused, so this resumes them."""

    node: str
    daemonset: Ref

    def rehearse(self, world: World) -> Rehearsal:
        return Rehearsal(self, f"kubectl label node {shlex.quote(self.node)} --overwrite LABEL=true  # each paused one")

    def apply(self, run: Run) -> None:
        world, ref = run.world, Ref("Node", self.node)

        def pending() -> str | None:
            if pods := _pods_of(world, self.node, self.daemonset):
                return f"{pods[0].full_name} is still there"
            current = world.cluster.get(ref)
            if current is None:
                raise StepFailed(f"{ref} was deleted")
            paused = resumed_labels(current["metadata"].get("labels", {}))
            changes = json_patch(current, (Edit(("metadata", "labels", k), v) for k, v in paused.items()))
            try:
                if changes:
                    world.cluster.patch(ref, unless_changed(current, changes))
                    run.say(f"resumed {some(list(paused))}")
            except ClusterError as error:
                if error.status != 409:
                    raise
                return f"{ref} is being written to"
            return None

        run.wait(pending)


class AwaitPluginGone(Step, frozen=True, kw_only=True):
    """After its DaemonSet or label has gone. The kubelet offers the GPUs for some seconds more."""

    node: str
    daemonset: Ref

    def rehearse(self, world: World) -> Rehearsal:
        return Rehearsal(self, kubectl("get", Ref("Node", self.node), "--watch"))

    def apply(self, run: Run) -> None:
        def pending() -> str | None:
            if pods := _pods_of(run.world, self.node, self.daemonset):
                return f"{pods[0].full_name} is still there"
            offered = dig(run.world.cluster.get(Ref("Node", self.node)), "status", "allocatable") or {}
            return f"{self.node} still offers GPUs" if any(gpu_amounts(offered).values()) else None

        # On a node that is down, neither would ever change.
        run.wait(pending, at_most=_WITHDRAWAL_PATIENCE)
