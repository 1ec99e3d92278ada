"""GPU figures and their holders as words, for the command line and the app alike."""

from collections.abc import Iterator, Sequence
from math import ceil, isfinite

from gputui.evidence.snapshot import Evidence, Gap
from gputui.evidence.text import count, plain, some
from gputui.reports.layout import json_text, table, wrapped
from gputui.reports.units import UNKNOWN, figure, gibibytes, moment, span, sparkline
from gputui.stack.activity import HISTORY, IDLE_AFTER_S
from gputui.stack.usage import Device, Holder, Process, Usage
from gputui.stack.xid_log import Xid

Cells = dict[str, str]
_THROTTLES = {
    "sw_power_cap": "power cap",
    "hw_slowdown": "hardware slowdown",
    "sw_thermal_slowdown": "heat",
    "hw_thermal_slowdown": "overheating",
    "hw_power_brake_slowdown": "power brake",
}


def origin(usage: Usage, brief: bool = False) -> str:
    """Where the figures are from and how old they are, or why there are none."""
    if usage.unread:
        return UNKNOWN if brief else usage.unread.why
    if usage.recorded:
        return "recorded" if brief else f"recorded from {usage.source}"
    age = f"{'STALE ' * usage.stale}{span(usage.age_s or 0)}"
    if brief:
        return f"{(usage.source or '').replace('dcgm-', '').replace('nvidia-smi via ', '')} {age}"
    lag = f"; the exporter's figures may be {span(usage.lag_s)} older" if usage.lag_s else ""
    return f"{usage.source}, read {age} ago{lag}"


def _listed(names: Sequence[str] | None, nothing: str = "none") -> str:
    return UNKNOWN if names is None else ", ".join(names) or nothing


def _throttling(device: Device) -> str:
    return _listed(None if device.throttling is None else [_THROTTLES[each] for each in device.throttling], "no")


def _memory(used: float | None, total: float | None) -> str:
    return UNKNOWN if used is None else f"{gibibytes(used)}/{gibibytes(total)} GiB"


def _timed(activity: str, quiet_s: float | None) -> str:
    return f"{activity} {span(quiet_s)}" if quiet_s and activity in ("idle", "quiet") else activity


def device_state(device: Device) -> tuple[str, str]:
    """One of faulty, throttled, divided, free, unused and the activities; and its words."""
    if faults := device.faults or [f"Xid {xid.code}" for xid in device.xids or () if xid.current][-1:]:
        return "faulty", faults[0]
    # A GPU at full load meets its power cap by design.
    if not device.is_mig and set(device.throttling or ()) - {"sw_power_cap"}:
        return "throttled", "throttled"
    if device.mig_devices is not None:
        return "divided", f"MIG ×{device.mig_devices}"
    if device.activity == "idle" and not (device.pods or device.processes):
        return ("unused", "unused") if device.pods is None else ("free", "free")
    return device.activity, _timed(device.activity, device.quiet_s)


def _held_by(device: Device) -> str:
    outside = [each.name or f"pid {each.pid}" for each in device.processes or () if each.pod == ""]
    if device.mig_devices is not None:
        return ""
    names = list(dict.fromkeys([*(device.pods or ()), *outside]))
    return some(names, 2) if names else UNKNOWN if device.pods is None else "-"


def device_cells(device: Device, history: int) -> Cells:
    samples = device.history[-history:]
    whole = {
        "TEMP": figure(device.temperature_c, "°C"),
        "POWER": figure(device.power_w, " W"),
        "THROTTLE": _throttling(device),
        "ECC": figure(device.ecc_uncorrected),
        "ROWS": figure(device.remapped_rows),
        "XIDS": _listed(None if device.xids is None else [str(xid.code) for xid in device.xids[-3:]]),
    }
    return {
        "GPU": device.id,
        "MODEL": (device.model or UNKNOWN).removeprefix("NVIDIA "),
        "UTIL": figure(device.utilization_pct, "%"),
        "HISTORY": sparkline([each.utilization_pct for each in samples], 100),
        "MEMORY": _memory(device.memory_used_mib, device.memory_total_mib),
        "STATE": device_state(device)[1],
        "HELD BY": _held_by(device),
        **(dict.fromkeys(whole, "") if device.is_mig else whole),
        # A divided GPU's load is that of its MIG devices.
        **({"UTIL": "", "HISTORY": ""} if device.mig_devices and device.utilization_pct is None else {}),
    }


def xid_line(xid: Xid) -> str:
    when = f" at {moment(xid.last)} UTC" if xid.last else ""
    told = f"{count(xid.times, 'time')}, last{when}" if xid.times > 1 and when else when.strip()
    return f"Xid {xid.code} ({xid.fault or 'not a fault of the GPU'}) {told}".rstrip() + f", from {xid.source}"


def _process_line(process: Process) -> str:
    where = "pod not known" if process.pod is None else process.pod or "outside any pod"
    return f"{process.pid} {process.name or UNKNOWN}, {figure(process.memory_mib, ' MiB')}, {where}"


def device_details(device: Device) -> Iterator[tuple[str, str]]:
    """All that is known of it. A name that is empty continues the one before."""
    past = device.history[-HISTORY:]
    over = f" over {span((past[-1].time - past[0].time).total_seconds())}" if past[1:] else ""
    load = sparkline([each.utilization_pct for each in past], 100)
    filled = sparkline([each.memory_used_mib for each in past], device.memory_total_mib)
    yield "Model", f"{device.model or UNKNOWN}  {device.uuid or ''}".rstrip()
    if device.faults:
        yield "Faults", ", ".join(device.faults)
    yield "Utilisation", f"{load} {figure(device.utilization_pct, '%')}{over}"
    yield "Memory", f"{filled} {_memory(device.memory_used_mib, device.memory_total_mib)}"
    power = f"{figure(device.power_w, ' W')} of {figure(device.power_limit_w, ' W')}"
    yield "Power", f"{power}, {figure(device.temperature_c, '°C')}, throttled: {_throttling(device)}"
    ecc = f"{figure(device.ecc_uncorrected)} uncorrected, {figure(device.ecc_corrected)} corrected"
    yield "ECC", f"{ecc}; remapped rows: {figure(device.remapped_rows)}"
    for name, lines in (
        ("Xids", None if device.xids is None else [xid_line(xid) for xid in device.xids[-5:]]),
        ("Pods", device.pods),
        ("Processes", None if device.processes is None else [_process_line(each) for each in device.processes]),
    ):
        for number, line in enumerate(lines or [_listed(lines)]):
            yield "" if number else name, line


def remarks(usage: Usage) -> list[str]:
    missing = [f"{count(usage.missing_gpus, 'GPU')} of this node gave no figures."] if usage.missing_gpus else []
    return missing + [f"GPU {xid.gpu}: {xid_line(xid)}" for xid in usage.other_xids[-5:]]


def holder_state(holder: Holder, usage: Usage) -> tuple[str, str]:
    """An activity, of which some idle GPUs are enough for idle; and its words."""
    if holder.idle_gpus and holder.activity != "idle":
        return "idle", f"{holder.idle_gpus} of {holder.gpus} idle"
    quiet = min((each.quiet_s or 0 for each in usage.devices if each.id in holder.devices), default=None)
    return holder.activity, _timed(holder.activity, quiet) + ", shared" * (holder.shared and holder.activity == "busy")


def _sum(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None and isfinite(value)]
    return sum(known) if known and len(known) == len(values) else None


def holder_cells(holder: Holder, usage: Usage, history: int) -> Cells:
    held = [each for each in usage.devices if each.id in holder.devices]
    moments = list(zip(*(each.history[: -history - 1 : -1] for each in held), strict=False))[::-1]
    load = _sum([each.utilization_pct for each in held])
    return {
        "POD": holder.pod,
        "NODE": usage.node,
        "STATUS": holder.status,
        "GPUS": str(holder.gpus or "env"),
        "WHICH": ",".join(holder.devices) or UNKNOWN,
        "UTIL": figure(load and ceil(load / len(held)), "%"),
        "HISTORY": sparkline([_sum([each.utilization_pct for each in at]) for at in moments], 100 * len(held)),
        "MEMORY": _memory(_sum([e.memory_used_mib for e in held]), _sum([e.memory_total_mib for e in held])),
        "STATE": holder_state(holder, usage)[1],
        "SOURCE": origin(usage, brief=True),
    }


def ranked(usages: Sequence[Usage]) -> list[tuple[Holder, Usage]]:
    """Most idle GPUs first."""
    order = ("idle", "quiet", "unknown", "busy")
    found = [(holder, usage) for usage in usages for holder in usage.holders or ()]
    return sorted(
        found, key=lambda each: (-each[0].idle_gpus, order.index(each[0].activity), each[1].node, each[0].pod)
    )


def summary(usages: Sequence[Usage]) -> str:
    holders = [holder for usage in usages for holder in usage.holders or ()]
    if not holders:
        seen = any(usage.holders is not None for usage in usages)
        return "No pod was seen to hold a GPU" if seen else "Who holds the GPUs was not seen"
    unknown = sum(each.gpus - each.idle_gpus for each in holders if each.activity == "unknown")
    quiet = sum(each.gpus - each.idle_gpus for each in holders if each.activity == "quiet")
    parts = [f"{count(sum(each.gpus for each in holders), 'GPU')} held by {count(len(holders), 'pod')}"]
    counts = {"idle": sum(each.idle_gpus for each in holders), "quiet": quiet, "not known": unknown}
    return ", ".join(parts + [f"{number} {name}" for name, number in counts.items() if number])


def gaps(usages: Sequence[Usage], evidence: Evidence) -> list[Gap]:
    nodes: dict[tuple[str, str, str], list[str]] = {}
    for usage in usages:
        if usage.unread:
            nodes.setdefault(("the figures of", usage.unread.why, usage.unread.how), []).append(usage.node)
        elif usage.missing_gpus:
            nodes.setdefault(("some GPUs of", "the source leaves them out", "Diagnose the node."), []).append(
                usage.node
            )
        if usage.devices and any(each.gpus and not each.devices for each in usage.holders or ()):
            why, how = "the source does not say", "Read the host as root, or let dcgm-exporter label pods."
            nodes.setdefault(("which pod has which GPU on", why, how), []).append(usage.node)
    found = [Gap(f"{what} {some(names)}", why, how) for (what, why, how), names in nodes.items()]
    rest = [Gap(f"more of the same, for {count(len(found) - 8, 'reason')}", "too many to list", "Pass --node.")]
    return [
        Gap(plain(g.what), plain(g.why), plain(g.how)) for g in (*evidence.gaps, *found[:8], *rest * (len(found) > 8))
    ]


def gap_lines(not_seen: Sequence[Gap]) -> list[str]:
    lines = [wrapped(f"{gap.what}: {gap.why}. {gap.how}", "  - ") for gap in not_seen]
    return ["\nNot seen:", *lines] if lines else []


def _table(headings: Sequence[str], rows: Sequence[Cells]) -> list[str]:
    return ["\n" + table([headings, *([row[name] for name in headings] for row in rows)])] if rows else []


def as_text(usages: Sequence[Usage], evidence: Evidence, in_detail: bool) -> str:
    lines, holders = [f"{summary(usages)}."], ranked(usages)
    history = ["HISTORY"] * any(device.history[1:] for usage in usages for device in usage.devices)
    headings = ("POD", "NODE", "GPUS", "WHICH", "UTIL", *history, "MEMORY", "STATE", "SOURCE")
    lines += _table(headings, [holder_cells(holder, usage, 12) for holder, usage in holders])
    if any(holder.activity == "quiet" for holder, _ in holders):
        lines.append(f"\nQuiet is 0% for less than {IDLE_AFTER_S} s. To see if it is idle, watch it with --for 90.")
    for usage in usages:
        if in_detail and usage.devices:
            lines.append(f"\n{usage.node}: {origin(usage)}")
            for device in usage.devices:
                lines.append(f"\n{'MIG device' if device.is_mig else 'GPU'} {device.id}: {device_state(device)[1]}")
                lines += [f"  {name:<12}{line}" for name, line in device_details(device)]
    notes = [
        f"{usage.node}: {note}" for usage in usages for note in ([] if in_detail else troubles(usage)) + remarks(usage)
    ]
    lines += ["", *notes] if notes else []
    return plain("\n".join(lines + gap_lines(gaps(usages, evidence))))


def troubles(usage: Usage) -> list[str]:
    states = ((device, *device_state(device)) for device in usage.devices if not device.is_mig)
    return [f"GPU {device.id}: {words}" for device, state, words in states if state in ("faulty", "throttled")]


def as_json(usages: Sequence[Usage], evidence: Evidence) -> str:
    return json_text({"version": 1, "taken": evidence.taken, "nodes": usages, "not_seen": gaps(usages, evidence)})
