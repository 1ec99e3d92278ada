"""Makes the host for a node and a route. Nothing connects until it is used."""

from contextlib import suppress

import msgspec

from gputui.errors import Blocked, GputuiError
from gputui.evidence.objects import Metadata, Node, Ref
from gputui.sources.cluster import ClusterError, Json
from gputui.sources.host import Host, Route
from gputui.sources.identity import Identity
from gputui.sources.kube_api import KubeApi
from gputui.sources.remote.helper_pod import HelperPod
from gputui.sources.remote.host import RemoteHost
from gputui.sources.remote.shell import Secret
from gputui.sources.remote.ssh import Ssh


class Opener:
    def __init__(self, api: KubeApi | None, who: str) -> None:
        self._api, self._who, self._secret = api, who, Secret()

    def _node(self, name: str) -> Json | None:
        """None when the cluster cannot be asked."""
        with suppress(ClusterError):
            if self._api:
                if node := self._api.get(Ref("Node", name)):
                    return node
                raise GputuiError(f"there is no node {name}")
        return None

    def _addresses(self, name: str) -> list[str]:
        addresses = (self._node(name) or {}).get("status", {}).get("addresses", [])
        return [each["address"] for kind in ("InternalIP", "ExternalIP") for each in addresses if each["type"] == kind]

    def _confirm(self, name: str, found: Identity) -> None:
        node = self._node(name)
        found.check(msgspec.convert(node, Node) if node else Node(Metadata(name)))

    def __call__(self, name: str, route: Route) -> Host:
        if route.via == "ssh":
            transport: Ssh | HelperPod = Ssh(name, route.ssh_to, lambda: self._addresses(name))
        elif self._api:
            transport = HelperPod(self._api, name, route, self._who)
        else:
            raise Blocked("a helper pod needs a cluster; use --via ssh")
        return RemoteHost(route.via, transport, lambda found: self._confirm(name, found), self._secret)
