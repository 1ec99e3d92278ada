"""Decodes a list while it arrives.

A large cluster's pods are over 100 MB of JSON. Decoding that at once would hold it all in memory, start only when
the server has finished, and keep every other thread waiting meanwhile.
"""

from collections.abc import Iterable

import msgspec

from gputui.evidence.objects import Metadata, Object
from gputui.sources.cluster import Listing
from gputui.sources.decoding import decoder_of

# A quote inside a string is escaped, and no listed kind nests an array of whole objects.
_NEXT_ITEM = b',{"metadata":{"name":'


class _List(msgspec.Struct):
    metadata: Metadata
    items: msgspec.Raw = msgspec.Raw(b"null")


def decode_list(chunks: Iterable[bytes], kind: str) -> Listing:
    """Whole items are cut out of the middle as they come. What remains is a list of the first and the last."""
    decode = decoder_of(kind)
    remains, start = bytearray(), -1
    middle: list[Object] = []
    for chunk in chunks:
        searched = max(len(remains) - len(_NEXT_ITEM), 0)
        remains += chunk
        start = start if start >= 0 else remains.find(_NEXT_ITEM, searched)
        if (end := remains.rfind(_NEXT_ITEM, searched)) > start:
            middle += decode(b"".join((b"[", memoryview(remains)[start + 1 : end], b"]")))
            del remains[start:end]
    found = msgspec.json.decode(remains, type=_List)
    ends = [] if (array := bytes(found.items)) == b"null" else decode(array)
    return Listing([*ends[:1], *middle, *ends[1:]], found.metadata.resource_version)
