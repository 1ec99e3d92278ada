"""The demo's operator, DaemonSet controller, scheduler and kubelets."""

import copy
import re
from datetime import datetime, timedelta
from zlib import crc32

import msgspec

from gputui.demo import containers, manifests
from gputui.demo.cluster import DemoCluster, Store, ref_of, stamp
from gputui.demo.machine import GPUS, Machine
from gputui.evidence.objects import Node, Pod, PodSpec, Ref
from gputui.sources.clock import Clock
from gputui.sources.cluster import Json
from gputui.stack.configs import dig, read_yaml
from gputui.stack.operator import MIG_CONFIG, MIG_LABEL, UPGRADE_LABEL
from gputui.stack.placement import unmet_selectors, untolerated
from gputui.stack.pods import gpu_requests

_START_TIME = timedelta(seconds=1)
_RESOURCE = "nvidia.com/gpu"


def _may_run(spec: Json, node: Json) -> bool:
    pod, target = msgspec.convert(spec, PodSpec), msgspec.convert(node, Node)
    return not unmet_selectors(pod, target) and not untolerated(pod, target)


def crashed(now: datetime, message: str, reason: str = "Error") -> Json:
    ended = {"exitCode": 1, "reason": reason, "message": message, "finishedAt": stamp(now)}
    return {"state": {"waiting": {"reason": "CrashLoopBackOff"}}, "lastState": {"terminated": ended}, "restartCount": 3}


class Simulation:
    def __init__(self, clock: Clock, machines: list[Machine]) -> None:
        self.clock = clock
        self.machines = {machine.name: machine for machine in machines}
        self.store = Store()
        self.cluster = DemoCluster(self.store, self._advance)
        self.workloads: list[Json] = []
        self.plugins: dict[str, tuple[int, str]] = {}
        self.now = clock.now() - timedelta(days=3)
        self._made = 0
        self._quiet_at = -1

    def settle(self, ago: timedelta) -> None:
        """Plays a stretch of the past until nothing more happens."""
        self.now = self.clock.now() - ago
        while self._step():
            self.now += _START_TIME

    def _advance(self) -> datetime:
        self.now = self.clock.now()
        if self._quiet_at != len(self.store.changes) and not self._step():
            self._quiet_at = len(self.store.changes)
        return self.now

    def _step(self) -> bool:
        """Whether anything changed, or is about to."""
        before = len(self.store.changes)
        self._operate()
        self._finish_upgrades()
        self._run_daemonsets()
        self._manage_mig()
        self._schedule()
        starting = [self._run_kubelet(machine) for machine in self.machines.values()]
        return any(starting) or len(self.store.changes) > before

    def pods(self, node: str) -> list[Pod]:
        return [msgspec.convert(pod, Pod) for pod in self.store.all("Pod") if pod["spec"].get("nodeName") == node]

    def _operate(self) -> None:
        for policy in self.store.all("ClusterPolicy"):
            wanted = {ref_of(each): each for each in manifests.operands(policy)}
            for ref in {ref_of(each) for each in self.store.all("DaemonSet")} - set(wanted):
                self.store.remove(ref)
            for ref, daemonset in wanted.items():
                self.store.put(self.store.objects.get(ref, daemonset) | {"spec": daemonset["spec"]}, self.now)

    def _finish_upgrades(self) -> None:
        for node in self.store.all("Node"):
            labels = node["metadata"]["labels"]
            if (
                labels.get(UPGRADE_LABEL) == "upgrade-required"
                and self.machines[node["metadata"]["name"]].has_container_driver
            ):
                done = {"labels": labels | {UPGRADE_LABEL: "upgrade-done"}}
                self.store.put(node | {"metadata": node["metadata"] | done}, self.now)

    def _new_pod(self, pod: Json) -> None:
        self._made += 1
        name = f"{pod['metadata']['name']}-{crc32(bytes([self._made % 256, self._made // 256])) % 0xFFFFF:05x}"
        self.store.put(pod | {"metadata": pod["metadata"] | {"name": name}}, self.now)

    def _owned(self, kind: str) -> list[tuple[str, Json]]:
        owners = ((pod["metadata"].get("ownerReferences", [{}])[0], pod) for pod in self.store.all("Pod"))
        return [(owner["name"], pod) for owner, pod in owners if owner.get("kind") == kind]

    def _run_daemonsets(self) -> None:
        wanted = {}
        for daemonset in self.store.all("DaemonSet"):
            metadata, spec = daemonset["metadata"], daemonset["spec"]["template"]["spec"]
            self.store.put(daemonset | {"status": {"observedGeneration": metadata["generation"]}}, self.now)
            for node in self.store.all("Node"):
                if _may_run(spec, node):
                    placed = spec | {"nodeName": node["metadata"]["name"]}
                    wanted[metadata["name"], placed["nodeName"]] = (metadata["namespace"], placed)
        for owner, pod in self._owned("DaemonSet"):
            key = (owner, pod["spec"]["nodeName"])
            # Driver pods are replaced only when someone deletes them.
            if key in wanted and (wanted[key][1] == pod["spec"] or owner == "nvidia-driver"):
                del wanted[key]
                continue
            self.store.remove(ref_of(pod))
            if owner == "nvidia-driver" and self.machines[key[1]].has_container_driver:
                self.machines[key[1]].remove_driver()
        for (name, _), (namespace, spec) in wanted.items():
            if (needed := spec.get("runtimeClassName")) and Ref("RuntimeClass", needed) not in self.store.objects:
                self._refuse(namespace, name, f'pod rejected: RuntimeClass "{needed}" not found')
                continue
            owners = [{"kind": "DaemonSet", "name": name, "controller": True}]
            metadata = {"name": name, "namespace": namespace, "ownerReferences": owners}
            self._new_pod({"kind": "Pod", "metadata": metadata, "spec": spec, "status": {"phase": "Pending"}})

    def _refuse(self, namespace: str, daemonset: str, why: str) -> None:
        if Ref("Event", daemonset, namespace) not in self.store.objects:
            names = {"name": daemonset, "namespace": namespace}
            event = {"kind": "Event", "metadata": names, "involvedObject": names | {"kind": "DaemonSet"}}
            # The real controller repeats it at every try.
            repeated = {"lastTimestamp": stamp(self.clock.now() + timedelta(days=1))}
            self.store.put(event | repeated | {"reason": "FailedCreate", "message": f"Error creating: {why}"}, self.now)

    def _used(self, node: str) -> int:
        return sum(gpu_requests(pod)[_RESOURCE] for pod in self.pods(node) if not pod.finished)

    def _schedule(self) -> None:
        present = {owner for owner, _ in self._owned("ReplicaSet")}
        for workload in self.workloads:
            if workload["metadata"]["name"] not in present:
                self._new_pod(copy.deepcopy(workload))
                workload["spec"]["nodeName"] = ""
        for _, pod in self._owned("ReplicaSet"):
            for node in self.store.all("Node") if not pod["spec"]["nodeName"] else ():
                name = node["metadata"]["name"]
                free = int(node["status"].get("allocatable", {}).get(_RESOURCE, 0)) - self._used(name)
                if (
                    _may_run(pod["spec"], node)
                    and not node["spec"].get("unschedulable")
                    and free >= gpu_requests(msgspec.convert(pod, Pod))[_RESOURCE]
                ):
                    self.store.put(pod | {"spec": pod["spec"] | {"nodeName": name}}, self.now)
                    break
            else:
                refused = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
                conditions = [
                    refused | {"message": f"0/{len(self.machines)} nodes are available: Insufficient {_RESOURCE}."}
                ]
                if not pod["spec"]["nodeName"]:
                    self.store.put(pod | {"status": pod["status"] | {"conditions": conditions}}, self.now)

    def _parts_per_gpu(self, machine: Machine) -> int:
        """The MIG instances that the node's label asks for, or the time slices in the plugin's ConfigMap."""
        labels = self.store.objects[Ref("Node", machine.name)]["metadata"]["labels"]
        if profile := re.match(r"all-(\d)g\.(\d+)gb", labels.get(MIG_CONFIG, "")):
            return min(7 // int(profile[1]), 80 // int(profile[2]))
        for pod in (pod for pod in self.pods(machine.name) if pod.metadata.uid in self.plugins):
            for name in (volume.config_map.name for volume in pod.spec.volumes if volume.config_map):
                data = self.store.objects.get(Ref("ConfigMap", name, pod.metadata.namespace), {}).get("data", {})
                for text in data.values():
                    return int(dig(read_yaml(text), "sharing", "timeSlicing", "resources")[0]["replicas"])
        return 1

    def _manage_mig(self) -> None:
        for name in [pod["spec"]["nodeName"] for owner, pod in self._owned("DaemonSet") if "mig-manager" in owner]:
            node = self.store.objects[Ref("Node", name)]
            labels = {MIG_CONFIG: "all-disabled"} | node["metadata"]["labels"] | {MIG_LABEL: "success"}
            self.store.put(node | {"metadata": node["metadata"] | {"labels": labels}}, self.now)

    def _run_kubelet(self, machine: Machine) -> bool:
        starting = False
        for pod in self.pods(machine.name):
            assert pod.metadata.creation_timestamp
            if self.now - pod.metadata.creation_timestamp < _START_TIME:
                starting = True
            elif not (pod.ready or pod.finished or any(status.restart_count for status in pod.statuses)):
                self._start(pod, machine)
        offers = [
            self.plugins[pod.metadata.uid][0] for pod in self.pods(machine.name) if pod.metadata.uid in self.plugins
        ]
        node = self.store.objects[Ref("Node", machine.name)]
        if offers or "capacity" in node["status"]:
            parts = self._parts_per_gpu(machine)
            amounts = {"capacity": {_RESOURCE: str(GPUS * parts)}, "allocatable": {_RESOURCE: str(sum(offers) * parts)}}
            self.store.put(node | {"status": node["status"] | amounts}, self.now)
        machine.pods = self.pods(machine.name)
        return starting

    def _start(self, pod: Pod, machine: Machine) -> None:
        """Starts containers in order until one does not work. One that has crashed stays in its back-off."""
        where = containers.Surroundings(machine, pod, self.pods(machine.name), self.now, self.plugins)
        item = self.store.objects[Ref.to(pod)]
        since = {"startedAt": item["metadata"]["creationTimestamp"]}
        statuses: list[Json] = []
        held_up = False
        for container in pod.spec.init_containers + pod.spec.containers:
            status: Json = {"name": container.name, "state": {"waiting": {"reason": "PodInitializing"}}}
            statuses.append(status)
            if held_up:
                continue
            outcome = containers.start(container, where)
            held_up = outcome.state != "works"
            if outcome.state != "not created":
                self.store.logs[pod.name, container.name] = outcome.log
            if outcome.state in ("crashes", "not created", "killed"):
                message = outcome.log if outcome.state == "not created" else ""
                status |= crashed(self.now, message, "OOMKilled" if outcome.state == "killed" else "Error")
            elif held_up or container in pod.spec.containers:
                status |= {"state": {"running": since}, "ready": not held_up}
            else:
                status |= {"state": {"terminated": {"reason": "Completed"}}, "ready": True}
        initial = len(pod.spec.init_containers)
        phase = "Running" if all(each.get("ready") for each in statuses[:initial]) else "Pending"
        state = {
            "phase": "Succeeded" if item["spec"].get("restartPolicy") == "Never" else phase,
            "conditions": [{"type": "Ready", "status": str(not held_up)}],
            "initContainerStatuses": statuses[:initial],
            "containerStatuses": statuses[initial:],
        }
        self.store.put(item | {"status": state}, self.now)
