"""The capture format: the evidence of one moment, as one document."""

from typing import Any

import msgspec

from gputui.errors import GputuiError
from gputui.evidence.figures import Figures
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import API_VERSIONS, Object, Time
from gputui.evidence.snapshot import Evidence, Gap, LogKey
from gputui.sources.recorded.documents import typed

KIND = "GputuiCapture"


class _Log(msgspec.Struct):
    namespace: str
    pod: str
    container: str
    text: str
    previous: bool = False


class _Capture(msgspec.Struct, kw_only=True):
    kind: str = KIND
    version: int = 1
    taken: Time
    context: str = ""
    listed: list[str] = []
    not_seen: tuple[Gap, ...] = ()
    objects: list[dict[str, Any]] = []
    logs: list[_Log] = []
    hosts: dict[str, HostEvidence] = {}
    figures: dict[str, Figures] = {}


def from_capture(document: dict[str, Any], name: str) -> Evidence:
    if str(document.get("version")) != "1":
        raise GputuiError(f"{name} has capture version {document.get('version')}; this gputui reads version 1")
    try:
        capture = msgspec.convert({k: v for k, v in document.items() if v is not None}, _Capture, strict=False)
    except msgspec.ValidationError as error:
        raise GputuiError(f"{name}: {error}") from None
    logs = {LogKey(log.namespace, log.pod, log.container, log.previous): log.text for log in capture.logs}
    objects = typed(capture.objects, name)
    return Evidence(
        capture.taken,
        capture.context,
        objects,
        frozenset(capture.listed),
        logs,
        capture.hosts,
        capture.not_seen,
        figures=capture.figures,
    )


def _line(kind: str, item: Object) -> bytes:
    stated = msgspec.json.encode({"apiVersion": API_VERSIONS[kind], "kind": kind})
    return b"%b,%b" % (stated[:-1], msgspec.json.encode(item)[1:])


def to_capture(evidence: Evidence) -> bytes:
    """JSON with one object to a line. Indented like the rest, a large cluster's would be twice the size."""
    capture = _Capture(
        taken=evidence.taken,
        context=evidence.context,
        listed=sorted(evidence.listed),
        not_seen=evidence.gaps,
        logs=[_Log(key.namespace, key.pod, key.container, text, key.previous) for key, text in evidence.logs.items()],
        hosts=evidence.hosts,
        figures=evidence.figures,
    )
    before, _, after = msgspec.json.format(msgspec.json.encode(capture)).partition(b'\n  "objects": []')
    lines = b",\n    ".join(_line(kind, item) for kind, items in evidence.objects.items() for item in items)
    return b'%b\n  "objects": [\n    %b\n  ]%b\n' % (before, lines, after)
