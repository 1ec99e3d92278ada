"""The few NVML calls that the stand-ins make. Unlike pynvml, it can load the library from any root."""

import ctypes
from pathlib import Path
from typing import NamedTuple

from .paths import LIBRARIES

LIBRARY = "libnvidia-ml.so.1"
LIBRARY_NOT_FOUND = "ERROR_LIBRARY_NOT_FOUND"


class NvmlError(Exception):
    pass


class Device(NamedTuple):
    handle: ctypes.c_void_p
    uuid: str
    name: str
    minor: int


def load(root: Path | None = None) -> ctypes.CDLL | None:
    """The library under `root` if it is there, else wherever the dynamic linker finds it."""
    under_root = root and root / LIBRARIES / LIBRARY
    try:
        return ctypes.CDLL(str(under_root) if under_root and under_root.exists() else LIBRARY)
    except OSError:
        return None


class Nvml:
    def __init__(self, root: Path | None = None) -> None:
        self.library = load(root)
        if not self.library:
            raise NvmlError(LIBRARY_NOT_FOUND)
        self.library.nvmlErrorString.restype = ctypes.c_char_p
        self.call("nvmlInit_v2")

    def call(self, function: str, *args: object) -> None:
        if code := getattr(self.library, function)(*args):
            raise NvmlError(self.library.nvmlErrorString(code).decode())

    def number(self, function: str, *args: object) -> int:
        result = ctypes.c_uint()
        self.call(function, *args, ctypes.byref(result))
        return result.value

    def text(self, function: str, *args: object) -> str:
        result = ctypes.create_string_buffer(96)
        self.call(function, *args, result, len(result))
        return result.value.decode()

    def devices(self) -> list[Device]:
        return [self.device(index) for index in range(self.number("nvmlDeviceGetCount_v2"))]

    def device(self, index: int) -> Device:
        handle = ctypes.c_void_p()
        self.call("nvmlDeviceGetHandleByIndex_v2", index, ctypes.byref(handle))
        return Device(
            handle,
            uuid=self.text("nvmlDeviceGetUUID", handle),
            name=self.text("nvmlDeviceGetName", handle),
            minor=self.number("nvmlDeviceGetMinorNumber", handle),
        )
