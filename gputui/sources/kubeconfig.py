"""Connects as kubectl would. The only module that imports `kubernetes`, which is slow to load."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import urllib3
import yaml
from kubernetes.client.configuration import Configuration
from kubernetes.client.rest import RESTClientObject
from kubernetes.config import ConfigException
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from gputui.errors import GputuiError
from gputui.sources import credential_plugin
from gputui.sources.cluster import Json
from gputui.sources.credential_plugin import Credential

_LOOPBACK = re.compile(r"localhost|127(\.\d+){3}|\[::1\]")
# Only suggested, never used unasked: they hold the cluster's admin credentials.
_ADMIN_CONFIGS = (
    "/etc/kubernetes/admin.conf",
    "/etc/rancher/k3s/k3s.yaml",
    "/etc/rancher/rke2/rke2.yaml",
    "/var/snap/microk8s/current/credentials/client.config",
)
_UNREADABLE = (ConfigException, OSError, yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError)

urllib3.disable_warnings()


class Unusable(GputuiError):
    """With as much of the contexts as could be read."""

    def __init__(self, message: str, context: str, contexts: tuple[str, ...] | None) -> None:
        """`contexts` is None if there is a file, and it cannot be read."""
        super().__init__(message)
        self.context, self.contexts = context, contexts


@dataclass(frozen=True)
class Connection:
    context: str
    contexts: tuple[str, ...]
    server: str
    pool: urllib3.PoolManager
    configuration: Any
    impersonation: tuple[tuple[str, str], ...]
    credential: Credential

    def headers(self) -> urllib3.HTTPHeaderDict:
        token = self.configuration.get_api_key_with_prefix("BearerToken")
        return urllib3.HTTPHeaderDict([*self.impersonation, *([("Authorization", token)] if token else [])])


def _entry(merged: Any, kind: str, name: str | None) -> tuple[Json, Path]:
    """A context, cluster or user, and the folder that its paths are relative to."""
    for node in merged.config.value[f"{kind}s"]:
        if node.value["name"] == name:
            return node.value.get(kind) or {}, Path(node.path).absolute().parent
    if kind == "user":
        return {}, Path()
    known = ", ".join(node.value["name"] for node in merged.config.value[f"{kind}s"])
    raise ConfigException(f"it has no {kind} {name}" + (f", only {known}" if known else ""))


def _impersonation(user: Json) -> tuple[tuple[str, str], ...]:
    """The library ignores these, and would act with more rights than kubectl."""
    headers = [("Impersonate-User", user.get("as", "")), ("Impersonate-Uid", user.get("as-uid", ""))]
    headers += [("Impersonate-Group", group) for group in user.get("as-groups") or ()]
    return tuple((name, value) for name, value in headers if value)


def _set_proxy(configuration: Any, cluster: Json) -> None:
    """As in Go: NO_PROXY does not apply to proxy-url, nor HTTPS_PROXY to this machine."""
    if cluster.get("proxy-url"):
        configuration.no_proxy = ""
    elif _LOOPBACK.fullmatch(urllib3.util.parse_url(configuration.host).host or ""):
        configuration.proxy = None
    proxy = urllib3.util.parse_url(configuration.proxy or "")
    if proxy.auth and proxy.scheme in ("http", "https"):
        configuration.proxy_headers = urllib3.make_headers(proxy_basic_auth=unquote(proxy.auth))


def _open(merged: Any, chosen: str, names: tuple[str, ...]) -> Connection:
    context, _ = _entry(merged, "context", chosen)
    cluster, cluster_folder = _entry(merged, "cluster", context.get("cluster"))
    user, user_folder = _entry(merged, "user", context.get("user"))
    credential = Credential()
    if (plugin := user.pop("exec", None)) and not (user.get("token") or user.get("tokenFile")):
        credential = credential_plugin.obtain(plugin, user_folder, cluster, cluster_folder)
        user |= credential.as_user()
    # The library would look for these beside the cluster's file.
    user |= {key: str(user_folder / user[key]) for key in ("client-certificate", "client-key") if user.get(key)}
    configuration = Configuration()
    KubeConfigLoader(merged.config, active_context=chosen, config_base_path=None).load_and_set(configuration)
    _set_proxy(configuration, cluster)
    configuration.connection_pool_maxsize = 24
    configuration.keep_alive = True
    try:
        pool = RESTClientObject(configuration).pool_manager
    except ImportError:
        raise ConfigException("its SOCKS proxy needs the PySocks package") from None
    return Connection(
        chosen, names, cluster["server"].rstrip("/"), pool, configuration, _impersonation(user), credential
    )


def _paths(kubeconfig: str | None) -> str:
    return kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config"


def _merged(paths: str) -> Any:
    """None without a file. kubectl passes over empty ones, which the library refuses."""
    files = [Path(each).expanduser() for each in paths.split(os.pathsep) if each]
    present = [str(path) for path in files if path.exists() and path.stat().st_size]
    return KubeConfigMerger(os.pathsep.join(present)) if present else None


def _context_names(merged: Any) -> tuple[str, ...]:
    return tuple(node.value["name"] for node in merged.config.value["contexts"])


def contexts_in(kubeconfig: str | None) -> tuple[str, ...]:
    """Runs no credential plugin, and has nothing to say of a file that cannot be read."""
    with suppress(*_UNREADABLE):
        if merged := _merged(_paths(kubeconfig)):
            return _context_names(merged)
    return ()


def connect(kubeconfig: str | None, context: str | None) -> Connection:
    paths, chosen = _paths(kubeconfig), context or ""
    names: tuple[str, ...] | None = None
    try:
        if (merged := _merged(paths)) is None:
            names = ()
            here = next((path for path in _ADMIN_CONFIGS if os.access(path, os.F_OK)), None)
            raise GputuiError(f"no kubeconfig at {paths}" + (f", but this node has {here}" if here else ""))
        # kubectl takes the current context from the first file that sets one, the library from the last.
        chosen = chosen or next(filter(None, (c.get("current-context") for c in merged.config_files.values())), "")
        names = _context_names(merged)
        if not chosen:
            raise GputuiError(f"{paths} sets no current context; pass --context")
        return _open(merged, chosen, names)
    except GputuiError as error:
        raise Unusable(str(error), chosen, names) from None
    except _UNREADABLE as error:
        # A YAML error quotes the line, which may hold a key.
        why = "it is not valid YAML" if isinstance(error, yaml.YAMLError) else str(error)
        raise Unusable(f"cannot use the kubeconfig {paths}: {why}", chosen, names) from None
