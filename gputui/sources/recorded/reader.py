"""Tells what kind of evidence a file holds, and reads it."""

import io
import lzma
import re
import sys
import tarfile
import textwrap
import zipfile
import zlib
from datetime import datetime
from pathlib import Path
from typing import IO

from gputui.errors import GputuiError
from gputui.evidence.snapshot import Evidence
from gputui.sources.recorded import capture, documents, streams
from gputui.sources.recorded.loose_text import Occurring, from_text
from gputui.sources.recorded.must_gather import from_must_gather

_NAMES_A_KIND = re.compile(r"""(?m)(?:^[ \t-]*|[{,][ \t]*)["']?(?:kind|apiVersion)["']?[ \t]*:""")
_DOCUMENT_START = re.compile(r"""(?m)^[ \t]*(?:---|\{[ \t]*(?:$|["'\w]+:)|["']?[a-zA-Z]+["']?:(?:[ \t]|$))""")
_PASTE_END = re.compile(r"(?m)^(?:```|\S*[$#%>] *$\s*\Z)")


def _without_prompts(text: str) -> str:
    """A document that was pasted with the command before it, a prompt after it, or in a code block."""
    start = _DOCUMENT_START.search(text, 0, streams.HEAD)
    text = text[start.start() :] if start else text
    end = _PASTE_END.search(text, max(len(text) - 500, 0))
    return textwrap.dedent(text[: end.start()] if end else text) if (start and text[:1].isspace()) or end else text


def _from_document(text: str, name: str, occurring: Occurring, now: datetime) -> Evidence:
    try:
        parsed = documents.parse(_without_prompts(text), name)
    except documents.NotADocument:
        if capture.KIND in text:
            raise
        parsed = []
    if parsed and isinstance(parsed[0], dict) and parsed[0].get("kind") == capture.KIND:
        return capture.from_capture(parsed[0], name)
    if objects := documents.typed(documents.items_of(parsed), name):
        return documents.from_kubectl(objects, now)
    # What has lost its indentation still holds its messages.
    return from_text(io.StringIO(text), name, occurring, now)


def _from_stream(stream: IO[bytes], name: str, occurring: Occurring, now: datetime) -> Evidence:
    head, stream = streams.peek(streams.unpacked(stream))
    if head[257:262] == b"ustar" or head.startswith(b"PK\x03\x04"):
        files = streams.zip_files if head.startswith(b"PK") else streams.tar_files
        return from_must_gather(files(stream, name), name, occurring, now)
    beginning = streams.as_text(io.BytesIO(head)).read()
    if beginning.count("\0") + beginning.count("\ufffd") > len(beginning) / 4:
        raise GputuiError(f"{name} is neither text nor an archive")
    text = streams.as_text(stream)
    # A log may mention kinds too, but a document starts at once.
    start = _DOCUMENT_START.search(beginning)
    if start and beginning.count("\n", 0, start.start()) < 50 and _is_document(beginning[start.start() :]):
        return _from_document(streams.read_whole(text, name), name, occurring, now)
    return from_text(text, name, occurring, now)


def _is_document(beginning: str) -> bool:
    """Keys may be sorted, which puts a capture's hosts before its kind."""
    return bool(_NAMES_A_KIND.search(beginning) or re.search(r"""\blooked_at["']?\s*:""", beginning))


def read_evidence(source: str, occurring: Occurring, now: datetime) -> Evidence:
    """`source` is a file, a folder, or - for standard input. `occurring` tells which signatures a text holds."""
    try:
        if source == "-":
            return _from_stream(sys.stdin.buffer, "standard input", occurring, now)
        if Path(source).is_dir():
            return from_must_gather(streams.folder_files(Path(source)), source, occurring, now)
        with Path(source).open("rb") as file:
            return _from_stream(file, source, occurring, now)
    except (OSError, EOFError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile, RuntimeError) as error:
        raise GputuiError(f"cannot read {source}: {getattr(error, 'strerror', None) or error}") from None
