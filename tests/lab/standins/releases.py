"""Versions: of the image a stand-in runs in, of the toolkit, and of what each operator bundles."""

import os
from typing import NamedTuple

from .paths import TOOLKIT_VERSION


class Release(NamedTuple):
    plugin: str
    manager: str


OPERATOR_RELEASES = {
    "v1.10.1": Release(plugin="v0.11.0-ubi8", manager="v0.3.0"),
    "v1.11.1": Release(plugin="v0.12.2-ubi8", manager="v0.4.1"),
    "v23.9.1": Release(plugin="v0.14.3-ubi8", manager="v0.6.5"),
}


def parse_version(text: str) -> tuple[int, ...]:
    return tuple(int(part) for part in text.strip().removeprefix("v").split("."))


def image_version() -> tuple[int, ...]:
    return parse_version(os.environ["IMAGE_VERSION"])


def toolkit_version() -> tuple[int, ...]:
    return parse_version(TOOLKIT_VERSION.read_text())
