"""A helm that knows one chart: the GPU Operator's."""

import json
from collections.abc import Sequence

from gputui.demo import manifests
from gputui.demo.cluster import ref_of
from gputui.demo.simulation import Simulation
from gputui.evidence.host import Probe
from gputui.evidence.objects import Ref
from gputui.stack.configs import dig, read_yaml
from gputui.stack.known_issues import OPERATOR, OPERATORS_PLUGIN
from gputui.stack.operator import DEPLOY, MIG_CONFIG, MIG_LABEL
from gputui.stack.versions import dotted

_RELEASE = Ref("Secret", "sh.helm.release.v1.gpu-operator.v1", "gpu-operator")


class DemoHelm:
    found = True

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    def run(self, arguments: Sequence[str], values: str = "", timeout: float = 120) -> Probe:
        with self._simulation.cluster.lock:
            release = self._simulation.store.objects.get(_RELEASE)
            if arguments[0] == "template":
                return Probe(stdout="kind: ClusterPolicy\n---\nkind: Deployment\n")
            if arguments[0] == "install":
                self._install(read_yaml(values) or {})
            elif release is None:
                return Probe(exit=1, stderr="Error: release: not found")
            elif arguments[0] == "uninstall":
                self._uninstall()
            return Probe(stdout=json.dumps(release["spec"]) if release else "")

    def _install(self, values: dict[str, object]) -> None:
        store, now = self._simulation.store, self._simulation.now
        versions = (f"v{dotted(OPERATOR)}", f"v{dotted(OPERATORS_PLUGIN)}")
        policy = manifests.cluster_policy(
            *versions, dig(values, "driver", "enabled"), dig(values, "toolkit", "enabled")
        )
        policy["spec"]["migManager"] = {"enabled": True}
        if config := dig(values, "devicePlugin", "config"):
            policy["spec"]["devicePlugin"]["config"] = {"name": config["name"]}
            metadata = {"name": config["name"], "namespace": _RELEASE.namespace}
            store.put({"kind": "ConfigMap", "metadata": metadata, "data": config["data"]}, now)
        status = {"version": 1, "config": values, "info": {"status": "deployed"}}
        metadata = {"name": _RELEASE.name, "namespace": _RELEASE.namespace}
        for item in (policy, {"kind": _RELEASE.kind, "metadata": metadata, "spec": status}):
            store.put(item, now)
        self._label("true")

    def _uninstall(self) -> None:
        store = self._simulation.store
        for ref in [ref for ref in store.objects if ref.namespace == _RELEASE.namespace and ref.kind != "Pod"]:
            store.remove(ref)
        for policy in store.all("ClusterPolicy"):
            store.remove(ref_of(policy))
        self._label(None)

    def _label(self, value: str | None) -> None:
        """As feature discovery and the operator would."""
        store, names = self._simulation.store, ["nvidia.com/gpu.present", *(DEPLOY + e for e in manifests.OPERANDS)]
        gone = (*names, MIG_CONFIG, MIG_LABEL)
        for node in store.all("Node"):
            labels = {name: each for name, each in node["metadata"]["labels"].items() if name not in gone}
            labels |= dict.fromkeys(names, value) if value else {}
            store.put(node | {"metadata": node["metadata"] | {"labels": labels}}, self._simulation.now)
