"""Turns the output of `kubectl describe` back into objects, where a must-gather has nothing else."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any

_DATE = r"\w{3}, \d\d \w{3} \d{4} [\d:]{8} [+-]\d{4}"
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400}


def _sections(description: str) -> dict[str, list[str]]:
    parts = re.split(r"(?m)^([A-Z][\w -]{0,40}):", description)
    return {
        name: [line.strip() for line in body.splitlines() if line.strip()]
        for name, body in zip(parts[1::2], parts[2::2], strict=True)
    }


def _pairs(lines: list[str], separator: str) -> dict[str, str]:
    return {key: value.strip() for key, found, value in (line.partition(separator) for line in lines) if found}


def _date(text: str) -> datetime | None:
    with suppress(ValueError):
        return parsedate_to_datetime(text)
    return None


def nodes(text: str) -> Iterator[dict[str, Any]]:
    """Each node, and a pod that stands for the workloads on it, of which only the sum is known."""
    for description in re.split(r"(?m)^(?=Name: )", text):
        found = _sections(description)
        if not found.get("Name"):
            continue
        name, info = found["Name"][0], _pairs(found.get("System Info", []), ":")
        rows = (
            re.match(rf"(\w+) +(\w+) +({_DATE}) +({_DATE}) +(\S*) *(.*)", row) for row in found.get("Conditions", [])
        )
        taints = (re.fullmatch(r"([^=:]+)(?:=([^:]*))?:(\w+)", line) for line in found.get("Taints", []))
        renewed = _date(_pairs(found.get("Lease", []), ":").get("RenewTime", ""))
        yield {
            "kind": "Node",
            "metadata": {
                "name": name,
                "labels": _pairs(found.get("Labels", []), "="),
                "creationTimestamp": _date("".join(found.get("CreationTimestamp", []))),
            },
            "spec": {
                "unschedulable": found.get("Unschedulable") == ["true"],
                "taints": [{"key": each[1], "value": each[2], "effect": each[3]} for each in taints if each],
            },
            "status": {
                "capacity": _pairs(found.get("Capacity", []), ":"),
                "allocatable": _pairs(found.get("Allocatable", []), ":"),
                "conditions": [
                    {"type": row[1], "status": row[2], "reason": row[5], "message": row[6]}
                    | {"lastHeartbeatTime": renewed or _date(row[3]), "lastTransitionTime": _date(row[4])}
                    for row in rows
                    if row
                ],
                "nodeInfo": {
                    "containerRuntimeVersion": info.get("Container Runtime Version"),
                    "kubeletVersion": info.get("Kubelet Version"),
                    "kernelVersion": info.get("Kernel Version"),
                    "osImage": info.get("OS Image"),
                },
            },
        }
        held = re.findall(r"(?m)^(nvidia\.com/\S+) +([1-9]\d*)", "\n".join(found.get("Allocated resources", [])))
        if held:
            owner = {"kind": "Unknown", "controller": True}
            yield {
                "kind": "Pod",
                "metadata": {"name": f"(the workloads on {name})", "ownerReferences": [owner]},
                "spec": {"nodeName": name, "containers": [{"name": "all", "resources": {"limits": dict(held)}}]},
                "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
            }


def events(description: str, kind: str, namespace: str, taken: datetime) -> Iterator[dict[str, Any]]:
    found = _sections(description)
    name = "".join(found.get("Name", []))
    for index, line in enumerate(found.get("Events", [])):
        if row := re.match(r"(Normal|Warning) +(\w+) +(\S+)(?: \([^)]*\))? +\S+ +(.*)", line):
            age = sum(int(number) * _UNITS[unit] for number, unit in re.findall(r"(\d{1,4})([smhd])", row[3])[:3])
            yield {
                "kind": "Event",
                "metadata": {"name": f"{name}.{index}", "namespace": namespace},
                "involvedObject": {"kind": kind, "name": name, "namespace": namespace},
                "type": row[1],
                "reason": row[2],
                "message": row[4],
                "lastTimestamp": taken - timedelta(seconds=age),
            }
