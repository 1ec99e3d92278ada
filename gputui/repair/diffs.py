"""Unified diffs of objects and files, and taking one change back out of a file that has moved on."""

import difflib
from typing import Any

import yaml

from gputui.evidence.text import plain
from gputui.sources.cluster import Json

_BOOKKEEPING = ("managedFields", "resourceVersion", "generation")
_NOISY_ANNOTATIONS = ("kubectl.kubernetes.io/last-applied-configuration", "deprecated.daemonset.template.generation")
_STACK_VARIABLES = ("NVIDIA_", "DEVICE_", "PASS_DEVICE_SPECS", "FAIL_ON_INIT_ERROR", "MIG_STRATEGY", "MPS_ROOT")


def text_diff(name: str, before: str | None, after: str | None) -> str:
    lines = difflib.unified_diff(
        (before or "").splitlines(),
        (after or "").splitlines(),
        "/dev/null" if before is None else name,
        "/dev/null" if after is None else name,
        lineterm="",
    )
    return plain("\n".join(lines))


def _masked(value: Any, key: str = "") -> Any:
    """The values of variables that are not the stack's own may be secrets."""
    if isinstance(value, list):
        return [_masked(each, key) for each in value]
    if not isinstance(value, dict):
        return value
    if key == "env" and "value" in value and not str(value.get("name")).startswith(_STACK_VARIABLES):
        return value | {"value": "<hidden>"}
    dropped = {"metadata": _BOOKKEEPING, "annotations": _NOISY_ANNOTATIONS, "": ("status",)}.get(key, ())
    return {name: _masked(each, name) for name, each in value.items() if name not in dropped}


def as_yaml(value: object) -> str:
    return yaml.dump(value, Dumper=yaml.CSafeDumper, sort_keys=False, width=200)


def object_diff(name: str, before: Json | None, after: Json | None) -> str:
    return text_diff(name, *(None if each is None else as_yaml(_masked(each)) for each in (before, after)))


def _changes(base: list[bytes], other: list[bytes]) -> list[tuple[int, int, list[bytes]]]:
    opcodes = difflib.SequenceMatcher(None, base, other, autojunk=False).get_opcodes()
    return [(start, end, other[low:high]) for tag, start, end, low, high in opcodes if tag != "equal"]


def merge(base: bytes, ours: bytes, theirs: bytes) -> bytes | None:
    """Both sides' changes to `base`; None where they touch the same lines."""
    lines, our_lines, their_lines = (each.splitlines(keepends=True) for each in (base, ours, theirs))
    mine = _changes(lines, our_lines)
    others = [change for change in _changes(lines, their_lines) if change not in mine]
    for start, end, _ in mine:
        if any((start < high and low < end) or (start, end) == (low, high) for low, high, _ in others):
            return None
    for start, end, replacement in sorted(mine + others, reverse=True):
        lines[start:end] = replacement
    return b"".join(lines)
