"""The real cluster. Responses go from raw bytes into structs, past the client's slow models."""

import logging
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from datetime import datetime, timezone
from functools import partial
from urllib.parse import quote, urlencode

import msgspec
import urllib3

from gputui.errors import GputuiError
from gputui.evidence.objects import API_VERSIONS, OBSERVED_KINDS, Object, Ref
from gputui.evidence.snapshot import LogKey
from gputui.sources.background import started
from gputui.sources.cluster import FIELD_MANAGER, Change, ClusterError, Json, JsonPatch, Listing
from gputui.sources.decoding import decoder_of
from gputui.sources.kubeconfig import Connection, Unusable, connect
from gputui.sources.list_stream import decode_list
from gputui.sources.remote.channel import Channel

LOG_LINES = 2000
LOG_BYTES = 4 * 1024 * 1024
PAGE_BYTES = 8 * 1024 * 1024
# A hung connection looks like a quiet one, so each watch is short enough to tell them apart.
_WATCH_SECONDS = {"Node": 15, "Pod": 15}
_OTHER_WATCH_SECONDS = 60
_CHUNK_BYTES = 1 << 19
_HEAD_START_S = 20
_LOGIN_PAUSE = 2
_log = logging.getLogger(__name__)


class _WatchEvent(msgspec.Struct):
    type: str
    object: msgspec.Raw


class _Status(msgspec.Struct):
    code: int = 0
    message: str = ""


def _resource(kind: str) -> str:
    """The plural that names a kind in paths and in roles."""
    name = kind.lower()
    return f"{name[:-1]}ies" if name.endswith("y") else f"{name}es" if name.endswith("s") else f"{name}s"


def _path(ref: Ref, named: bool = True) -> str:
    version, resource = API_VERSIONS[ref.kind], _resource(ref.kind)
    namespace = f"/namespaces/{quote(ref.namespace, safe='')}" if ref.namespace else ""
    name = f"/{quote(ref.name, safe='')}" if named else ""
    return f"/{'api' if version == 'v1' else 'apis'}/{version}{namespace}/{resource}{name}"


def _writing(dry_run: bool) -> dict[str, str]:
    return {"fieldManager": FIELD_MANAGER} | ({"dryRun": "All"} if dry_run else {})


def _delete_options(uid: str, dry_run: bool) -> Json:
    # A Job would otherwise leave its pod behind.
    return {"preconditions": {"uid": uid}, "propagationPolicy": "Background", "dryRun": ["All"] if dry_run else []}


class KubeApi:
    def __init__(self, kubeconfig: str | None, context: str | None) -> None:
        self._kubeconfig = kubeconfig
        self._connection = connect(kubeconfig, context)
        self._authenticating = threading.Lock()
        self._refusal: tuple[float, GputuiError] | None = None
        self._under_way: dict[str, Future[urllib3.BaseHTTPResponse]] = {}
        self._fresh_until = 0.0
        self.context, self.contexts = self._connection.context, self._connection.contexts

    def close(self) -> None:
        """A watch's connection closes when the watch ends."""
        pools = self._connection.pool.pools
        for pool in filter(None, map(pools.get, pools.keys())):
            pool.close()
        pools.clear()

    def _authenticated(self, rejected: Connection | None) -> Connection:
        """Logs in again, once for all threads, if the credential has expired or has just been rejected."""
        with self._authenticating:
            known = self._connection
            if rejected is not known and not known.credential.has_expired(datetime.now(timezone.utc)):
                return known
            if not self._refusal or time.monotonic() > self._refusal[0]:
                try:
                    fresh = connect(self._kubeconfig, self.context)
                    if fresh.server != known.server:
                        raise GputuiError(f"context {self.context} now names another server; start gputui again")
                    self._connection, self._refusal = fresh, None
                    return fresh
                except GputuiError as error:
                    self._refusal = (time.monotonic() + _LOGIN_PAUSE, error)
            raise ClusterError(401, str(self._refusal[1]))

    @contextmanager
    def _network(self) -> Iterator[None]:
        try:
            yield
        except (urllib3.exceptions.HTTPError, OSError) as error:
            cause = error.__cause__ or error
            raise ClusterError(0, f"no answer from {self._connection.server}: {cause}") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise ClusterError(0, f"unreadable answer from {self._connection.server}: {error}") from None

    def _open(
        self, method: str, path: str, query: dict[str, str], body: object = None, patience: float = 15
    ) -> urllib3.BaseHTTPResponse:
        content_type = "application/json-patch+json" if method == "PATCH" else "application/json"
        headers = {"Content-Type": content_type, "User-Agent": FIELD_MANAGER}
        # A compressed watch might hold its events back.
        headers |= {} if "watch" in query else {"Accept-Encoding": "gzip"}
        rejected = None
        for attempt in range(4):
            connection = self._authenticated(rejected)
            target, sent = f"{path}?{urlencode(query)}", time.monotonic()
            response = connection.pool.urlopen(
                method,
                connection.server + target,
                body=None if body is None else msgspec.json.encode(body),
                headers=connection.headers() | headers,
                timeout=urllib3.Timeout(connect=5, read=patience),
                retries=False,
                preload_content=False,
            )
            _log.debug("%s %s: %d after %.3f s", method, target, response.status, time.monotonic() - sent)
            if response.status < 300:
                return response
            status, answer = response.status, response.read()
            response.release_conn()
            if status == 429 and not path.endswith("/eviction") and attempt < 3:
                wait = response.headers.get("Retry-After", "")
                time.sleep(min(int(wait), 5) if wait.isdecimal() else 1)
            elif status == 401 and not rejected:
                rejected = connection
            else:
                break
        try:
            message = msgspec.json.decode(answer, type=_Status).message
        except (msgspec.DecodeError, UnicodeDecodeError):
            message = answer[:200].decode(errors="replace").strip()
        raise ClusterError(status, message or f"HTTP status {status}")

    def _send(self, method: str, path: str, query: dict[str, str], body: object = None) -> Json:
        with self._network():
            return msgspec.json.decode(self._open(method, path, query, body).data, type=Json)

    def _ask_for(self, kind: str, fields: str = "", exact: bool = False) -> urllib3.BaseHTTPResponse:
        # Nodes never come from the cache, so a server that is cut off from etcd cannot pass for a healthy cluster.
        query = {"fieldSelector": fields} | ({"resourceVersion": "0"} if kind == "Pod" and not exact else {})
        return self._open("GET", _path(Ref(kind, ""), False), query, patience=30)

    def start_listing(self, nodes_first: bool) -> None:
        """Sends the first look's requests, so that the server works while the rest of gputui loads."""
        self._fresh_until = time.monotonic() + _HEAD_START_S
        others = {kind: started(partial(self._ask_for, kind)) for kind in OBSERVED_KINDS if kind != "Pod"}

        def pods() -> urllib3.BaseHTTPResponse:
            wait([others["Node"]] * nodes_first, timeout=0.5)
            return self._ask_for("Pod")

        self._under_way = others | {"Pod": started(pods)}

    def list(self, kind: str, fields: str = "", exact: bool = True) -> Listing:
        with self._network():
            # A prompt may have kept the early answer waiting.
            suits = not (exact or fields) and time.monotonic() < self._fresh_until
            asked = self._under_way.pop(kind, None) if suits else None
            response = asked.result() if asked else self._ask_for(kind, fields, exact)
            return decode_list(response.stream(_CHUNK_BYTES, decode_content=True), kind)

    def watch(self, kind: str, version: str) -> Iterator[Change]:
        query = {"watch": "1", "resourceVersion": version, "allowWatchBookmarks": "true"}
        decode = decoder_of(kind)
        with self._network():
            query["timeoutSeconds"] = str(seconds := _WATCH_SECONDS.get(kind, _OTHER_WATCH_SECONDS))
            response = self._open("GET", _path(Ref(kind, ""), False), query, patience=seconds + 5)
            for line in response:
                event = msgspec.json.decode(line, type=_WatchEvent)
                if event.type == "ERROR":
                    status = msgspec.json.decode(event.object, type=_Status)
                    raise ClusterError(status.code, status.message)
                if event.type == "BOOKMARK":
                    # Its other fields are null, which the real kinds do not allow.
                    yield Change(event.type, msgspec.json.decode(event.object, type=Object))
                else:
                    yield Change(event.type, decode(b"".join((b"[", event.object, b"]")))[0])
            if kind == "Node":
                # Watches come from the server's cache, and go on while etcd hangs. This reads one key from etcd.
                self._open("GET", _path(Ref(kind, ""), False), {"fieldSelector": "metadata.name=-"}, patience=5).read()

    def get(self, ref: Ref) -> Json | None:
        try:
            return self._send("GET", _path(ref), {})
        except ClusterError as error:
            if error.status == 404:
                return None
            raise

    def log(self, key: LogKey) -> str:
        query = {"container": key.container, "previous": str(key.previous).lower(), "tailLines": str(LOG_LINES)}
        with self._network():
            response = self._open("GET", _path(Ref("Pod", key.pod, key.namespace)) + "/log", query, patience=10)
            # limitBytes would cut off the end, which is what matters.
            tail = bytearray()
            for chunk in response.stream(decode_content=True):
                tail += chunk
                del tail[:-LOG_BYTES]
        return tail.decode(errors="replace")

    def proxy(self, pod: Ref, port: int, path: str) -> str:
        with self._network():
            response = self._open("GET", f"{_path(pod)}:{port}/proxy{path}", {}, patience=10)
            page = response.read(PAGE_BYTES + 1)
            if len(page) > PAGE_BYTES:
                response.close()
                raise ClusterError(413, f"{pod} serves more than {PAGE_BYTES >> 20} MiB at {path}")
        return page.decode(errors="replace")

    def execute(self, pod: Ref, container: str, argv: Sequence[str]) -> Channel:
        from gputui.sources.remote.exec_channel import ExecChannel  # Only a helper pod needs its imports.

        streams = dict.fromkeys(("stdin", "stdout", "stderr"), "true")
        query = urlencode({"container": container, "command": argv, **streams}, doseq=True)
        return ExecChannel(self._authenticated(None), f"{_path(pod)}/exec?{query}")

    def create(self, ref: Ref, body: Json, dry_run: bool = False) -> Json:
        typed = {"apiVersion": API_VERSIONS[ref.kind], "kind": ref.kind} | body
        return self._send("POST", _path(ref, False), _writing(dry_run), typed)

    def patch(self, ref: Ref, operations: JsonPatch, dry_run: bool = False) -> Json:
        return self._send("PATCH", _path(ref), _writing(dry_run), operations)

    def _remove(self, method: str, path: str, query: dict[str, str], body: Json) -> None:
        try:
            self._send(method, path, query, body)
        except ClusterError as error:
            # 409: the name now belongs to another object, so ours is gone.
            if error.status != 404 and not (error.status == 409 and "UID" in str(error)):
                raise

    def delete(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        self._remove("DELETE", _path(ref), {"dryRun": "All"} if dry_run else {}, _delete_options(uid, dry_run))

    def evict(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": ref.name, "namespace": ref.namespace},
            "deleteOptions": _delete_options(uid, dry_run),
        }
        self._remove("POST", _path(ref) + "/eviction", _writing(dry_run), eviction)

    def may(self, verb: str, ref: Ref, subresource: str = "") -> bool:
        version, resource = API_VERSIONS[ref.kind], _resource(ref.kind)
        wanted = {"verb": verb, "group": version.rpartition("/")[0], "resource": resource}
        attributes = wanted | {"namespace": ref.namespace, "name": ref.name, "subresource": subresource}
        review = self.create(Ref("SelfSubjectAccessReview", ""), {"spec": {"resourceAttributes": attributes}}, True)
        return bool(review["status"]["allowed"])


def open_cluster(kubeconfig: str | None, context: str | None) -> KubeApi | Unusable:
    try:
        return KubeApi(kubeconfig, context)
    except Unusable as error:
        return error
