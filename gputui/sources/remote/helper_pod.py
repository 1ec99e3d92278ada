"""A temporary privileged pod as the way to a node's host."""

import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import cast

import msgspec

from gputui.errors import Blocked, GputuiError
from gputui.evidence.host import UNSEEN_HOST
from gputui.evidence.objects import Event, Node, Pod, Ref, RuntimeClass, condition
from gputui.sources.cluster import OURS, ClusterError, Json
from gputui.sources.host import Route, Unreachable
from gputui.sources.kube_api import KubeApi
from gputui.sources.remote import helper_manifest
from gputui.sources.remote.channel import Channel
from gputui.stack.distributions import distribution_of
from gputui.stack.pods import HELPER_LABEL, short_status

_START_PATIENCE = 60
_END_PATIENCE = 15
_PLAIN_HANDLERS = ("runc", "crun")
_WITHOUT_SHELL = {
    "Talos": "use `talosctl dmesg` and `talosctl read`",
    "Bottlerocket": "use its admin container",
}
_ALTERNATIVE = "Use --via ssh, or run gputui on the node"


class _RuntimeFailed(Unreachable):
    """The pod may still start under another runtime."""


class HelperPod:
    def __init__(self, api: KubeApi, node: str, route: Route, who: str) -> None:
        self._api, self._node, self._route, self._who = api, node, route, who
        self._job: tuple[Ref, str] | None = None
        self._closed = False

    def _check_wanted(self) -> None:
        if self._closed:
            raise GputuiError("the connection has been closed")

    def _pods_on_node(self) -> list[Pod]:
        return cast(list[Pod], self._api.list("Pod", f"spec.nodeName={self._node}").items)

    def _pod(self) -> Pod | None:
        job = self._job
        return next((p for p in self._pods_on_node() if job and p.controller and p.controller.uid == job[1]), None)

    def _usable_node(self) -> Json:
        found = self._api.get(Ref("Node", self._node))
        if found is None:
            raise GputuiError(f"there is no node {self._node}")
        node = msgspec.convert(found, Node)
        system, ready = distribution_of(node, UNSEEN_HOST).name, condition(node.status.conditions, "Ready")
        if system in _WITHOUT_SHELL:
            raise Blocked(f"{system} has no shell; {_WITHOUT_SHELL[system]}, and give the text to `diagnose --from -`")
        # A kubelet that says False still runs, and starts a pod on the host's network without a network plugin.
        if ready and ready.status == "Unknown":
            raise Unreachable(f"the kubelet of {self._node} does not report, so no pod can start. {_ALTERNATIVE}")
        return found

    @contextmanager
    def _class_for(self, handler: str) -> Iterator[str]:
        """The kubelet needs a RuntimeClass only to start the pod, so one of ours goes again at once."""
        classes = cast(list[RuntimeClass], self._api.list("RuntimeClass").items) if handler else []
        theirs = (each.name for each in classes if each.handler == handler and HELPER_LABEL not in each.metadata.labels)
        if (name := next(theirs, "")) or not handler:
            yield name
            return
        ref = Ref("RuntimeClass", f"gputui-helper-{secrets.token_hex(4)}")
        metadata = {"name": ref.name, "labels": OURS | {HELPER_LABEL: "true"}}
        created = self._api.create(ref, {"metadata": metadata, "handler": handler})
        try:
            yield ref.name
        finally:
            self._api.delete(ref, created["metadata"]["uid"])
            # A gputui that was killed in those seconds has left its own behind.
            for each in (each for each in classes if HELPER_LABEL in each.metadata.labels):
                made = each.metadata.creation_timestamp
                if made and time.time() - made.timestamp() > helper_manifest.LIFETIME_SECONDS:
                    self._api.delete(Ref.to(each), each.metadata.uid)

    def _check_allowed(self, template: Json) -> None:
        """A Job is admitted even where its pod is not."""
        namespace = self._route.helper_namespace
        pod = template | {"metadata": template["metadata"] | {"generateName": "gputui-helper-"}}
        self._api.create(Ref("Pod", "", namespace), pod, dry_run=True)
        for verb, kind, part in (("create", "Pod", "exec"), ("get", "Pod", "exec"), ("delete", "Job", "")):
            if not self._api.may(verb, Ref(kind, "", namespace), part):
                raise ClusterError(403, f"you may not {verb} {kind.lower()}s{'/' * bool(part)}{part} in {namespace}")

    def _obstacle(self, pod: Pod) -> Unreachable | None:
        if pod.status.phase == "Failed" and pod.status.message:
            return Unreachable(f"the kubelet refused the helper pod: {pod.status.message}")
        for phase in filter(None, (status.state.waiting or status.state.terminated for status in pod.statuses)):
            if "Image" in phase.reason:
                return Unreachable(f"{phase.message or phase.reason}; name an image on the node with --helper-image")
            if phase.reason != "ContainerCreating":
                return _RuntimeFailed(phase.message or f"{phase.reason}, with status {phase.exit_code}")
        for event in cast(list[Event], self._api.list("Event", f"involvedObject.uid={pod.metadata.uid}").items):
            if event.reason in ("FailedCreatePodSandBox", "FailedMount"):
                return (Unreachable if event.reason == "FailedMount" else _RuntimeFailed)(event.message.strip())
        return None

    def _await_start(self) -> Pod:
        deadline, seen = time.monotonic() + _START_PATIENCE, False
        while True:
            self._check_wanted()
            pod = self._pod()
            if pod and pod.ready:
                return pod
            if obstacle := self._obstacle(pod) if pod else _RuntimeFailed("it ended at once") if seen else None:
                raise obstacle
            if time.monotonic() > deadline:
                raise Unreachable(f"after {_START_PATIENCE} s it is {short_status(pod) if pod else 'not created'}")
            seen = pod is not None
            time.sleep(0.25)

    def _start_under(self, node: Json, image: str, handler: str) -> Pod:
        with self._class_for(handler) as runtime_class, ExitStack() as unless_started:
            template = helper_manifest.pod_template(node, image, runtime_class, self._who)
            self._check_allowed(template)
            self._check_wanted()
            namespace = self._route.helper_namespace
            created = self._api.create(Ref("Job", "", namespace), helper_manifest.job(template))["metadata"]
            self._job = (Ref("Job", created["name"], namespace), created["uid"])
            unless_started.callback(self._remove)
            pod = self._await_start()
            unless_started.pop_all()
            return pod

    def _start(self) -> Pod:
        node = self._usable_node()
        image = self._route.helper_image or helper_manifest.image_on_node(node, self._pods_on_node())
        reported = [each.get("name") for each in node["status"].get("runtimeHandlers", [])]
        failures: list[Unreachable] = []
        for handler in ("", *(each for each in _PLAIN_HANDLERS if each in reported or not reported)):
            try:
                return self._start_under(node, image, handler)
            except Unreachable as failure:
                failures.append(failure)
                if not isinstance(failure, _RuntimeFailed):
                    break
        raise Unreachable(f"the helper pod does not start on {self._node}: {failures[0]}. {_ALTERNATIVE}")

    def open(self, argv: Sequence[str], interactive: bool) -> Channel:
        pod = None
        try:
            known = self._pod() if self._job else None
            if known is None or known.finished or known.metadata.deletion_timestamp:
                self._remove()
                known = None
            pod = known or self._start()
            return self._api.execute(Ref.to(pod), helper_manifest.CONTAINER, (*helper_manifest.ENTER_HOST, *argv))
        except ClusterError as error:
            # A kubelet that has just started does not know its pods yet, and answers 404.
            if error.status not in ((403,) if pod else (403, 404, 422)):
                raise Unreachable(str(error)) from None
            elsewhere = ", or a --helper-namespace that admits privileged pods" * ("PodSecurity" in str(error))
            raise Blocked(f"no helper pod is allowed: {error}. {_ALTERNATIVE}{elsewhere}") from None

    def try_elsewhere(self, failure: Unreachable) -> bool:
        return False

    def _remove(self) -> None:
        with suppress(ClusterError):  # It then removes itself.
            if self._job:
                self._api.delete(*self._job)

    def close(self) -> None:
        self._closed = True
        self._remove()
        deadline = time.monotonic() + _END_PATIENCE
        with suppress(ClusterError):
            while self._job and self._pod() and time.monotonic() < deadline:
                time.sleep(0.2)
