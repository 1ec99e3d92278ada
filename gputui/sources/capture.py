"""Reads a capture: the evidence of one moment, as JSON or YAML. docs/formats.md describes it."""

import json
from collections import defaultdict
from typing import Any, BinaryIO

import msgspec
import yaml

from gputui.errors import GputuiError
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import OBSERVED_KINDS, Object, Time
from gputui.evidence.snapshot import Evidence, LogKey

LARGEST_CAPTURE = 256 * 1024 * 1024


class _Log(msgspec.Struct):
    namespace: str
    pod: str
    container: str
    text: str
    previous: bool = False


class _Capture(msgspec.Struct):
    taken: Time
    context: str = ""
    objects: list[dict[str, Any]] = []
    listed: list[str] = []
    logs: list[_Log] = []
    hosts: dict[str, HostEvidence] = {}


def _without_nulls(value: Any) -> Any:
    """In a Kubernetes object, null means absent."""
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)  # YAML would do, but is a hundred times slower.
    except ValueError:
        return yaml.load(content, yaml.CSafeLoader)


def read_capture(file: BinaryIO, name: str) -> Evidence:
    content = file.read(LARGEST_CAPTURE + 1)
    if len(content) > LARGEST_CAPTURE:
        raise GputuiError(f"{name} is larger than {LARGEST_CAPTURE >> 20} MiB, the limit for a capture")
    try:
        document = _parse(content)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise GputuiError(f"{name} is neither JSON nor YAML: {error}") from None
    if not isinstance(document, dict) or document.get("kind") != "GputuiCapture":
        raise GputuiError(f"{name} is not a capture: it lacks `kind: GputuiCapture`")
    if str(document.get("version")) != "1":
        raise GputuiError(f"{name} has capture version {document.get('version')}; this gputui reads version 1")

    where = ""
    objects: dict[str, list[Object]] = defaultdict(list)
    try:
        capture = msgspec.convert({k: v for k, v in document.items() if v is not None}, _Capture, strict=False)
        for index, item in enumerate(capture.objects):
            where = f", objects[{index}]"
            if kind := OBSERVED_KINDS.get(str(item.get("kind"))):
                objects[kind.__name__].append(msgspec.convert(_without_nulls(item), kind, strict=False))
    except msgspec.ValidationError as error:
        raise GputuiError(f"{name}{where}: {error}") from None
    return Evidence(
        capture.taken,
        capture.context,
        {kind: tuple(items) for kind, items in objects.items()},
        frozenset(capture.listed),
        {LogKey(log.namespace, log.pod, log.container, log.previous): log.text for log in capture.logs},
        capture.hosts,
    )
