"""A pod that asks for one GPU, as the last proof of a fix."""

import copy

from gputui.evidence.objects import Ref
from gputui.evidence.snapshot import LogKey
from gputui.repair.steps.base import Run, StepFailed
from gputui.repair.steps.objects import CreateObject
from gputui.repair.steps.pods import pods_on
from gputui.repair.world import World, look_at
from gputui.sources.cluster import Json
from gputui.stack.node import NodeView
from gputui.stack.pods import failure, short_status


class SmokeTest(CreateObject, frozen=True, kw_only=True):
    node: str
    resource: str

    def in_effect(self, world: World) -> None:
        return None

    def _like_plugin(self, view: NodeView, resource: str) -> Json:
        """The repair may have just changed the plugin's image, its RuntimeClass or the resources that it offers."""
        body = copy.deepcopy(self.body)
        body["spec"]["containers"][0]["resources"] = {"limits": {resource: "1"}}
        if view.plugin:
            body["spec"]["containers"][0]["image"] = view.plugin.container.image
            if runtime_class := view.plugin.pod.spec.runtime_class_name:
                body["spec"]["runtimeClassName"] = runtime_class
        return body

    def apply(self, run: Run) -> None:
        world = run.world
        view = look_at(world, self.node).nodes.get(self.node)
        if world.cluster.get(self.ref) is None:
            free = [name for name, amount in view.allocatable.items() if amount > view.used[name]] if view else []
            if not (view and free):
                run.say(f"skipped: no {self.resource} is free")
                return
            world.cluster.create(self.ref, self._like_plugin(view, self.resource if self.resource in free else free[0]))

        def pending() -> str | None:
            pod = next((pod for pod in pods_on(world, self.node) if Ref.to(pod) == self.ref), None)
            if pod is None:
                raise StepFailed("the smoke pod was deleted")
            if pod.status.reason.startswith("OutOf") or "devices unavailable" in pod.status.message:
                run.say("skipped: a workload took the last free GPU")
                return None
            why = next(filter(None, (failure(status, world.clock.now()) for status in pod.statuses)), None)
            if not pod.finished and not why:
                return f"the smoke pod is {short_status(pod) or 'Pending'}"
            log = world.collector.read_log(LogKey.of(pod, pod.spec.containers[0].name))
            said = log.strip().partition("\n")[0] if isinstance(log, str) else ""
            if pod.status.phase != "Succeeded":
                raise StepFailed(f"the smoke pod failed: {said or why or pod.status.message}")
            run.say(f"the smoke pod sees {said or 'its GPU'}")
            return None

        run.wait(pending)


def smoke_test(view: NodeView) -> SmokeTest | None:
    """Runs the `nvidia-smi` that the runtime injects, in the plugin's image, which the node already has."""
    plugin = view.plugin
    if plugin is None or not plugin.is_nvidias:
        return None
    return smoke_pod(view, plugin.container.image, plugin.pod.metadata.namespace)


def smoke_pod(view: NodeView, image: str, namespace: str) -> SmokeTest:
    resource = next((name for name in sorted(view.capacity) if view.capacity[name]), "nvidia.com/gpu")
    container = {
        "name": "smoke",
        "image": image,
        "imagePullPolicy": "IfNotPresent",
        "command": ["nvidia-smi", "-L"],
        "resources": {"limits": {resource: "1"}},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    spec = {
        # Past the scheduler, because the node may be cordoned.
        "nodeName": view.name,
        "restartPolicy": "Never",
        "activeDeadlineSeconds": 300,
        "automountServiceAccountToken": False,
        "tolerations": [{"operator": "Exists"}],
        "containers": [container],
    }
    return SmokeTest(
        title="After the proof, run a pod that asks for one GPU",
        ref=Ref("Pod", f"gputui-smoke-{view.name}"[:253], namespace),
        fields={"spec": spec},
        node=view.name,
        resource=resource,
        temporary=True,
    )
