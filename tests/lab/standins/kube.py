"""A pod's client of the API server."""

import functools
import json
import os
import ssl
from http.client import HTTPSConnection
from pathlib import Path
from urllib.parse import urlencode

ACCOUNT = Path("/var/run/secrets/kubernetes.io/serviceaccount")


class ApiError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@functools.cache
def connection() -> HTTPSConnection:
    context = ssl.create_default_context(cafile=ACCOUNT / "ca.crt")
    return HTTPSConnection(os.environ["KUBERNETES_SERVICE_HOST"], context=context, timeout=30)


def request(method: str, path: str, body: dict | None = None) -> dict:
    headers = {
        "Authorization": f"Bearer {(ACCOUNT / 'token').read_text()}",
        "Content-Type": "application/merge-patch+json" if method == "PATCH" else "application/json",
    }
    connection().request(method, path, body and json.dumps(body), headers)
    response = connection().getresponse()
    text = response.read().decode()
    if response.status >= 400:
        raise ApiError(response.status, json.loads(text)["message"] if text.startswith("{") else text)
    return json.loads(text)


def items(path: str, **query: str) -> list[dict]:
    return request("GET", f"{path}?{urlencode(query)}")["items"]


def own_namespace() -> str:
    return (ACCOUNT / "namespace").read_text()


def own_node_path() -> str:
    return f"/api/v1/nodes/{os.environ['NODE_NAME']}"


def pods_on_own_node(selector: str = "") -> list[dict]:
    return items("/api/v1/pods", fieldSelector=f"spec.nodeName={os.environ['NODE_NAME']}", labelSelector=selector)


def pod_path(pod: dict) -> str:
    return f"/api/v1/namespaces/{pod['metadata']['namespace']}/pods/{pod['metadata']['name']}"
