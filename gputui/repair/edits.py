"""Changes to single fields of an object, and the JSON patch that makes them."""

import copy
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from gputui.sources.cluster import Json, JsonPatch

Path = tuple[str, ...]
_BY_NAME = "name="


class Edit(Struct, frozen=True):
    """None stands for an absent field. A segment made by `named` picks a list's item, wherever it has moved."""

    path: Path
    after: Any
    before: Any = None
    # How many leading segments existed before. Undoing removes the others once they are empty.
    existed: int = 0

    @property
    def field(self) -> str:
        return "".join(f"[{s.removeprefix(_BY_NAME)}]" if s.startswith(_BY_NAME) else f".{s}" for s in self.path)[1:]


def named(name: str) -> str:
    return _BY_NAME + name


def _walk(document: Json, path: Path) -> tuple[list[str], list[Any]]:
    """The JSON pointer segments and the values along the path, as far as it exists."""
    keys: list[str] = []
    values: list[Any] = [document]
    for segment in path:
        parent = values[-1]
        if isinstance(parent, list):
            # Of two variables with one name, the last wins.
            found = [i for i, item in enumerate(parent) if named(str(item.get("name"))) == segment]
            if not found:
                break
            keys.append(str(found[-1]))
            values.append(parent[found[-1]])
        elif isinstance(parent, dict) and parent.get(segment) is not None:
            keys.append(segment)
            values.append(parent[segment])
        else:
            break
    return keys, values


def lookup(document: Json, path: Path) -> Any:
    keys, values = _walk(document, path)
    return values[-1] if len(keys) == len(path) else None


def bind(document: Json, edit: Edit) -> Edit:
    return Edit(edit.path, edit.after, lookup(document, edit.path), len(_walk(document, edit.path)[0]))


def _nested(path: Path, value: Any) -> Any:
    for segment in reversed(path):
        value = [{"name": segment.removeprefix(_BY_NAME)} | value] if segment.startswith(_BY_NAME) else {segment: value}
    return value


def _pointer(keys: list[str]) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)


def _operation(document: Json, edit: Edit) -> Json | None:
    keys, values = _walk(document, edit.path)
    depth = len(keys)
    if edit.after is None:
        if depth < len(edit.path):
            return None
        while depth - 1 > edit.existed and len(values[depth - 1]) == 1:
            depth -= 1
        return {"op": "remove", "path": _pointer(keys[:depth])}
    if depth == len(edit.path):
        return {"op": "replace", "path": _pointer(keys), "value": edit.after}
    missing = _nested(edit.path[depth:], edit.after)
    key, value = ("-", missing[0]) if isinstance(missing, list) else next(iter(missing.items()))
    return {"op": "add", "path": _pointer([*keys, key]), "value": value}


def patched(document: Json, operations: JsonPatch) -> Json:
    document = copy.deepcopy(document)
    for operation in copy.deepcopy(operations):
        *parents, last = (key.replace("~1", "/").replace("~0", "~") for key in operation["path"].split("/")[1:])
        parent: Any = document
        for key in parents:
            parent = parent[int(key) if isinstance(parent, list) else key]
        if isinstance(parent, list) and last == "-":
            parent.append(operation["value"])
        elif operation["op"] == "remove":
            del parent[int(last) if isinstance(parent, list) else last]
        else:
            parent[int(last) if isinstance(parent, list) else last] = operation["value"]
    return document


def json_patch(document: Json, edits: Iterable[Edit]) -> JsonPatch:
    operations = []
    for edit in edits:
        if operation := _operation(document, edit):
            operations.append(operation)
            document = patched(document, [operation])
    return operations


def fragment(edits: Iterable[Edit]) -> Json:
    """The edited fields alone, as one would write them in a manifest."""
    return patched({}, json_patch({}, edits))
