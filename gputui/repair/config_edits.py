"""Edits to the text of host configuration files, which keep their comments, layout and line endings."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gputui.errors import Blocked
from gputui.stack.configs import Table, dig, read_json, read_toml, subtable
from gputui.stack.engine import cri_section, section_for
from gputui.stack.versions import Version

_RUNC: Table = {"runtime_type": "io.containerd.runc.v2"}


@dataclass(frozen=True)
class NewRuntime:
    handler: str
    # None when the handler is defined already.
    binary: str | None
    make_default: bool
    # Whether the kubelet leaves cgroups to systemd; None where that is not known.
    systemd_cgroups: bool | None = None


def _like(original: str | None, text: str) -> str:
    original = original or ""
    text = text.replace("\r\n", "\n").replace("\n", "\r\n") if "\r\n" in original else text
    return "\ufeff" + text if original.startswith("\ufeff") else text


def _edit_toml(text: str | None, change: Callable[[Any], None]) -> str:
    import tomlkit  # Slow to import, and only a preview needs it.

    document = tomlkit.parse((text or "").removeprefix("\ufeff"))
    change(document)
    edited = tomlkit.dumps(document)
    # Under dotted keys and inline tables, tomlkit can print something else than it holds.
    if read_toml(edited) != document.unwrap():
        raise Blocked("the file's dotted keys or inline tables cannot be edited safely; write them as [tables]")
    return _like(text, edited)


def _put(document: Any, path: tuple[str, ...], value: object) -> None:
    for index, key in enumerate(path[:-1]):
        if key not in document:
            for inner in reversed(path[index + 1 :]):
                value = {inner: value}
            document[key] = value
            return
        document = document[key]
        if not isinstance(document, Mapping):
            raise Blocked(f"{key} is not a table in the file")
    document[path[-1]] = value


def with_values(text: str | None, values: Mapping[tuple[str, ...], object]) -> str:
    def change(document: Any) -> None:
        for path, value in values.items():
            _put(document, path, value)

    return _edit_toml(text, change)


def with_automatic_mode(text: str | None) -> str:
    return with_values(text, {("nvidia-container-runtime", "mode"): "auto"})


def with_runtime_first(text: str | None, runtime: str, present: list[str]) -> str:
    def change(document: Any) -> None:
        listed = document.get("nvidia-container-runtime", {}).get("runtimes")
        if not listed:
            _put(document, ("nvidia-container-runtime", "runtimes"), [runtime, *present])
        elif "\n" in listed.as_string():
            listed.insert(0, runtime)
        else:
            # On one line, tomlkit inserts with no space after the comma.
            document["nvidia-container-runtime"]["runtimes"] = [runtime, *listed]

    return _edit_toml(text, change)


def containerd_with(text: str | None, runtime: NewRuntime, files: dict[str, Table], engine: Version | None) -> str:
    config = read_toml(text) or {}
    fresh_version = 3 if engine and engine >= (2, 0, 0) else 2
    section = cri_section(config) or section_for(config.get("version", 1) if config else fresh_version)
    base = ("plugins", section, "containerd")
    defined = [subtable(each, "plugins", cri_section(each) or "", "containerd") for each in (*files.values(), config)]
    default = next((name for each in reversed(defined) if (name := each.get("default_runtime_name"))), "runc")
    models = (subtable(each, "runtimes", name) for name in (default, "runc") for each in reversed(defined))
    # The cgroup driver must be the kubelet's. Where that is not known, the default runtime's is the best guess.
    cgroups = {} if runtime.systemd_cgroups is None else {"SystemdCgroup": runtime.systemd_cgroups}
    model = next(filter(None, models), _RUNC | ({"options": cgroups} if cgroups else {}))
    if (dig(model, "options", "SystemdCgroup") is True) == runtime.systemd_cgroups:
        cgroups = {}

    def change(document: Any) -> None:
        if not config:
            document["version"] = fresh_version
        if runtime.make_default:
            _put(document, (*base, "default_runtime_name"), runtime.handler)
        if runtime.binary:
            if not dig(config, *base, "runtimes"):
                _put(document, (*base, "runtimes", "runc"), model)
            options = subtable(model, "options") | cgroups | {"BinaryName": runtime.binary}
            _put(document, (*base, "runtimes", runtime.handler), model | {"options": options})

    return _edit_toml(text, change)


def crio_with(text: str | None, runtime: NewRuntime, files: list[Table | None]) -> str:
    # CRI-O's own packages keep conmon off the search path, and it does not start without finding it.
    others = (table for each in files for table in subtable(each, "crio", "runtime", "runtimes").values())
    monitor = next(filter(None, (dig(table, "monitor_path") for table in others)), None)

    def change(document: Any) -> None:
        if runtime.make_default:
            _put(document, ("crio", "runtime", "default_runtime"), runtime.handler)
        if runtime.binary:
            table = {"runtime_path": runtime.binary, "runtime_type": "oci"}
            table |= {"monitor_path": monitor} if monitor else {}
            _put(document, ("crio", "runtime", "runtimes", runtime.handler), table)

    return _edit_toml(text, change)


def docker_with(text: str | None, runtime: NewRuntime) -> str:
    config = read_json(text) or {}
    if runtime.binary:
        _put(config, ("runtimes", runtime.handler), {"path": runtime.binary, "args": []})
    if runtime.make_default:
        config["default-runtime"] = runtime.handler
    return _like(text, json.dumps(config, indent=4, ensure_ascii=False) + "\n")
