"""The interface to a cluster, real or simulated."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

from gputui.errors import GputuiError
from gputui.evidence.objects import Object, Ref
from gputui.evidence.snapshot import LogKey

Json = dict[str, Any]
FIELD_MANAGER = "gputui"
OURS = {"app.kubernetes.io/managed-by": FIELD_MANAGER}


class ClusterError(GputuiError):
    """`status` is the HTTP status, or 0 when there was no answer."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status

    @property
    def transient(self) -> bool:
        """401 counts, as logging in again mends it."""
        return self.status in (0, 401, 429, 500, 502, 503, 504)


class Listing(NamedTuple):
    items: list[Object]
    version: str


class Change(NamedTuple):
    type: str
    item: Object


class Cluster(Protocol):
    @property
    def context(self) -> str: ...

    def list(self, kind: str, fields: str = "", exact: bool = True) -> Listing:
        """Objects in all namespaces; `fields` is a field selector.

        Unless `exact`, they may come from the server's cache, which costs it far less and may lag a moment.
        """

    def watch(self, kind: str, version: str) -> Iterator[Change]:
        """Changes since `version`, for a while."""

    def get(self, ref: Ref) -> Json | None: ...

    def log(self, key: LogKey) -> str: ...

    def proxy(self, pod: Ref, port: int, path: str) -> str:
        """A page that a pod serves, fetched through the API server."""

    def create(self, ref: Ref, body: Json, dry_run: bool = False) -> Json: ...

    def patch(self, ref: Ref, operations: "JsonPatch", dry_run: bool = False) -> Json: ...

    def delete(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        """Deletes the object with this UID. That it is gone already is no error."""

    def evict(self, ref: Ref, uid: str, dry_run: bool = False) -> None:
        """As `delete`, but through the Eviction API: status 429 when a budget forbids it."""

    def may(self, verb: str, ref: Ref) -> bool:
        """For what cannot be tried in a dry run, because the object does not exist yet."""


JsonPatch = list[Json]
