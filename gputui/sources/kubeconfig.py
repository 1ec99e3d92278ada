"""Connects as kubectl would. The only module that imports `kubernetes`, which is slow to load."""

import logging
import os
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import urllib3
import yaml
from kubernetes.client.configuration import Configuration
from kubernetes.client.rest import RESTClientObject
from kubernetes.config import ConfigException
from kubernetes.config.kube_config import KubeConfigLoader, KubeConfigMerger

from gputui.errors import GputuiError

# Only suggested, never used unasked: they hold the cluster's admin credentials.
_ADMIN_CONFIGS = (
    "/etc/kubernetes/admin.conf",
    "/etc/rancher/k3s/k3s.yaml",
    "/etc/rancher/rke2/rke2.yaml",
    "/var/snap/microk8s/current/credentials/client.config",
)


@dataclass(frozen=True)
class Connection:
    context: str
    server: str
    pool: urllib3.PoolManager
    configuration: Any

    def headers(self) -> dict[str, str]:
        token = self.configuration.get_api_key_with_prefix("BearerToken")
        return {"Authorization": token} if token else {}


class _CredentialErrors(logging.Handler):
    """The library logs a failed credential plugin, and carries on as an anonymous user."""

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.ERROR and record.module == "kube_config":
            raise GputuiError(f"the kubeconfig's credential plugin failed: {record.getMessage()}")


logging.getLogger().addHandler(_CredentialErrors())
urllib3.disable_warnings()


def connect(kubeconfig: str | None, context: str | None) -> Connection:
    paths = kubeconfig or os.environ.get("KUBECONFIG") or "~/.kube/config"
    # kubectl passes over empty files; the library refuses them.
    files = [Path(each).expanduser() for each in paths.split(os.pathsep) if each]
    try:
        present = [str(path) for path in files if path.exists() and path.stat().st_size]
        if not present:
            here = next((path for path in _ADMIN_CONFIGS if os.access(path, os.F_OK)), None)
            raise GputuiError(f"no kubeconfig at {paths}" + (f", but this node has {here}" if here else ""))
        merged = KubeConfigMerger(os.pathsep.join(present))
        # kubectl takes the current context from the first file that sets one, the library from the last.
        chosen = context or next(filter(None, (c.get("current-context") for c in merged.config_files.values())), None)
        if not chosen:
            raise GputuiError(f"{paths} sets no current context; pass --context")
        configuration = Configuration()
        KubeConfigLoader(merged.config, active_context=chosen, config_base_path=None).load_and_set(configuration)
        configuration.connection_pool_maxsize = 24
        configuration.keep_alive = True
        pool = RESTClientObject(configuration).pool_manager
    except (ConfigException, OSError, yaml.YAMLError, ValueError, KeyError, TypeError, AttributeError) as error:
        # A YAML error quotes the line, which may hold a key.
        why = "it is not valid YAML" if isinstance(error, yaml.YAMLError) else str(error)
        raise GputuiError(f"cannot use the kubeconfig {paths}: {why}") from None
    return Connection(chosen, configuration.host.rstrip("/"), pool, configuration)
