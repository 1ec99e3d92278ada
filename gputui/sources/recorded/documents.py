"""JSON and YAML documents, and the Kubernetes objects in them."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import msgspec
import yaml

from gputui.errors import GputuiError
from gputui.evidence.objects import OBSERVED_KINDS, REFERRED_KINDS, Node, Object
from gputui.evidence.snapshot import Evidence, Gap
from gputui.stack.fleet import Fleet

LARGEST_DOCUMENT = 512 * 1024 * 1024
_MOST_ALIASED_VALUES = 1_000_000
_NOT_BLANK = re.compile(r"\S")
_DEEPEST = 100
Objects = dict[str, tuple[Object, ...]]


class NotADocument(GputuiError):
    pass


def _check_shape(text: str, name: str) -> None:
    """Deep nesting would overflow the stack, and nested aliases take for ever to expand."""
    sizes: dict[str | None, int] = {}
    open_collections: list[tuple[str | None, int]] = []
    values = aliased = 0
    for event in yaml.parse(text, yaml.CSafeLoader):
        values += 1
        if isinstance(event, yaml.CollectionStartEvent):
            open_collections.append((event.anchor, values))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_collections.pop()
            sizes[anchor] = values - start
        elif isinstance(event, yaml.AliasEvent):
            endless = any(anchor == event.anchor for anchor, _ in open_collections)
            size = _MOST_ALIASED_VALUES + 1 if endless else sizes.get(event.anchor, 1)
            values, aliased = values + size, aliased + size
        if len(open_collections) > _DEEPEST or aliased > _MOST_ALIASED_VALUES:
            raise GputuiError(f"{name} is nested over {_DEEPEST} deep, or its aliases expand to over a million values")


def _json_values(text: str) -> Iterator[Any]:
    position = 0
    while start := _NOT_BLANK.search(text, position):
        value, position = json.JSONDecoder().raw_decode(text, start.start())
        yield value


def parse(text: str, name: str) -> list[Any]:
    with suppress(ValueError, RecursionError):
        return list(_json_values(text))  # YAML would do, but is a hundred times slower.
    if text.startswith("apiVersion:"):
        # The outputs of several kubectl commands, one after the other, would overwrite each other's keys.
        text = re.sub(r"(?m)^apiVersion:", "---\napiVersion:", text)
    try:
        _check_shape(text, name)
        return [each for each in yaml.load_all(text, yaml.CSafeLoader) if each is not None]
    except (yaml.YAMLError, ValueError) as error:
        raise NotADocument(f"{name} is not valid JSON or YAML: {' '.join(str(error).split())}") from None


def _without_nulls(value: Any) -> Any:
    """In a Kubernetes object, null means absent."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _converted(item: dict[str, Any], kind: type[Object]) -> Object:
    with suppress(msgspec.ValidationError):  # Most have no nulls, and looking for them takes ten times as long.
        return msgspec.convert(item, kind, strict=False)
    return msgspec.convert(_without_nulls(item), kind, strict=False)


def items_of(documents: Iterable[Any]) -> Iterator[dict[str, Any]]:
    for document in documents:
        if isinstance(document, dict) and isinstance(document.get("items"), list):
            # The API's own lists leave the kind off their items.
            kind = {"kind": str(document.get("kind")).removesuffix("List")}
            yield from (kind | item for item in document["items"] if isinstance(item, dict))
        elif isinstance(document, dict) and "kind" in document and "metadata" in document:
            yield document


def typed(items: Iterable[dict[str, Any]], name: str) -> Objects:
    objects: dict[str, dict[str, Object]] = defaultdict(dict)
    for index, item in enumerate(items):
        if kind := (OBSERVED_KINDS | REFERRED_KINDS).get(str(item.get("kind"))):
            try:
                found = _converted(item, kind)
            except (msgspec.ValidationError, RecursionError) as error:
                raise GputuiError(f"{name}, object {index + 1} ({kind.__name__}): {error}") from None
            objects[kind.__name__][found.full_name] = found
    return {kind: tuple(found.values()) for kind, found in objects.items()}


def time_of(objects: Objects, now: datetime) -> datetime:
    """Nodes report every few minutes, so their last heartbeat tells when the objects were saved."""
    nodes = (node for node in objects.get("Node", ()) if isinstance(node, Node))
    return max(
        filter(None, (each.last_heartbeat_time for node in nodes for each in node.status.conditions)), default=now
    )


def from_kubectl(objects: Objects, now: datetime) -> Evidence:
    """Nothing shows how wide the query was. Pods count as listed if the stack's are among them."""
    how = "Diagnose the live cluster, or a file from `gputui capture`."
    gap = Gap("logs, hosts, and whatever the kubectl command left out", "only objects were given", how)
    evidence = Evidence(time_of(objects, now), objects=objects, gaps=(gap,), partial=True)
    with_stack = any(view.stack_pods for view in Fleet(evidence).nodes.values())
    listed = objects.keys() & ({"Node", "Pod"} if with_stack else {"Node"})
    return msgspec.structs.replace(evidence, listed=frozenset(listed))
