"""Reads the host's configuration files. One that cannot be parsed counts as not seen."""

import json
from functools import lru_cache
from typing import Any

import yaml

Table = dict[str, Any]


def dig(table: object, *keys: str) -> Any:
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table


def subtable(table: object, *keys: str) -> Table:
    found = dig(table, *keys)
    return found if isinstance(found, dict) else {}


def strings(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


@lru_cache(maxsize=64)
def read_toml(text: str | None) -> Table | None:
    if text is None:
        return None
    import tomlkit  # Slow to import, and not needed without a host.

    try:
        return tomlkit.parse(text.removeprefix("\ufeff")).unwrap()
    except (ValueError, tomlkit.exceptions.TOMLKitError):
        return None


@lru_cache(maxsize=64)
def read_yaml(text: str | None) -> Table | None:
    try:
        table = yaml.load(text or "", yaml.CSafeLoader)
    except (yaml.YAMLError, ValueError):
        return None
    return table if isinstance(table, dict) else None


def read_json(text: str | None) -> Table | None:
    try:
        table = json.loads((text or "").removeprefix("\ufeff"))
    except ValueError:
        return None
    return table if isinstance(table, dict) else None
