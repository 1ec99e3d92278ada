"""Opens compressed files, archives and folders, within limits. Nothing is ever unpacked to disk."""

import bz2
import gzip
import io
import json
import lzma
import os
import tarfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, cast

from gputui.errors import GputuiError
from gputui.sources.recorded.documents import LARGEST_DOCUMENT

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer

LARGEST_ARCHIVE = 1024 * 1024 * 1024
MOST_FILES = 50_000
HEAD = 64 * 1024
Files = Iterator[tuple[str, IO[bytes]]]


class _Rewound(io.RawIOBase):
    """A stream with its first bytes put back, as a pipe cannot seek."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view = memoryview(buffer)
        content = self._head.read(len(view)) or self._rest.read(len(view))
        view[: len(content)] = content
        return len(content)


def peek(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    head = stream.read(HEAD)
    return head, io.BufferedReader(_Rewound(head, stream), HEAD)


def unpacked(stream: IO[bytes]) -> IO[bytes]:
    head, stream = peek(stream)
    for magic, opener in ((b"\x1f\x8b", gzip.open), (b"\xfd7zXZ", lzma.open), (b"BZh91AY", bz2.open)):
        if head.startswith(magic):
            return cast(IO[bytes], opener(stream))
    return stream


def as_text(stream: IO[bytes]) -> IO[str]:
    head, stream = peek(stream)
    return io.TextIOWrapper(stream, json.detect_encoding(head), errors="replace")


def read_whole(stream: IO[str], name: str) -> str:
    pieces, length = [], 0
    while piece := stream.read(1 << 20):
        pieces.append(piece)
        if (length := length + len(piece)) > LARGEST_DOCUMENT:
            raise GputuiError(f"{name} is larger than {LARGEST_DOCUMENT >> 20} MiB, the limit for JSON and YAML")
    return "".join(pieces)


class _Budget:
    def __init__(self, name: str) -> None:
        self._name, self._files, self._bytes = name, 0, 0

    def admit(self, member: str, size: int) -> str:
        path = PurePosixPath(member.replace("\\", "/"))
        if path.is_absolute() or ".." in path.parts:
            raise GputuiError(f"{self._name} is refused: its entry {member} points outside it")
        self._files, self._bytes = self._files + 1, self._bytes + size
        if self._files > MOST_FILES or self._bytes > LARGEST_ARCHIVE:
            raise GputuiError(f"{self._name} holds over {MOST_FILES} files or {LARGEST_ARCHIVE >> 30} GiB, the limit")
        return path.name


def tar_files(stream: IO[bytes], name: str) -> Files:
    budget = _Budget(name)
    with tarfile.open(fileobj=stream, mode="r|") as archive:
        for member in archive:
            file = budget.admit(member.name, member.size)
            if member.isfile() and (content := archive.extractfile(member)):
                yield file, content


def zip_files(stream: IO[bytes], name: str) -> Files:
    budget = _Budget(name)
    content = stream.read(LARGEST_DOCUMENT + 1)
    if len(content) > LARGEST_DOCUMENT:
        raise GputuiError(f"{name} is larger than {LARGEST_DOCUMENT >> 20} MiB, the limit for a zip file")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for file, member in [(budget.admit(each.filename, each.file_size), each) for each in archive.infolist()]:
            with archive.open(member) as opened:
                yield file, opened


def folder_files(folder: Path) -> Files:
    budget = _Budget(str(folder))
    for parent, _, names in os.walk(folder):
        for path in (Path(parent, name) for name in sorted(names)):
            file = budget.admit(path.name, path.lstat().st_size)
            if path.is_file() and not path.is_symlink():
                with path.open("rb") as opened:
                    yield file, opened
