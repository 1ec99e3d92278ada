"""Version numbers as they appear in image tags and `--version` output."""

import re

Version = tuple[int, int, int]

_NUMBER = re.compile(r"(?<![\d.])(\d{1,6})\.(\d{1,6})(?:\.(\d{1,6}))?")


def find_version(text: str | None) -> Version | None:
    match = _NUMBER.search(text or "")
    return (int(match[1]), int(match[2]), int(match[3] or 0)) if match else None


def split_image(image: str) -> tuple[str, str]:
    """Repository and tag; a digest is dropped, and a registry's port is not a tag."""
    name = image.partition("@")[0]
    repository, colon, tag = name.rpartition(":")
    return (repository, tag) if colon and "/" not in tag else (name, "")


def image_version(image: str) -> Version | None:
    return find_version(split_image(image)[1])


def dotted(version: Version | None) -> str:
    return ".".join(map(str, version)) if version else "of unknown version"
