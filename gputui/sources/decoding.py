"""Turns the API server's JSON into objects. Pods made from one template share its parts, which halves their memory."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any

from msgspec import Raw, field
from msgspec.json import Decoder

from gputui.evidence.objects import (
    OBSERVED_KINDS,
    Affinity,
    Container,
    Object,
    Part,
    Pod,
    PodMetadata,
    PodSpec,
    PodStatus,
    Toleration,
    Volume,
)

# The one random name in a pod's spec, that of its service account's volume.
_TOKEN_VOLUME = re.compile(rb'"kube-api-access-[a-z0-9]{5}"')
_EMPTY = Raw(b"[]")


class _RawSpec(Part, frozen=True):
    node_name: str = ""
    runtime_class_name: str = ""
    init_containers: Raw = _EMPTY
    containers: Raw = _EMPTY
    volumes: Raw = _EMPTY
    node_selector: dict[str, str] = field(default_factory=dict)
    affinity: Affinity = Affinity()
    tolerations: Raw = _EMPTY


class _RawPod(Part, frozen=True):
    metadata: PodMetadata
    spec: _RawSpec = _RawSpec()
    status: PodStatus = PodStatus()


def _shared(shape: Any) -> Callable[[Raw], Any]:
    decode = lru_cache(512)(Decoder(shape).decode)
    return lambda raw: () if raw is _EMPTY else decode(_TOKEN_VOLUME.sub(b'"kube-api-access"', raw))


_containers = _shared(tuple[Container, ...])
_volumes = _shared(tuple[Volume, ...])
_tolerations = _shared(tuple[Toleration, ...])


def _pod(raw: _RawPod) -> Pod:
    spec = raw.spec
    whole = PodSpec(
        spec.node_name,
        spec.runtime_class_name,
        _containers(spec.init_containers),
        _containers(spec.containers),
        _volumes(spec.volumes),
        spec.node_selector,
        spec.affinity,
        _tolerations(spec.tolerations),
    )
    return Pod(raw.metadata, whole, raw.status)


@cache
def decoder_of(kind: str) -> Callable[[bytes], list[Object]]:
    """For a JSON array of that kind."""
    if kind != "Pod":
        return Decoder(list[OBSERVED_KINDS[kind]]).decode  # type: ignore[valid-type]
    decode = Decoder(list[_RawPod]).decode
    return lambda array: [_pod(raw) for raw in decode(array)]
