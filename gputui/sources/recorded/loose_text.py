"""Pasted text, logs of any length, and nvidia-bug-report.log."""

import re
from collections.abc import Callable
from datetime import datetime
from typing import IO

from gputui.errors import GputuiError
from gputui.evidence.host import HostEvidence
from gputui.evidence.snapshot import Clue, Evidence, Gap

LONGEST_TEXT = 1024 * 1024 * 1024
Occurring = Callable[[bytes], set[str]]

_PIECE = 64 * 1024
_OVERLAP = 1024
_COLOUR = re.compile(r"(?:\x1b|\^\[|␛)\[[0-?]*[ -/]*[@-~]")
_BUG_REPORT = "Start of NVIDIA bug report log file"


def _digest(stream: IO[str], name: str, occurring: Occurring) -> str:
    """The first piece, and for each pattern the last piece in which it occurs. So memory does not grow."""
    last_seen: dict[str, tuple[int, str]] = {}
    length, tail = 0, ""
    while piece := stream.read(_PIECE):
        piece += stream.readline(_PIECE)
        if (length := length + len(piece)) > LONGEST_TEXT:
            raise GputuiError(f"{name} holds over {LONGEST_TEXT >> 30} GiB of text, which is the limit")
        if "\x1b" in piece or "^[" in piece or "␛" in piece:
            piece = _COLOUR.sub("", piece)
        # A message may span the border, so each piece starts with the last lines of the one before.
        piece = tail + piece.replace("\xa0", " ")
        tail = piece[-_OVERLAP:].partition("\n")[2] or piece[-_OVERLAP:]
        last_seen.setdefault("", (length, piece))
        last_seen.update(dict.fromkeys(occurring(piece.encode(errors="replace")), (length, piece)))
    return "\n".join(piece for _, piece in sorted(dict(last_seen.values()).items()))


def read_text(stream: IO[str], name: str, occurring: Occurring) -> tuple[str, Clue, HostEvidence | None]:
    """The node that it is about, if it says; the text; and what a bug report shows of the host."""
    text = _digest(stream, name, occurring)
    if _BUG_REPORT not in text[:_PIECE]:
        return "", Clue(name, text), None
    node = re.search(r"(?m)^uname: Linux (\S+)", text)
    # That the driver is loaded makes history of any earlier failure to build or load it.
    loaded = re.search(r"(?m)^NVRM version: .*", text)
    host = HostEvidence(files={"/proc/driver/nvidia/version": loaded[0]}) if loaded else None
    return node[1] if node else "", Clue(name, text), host


def from_text(stream: IO[str], name: str, occurring: Occurring, now: datetime) -> Evidence:
    node, text, host = read_text(stream, name, occurring)
    if not text.text.strip():
        raise GputuiError(f"{name} is empty")
    gap = Gap("the cluster and the host", "only text was given", "Run gputui on the node, or bring a `gputui capture`.")
    return Evidence(now, hosts={node: host} if host else {}, gaps=(gap,), loose={node: text})
