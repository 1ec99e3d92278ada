"""An API server in memory."""

import copy
import threading
from collections.abc import Callable, Iterator
from datetime import datetime

import msgspec

from gputui.evidence.objects import API_VERSIONS, OBSERVED_KINDS, Object, Ref
from gputui.evidence.snapshot import LogKey
from gputui.repair.edits import patched
from gputui.sources.cluster import Change, ClusterError, Json, JsonPatch, Listing

_SELECTABLE = {"metadata.name": ("metadata", "name"), "spec.nodeName": ("spec", "nodeName")}


def stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%SZ}"


def ref_of(item: Json) -> Ref:
    return Ref(item["kind"], item["metadata"]["name"], item["metadata"].get("namespace", ""))


class Store:
    """The objects and their history, as the simulated controllers see them."""

    def __init__(self) -> None:
        self.objects: dict[Ref, Json] = {}
        self.logs: dict[tuple[str, str], str] = {}
        # What a pod serves, by port and path.
        self.pages: dict[tuple[Ref, int, str], Callable[[], str]] = {}
        self.changes: list[tuple[str, Json]] = []

    def all(self, kind: str) -> list[Json]:
        return [item for ref, item in self.objects.items() if ref.kind == kind]

    def put(self, item: Json, now: datetime) -> Json:
        old = self.objects.get(ref_of(item))
        if item == old:
            return item
        item = copy.deepcopy(item)
        metadata, version = item["metadata"], len(self.changes) + 1
        metadata.setdefault("uid", f"uid-{version}")
        metadata.setdefault("creationTimestamp", stamp(now))
        metadata["generation"] = metadata.get("generation", 0) + (old is None or old.get("spec") != item.get("spec"))
        metadata["resourceVersion"] = str(version)
        self.objects[ref_of(item)] = item
        self.changes.append(("MODIFIED" if old else "ADDED", item))
        return item

    def remove(self, ref: Ref) -> None:
        item = self.objects.pop(ref)
        version = {"resourceVersion": str(len(self.changes) + 1)}
        self.changes.append(("DELETED", item | {"metadata": item["metadata"] | version}))


def _typed(item: Json) -> Object:
    return msgspec.convert(item, OBSERVED_KINDS[item["kind"]])


class DemoCluster:
    context = "demo"

    def __init__(self, store: Store, advance: Callable[[], datetime]) -> None:
        """`advance` lets the controllers catch up, and tells the time."""
        self._store = store
        self._advance = advance
        self.lock = threading.Condition()

    def list(self, kind: str, fields: str = "", exact: bool = True) -> Listing:
        with self.lock:
            self._advance()
            items = self._store.all(kind)
            if fields:
                field, _, value = fields.partition("=")
                section, key = _SELECTABLE[field]
                items = [item for item in items if item[section].get(key) == value]
            return Listing([_typed(item) for item in items], str(len(self._store.changes)))

    def watch(self, kind: str, version: str) -> Iterator[Change]:
        with self.lock:
            self.lock.wait(0.2)
            self._advance()
            changes = self._store.changes[int(version) :]
        return (Change(change, _typed(item)) for change, item in changes if item["kind"] == kind)

    def get(self, ref: Ref) -> Json | None:
        with self.lock:
            self._advance()
            return copy.deepcopy(self._store.objects.get(ref))

    def log(self, key: LogKey) -> str:
        with self.lock:
            if (key.pod, key.container) not in self._store.logs:
                raise ClusterError(400, f'container "{key.container}" in pod "{key.pod}" is waiting to start')
            return self._store.logs[key.pod, key.container]

    def proxy(self, pod: Ref, port: int, path: str) -> str:
        with self.lock:
            self._advance()
            if pod not in self._store.objects or (pod, port, path) not in self._store.pages:
                raise ClusterError(503, f"{pod} serves nothing on port {port}")
            return self._store.pages[pod, port, path]()

    def create(self, ref: Ref, body: Json, dry_run: bool = False) -> Json:
        with self.lock:
            if ref in self._store.objects:
                raise ClusterError(409, f"{ref} already exists")
            name = ref.name or f"{body['metadata']['generateName']}{len(self._store.changes)}"
            version = API_VERSIONS[ref.kind]
            item = {"apiVersion": version, "kind": ref.kind} | body | {"metadata": body["metadata"] | {"name": name}}
            return item if dry_run else self._store.put(item, self._advance())

    def patch(self, ref: Ref, operations: JsonPatch, dry_run: bool = False) -> Json:
        with self.lock:
            now, current = self._advance(), self._store.objects.get(ref)
            if current is None:
                raise ClusterError(404, f"{ref} not found")
            item = patched(current, operations)
            if item["metadata"]["resourceVersion"] != current["metadata"]["resourceVersion"]:
                raise ClusterError(409, f"{ref} has been modified")
            return item if dry_run else copy.deepcopy(self._store.put(item, now))

    def delete(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        with self.lock:
            item = self._store.objects.get(ref)
            if item and item["metadata"]["uid"] == uid and not dry_run:
                self._store.remove(ref)

    def evict(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        self.delete(ref, uid, dry_run)

    def may(self, verb: str, ref: Ref) -> bool:
        return True
