"""Runs a kubeconfig's `exec` plugin. The library's own runner has no time limit, and fights the app for its keys."""

import base64
import os
import subprocess
import sys
import threading
from datetime import datetime
from pathlib import Path

import msgspec

from gputui.errors import GputuiError
from gputui.evidence.objects import Time
from gputui.sources.cluster import Json

PATIENCE = 30


class Credential(msgspec.Struct, rename="camel"):
    token: str = ""
    client_certificate_data: str = ""
    client_key_data: str = ""
    expiration_timestamp: Time | None = None

    def as_user(self) -> Json:
        """As a kubeconfig would hold it."""
        pems = {"client-certificate-data": self.client_certificate_data, "client-key-data": self.client_key_data}
        user = {key: base64.b64encode(pem.encode()).decode() for key, pem in pems.items() if pem}
        return user | ({"token": self.token} if self.token else {})

    def has_expired(self, now: datetime) -> bool:
        return self.expiration_timestamp is not None and self.expiration_timestamp <= now


class _Answer(msgspec.Struct):
    status: Credential


def _cluster_info(cluster: Json, folder: Path) -> Json:
    keys = ("server", "tls-server-name", "insecure-skip-tls-verify", "certificate-authority-data", "proxy-url")
    info = {key: cluster[key] for key in keys if key in cluster}
    if path := cluster.get("certificate-authority"):
        info["certificate-authority-data"] = base64.b64encode((folder / path).read_bytes()).decode()
    for each in cluster.get("extensions") or ():
        if each["name"] == "client.authentication.k8s.io/exec":
            info["config"] = each["extension"]
    return info


def _may_ask(plugin: Json) -> bool:
    """Only the command line, as it starts, connects from the main thread. Otherwise the terminal is in use."""
    foreground = threading.current_thread() is threading.main_thread()
    return foreground and plugin.get("interactiveMode") != "Never" and sys.stdin.isatty()


def obtain(plugin: Json, folder: Path, cluster: Json, cluster_folder: Path) -> Credential:
    """The folders are those of the files that define the user and the cluster."""
    name, interactive = plugin["command"], _may_ask(plugin)
    spec: Json = {"interactive": interactive}
    if plugin.get("provideClusterInfo"):
        spec["cluster"] = _cluster_info(cluster, cluster_folder)
    request = msgspec.json.encode({"apiVersion": plugin["apiVersion"], "kind": "ExecCredential", "spec": spec})
    variables = {each["name"]: each["value"] for each in plugin.get("env") or ()}
    failed = f"the kubeconfig's credential plugin {name}"
    try:
        done = subprocess.run(
            [folder / name if "/" in name else name, *(plugin.get("args") or ())],
            env=os.environ | variables | {"KUBERNETES_EXEC_INFO": request.decode()},
            stdin=None if interactive else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=None if interactive else subprocess.PIPE,
            timeout=None if interactive else PATIENCE,
            start_new_session=not interactive,
            check=False,
        )
    except OSError as error:
        hint = " ".join(plugin.get("installHint", "").split())
        raise GputuiError(f"{failed} cannot be run: {error.strerror}. {hint}".rstrip(". ")) from None
    except subprocess.TimeoutExpired:
        raise GputuiError(f"{failed} did not answer within {PATIENCE} s; log in with kubectl first") from None
    if done.returncode:
        said = (done.stderr or b"").decode(errors="replace").strip().rpartition("\n")[2]
        raise GputuiError(f"{failed} failed: {said or f'exit status {done.returncode}'}")
    try:
        credential = msgspec.json.decode(done.stdout, type=_Answer).status
    except (msgspec.DecodeError, UnicodeDecodeError):
        credential = Credential()
    if not credential.as_user():
        raise GputuiError(f"{failed} printed no credential")
    return credential
