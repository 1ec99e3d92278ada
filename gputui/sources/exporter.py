"""GPU figures from a dcgm-exporter that the cluster already runs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from gputui.errors import GputuiError
from gputui.evidence.figures import Claim, Figures, device_id
from gputui.evidence.host import Gpu, MigDevice, Nvml
from gputui.evidence.objects import Container, Pod
from gputui.stack.roles import main_container

SOURCE = "dcgm-exporter"
_FIELDS = (
    *("GPU_UTIL", "GR_ENGINE_ACTIVE", "FB_USED", "FB_FREE", "FB_RESERVED", "FB_TOTAL", "GPU_TEMP", "POWER_USAGE"),
    *("ENFORCED_POWER_LIMIT", "POWER_MGMT_LIMIT", "CLOCK_THROTTLE_REASONS", "CLOCKS_EVENT_REASONS", "XID_ERRORS"),
    *("ECC_SBE_VOL_TOTAL", "ECC_DBE_VOL_TOTAL", "CORRECTABLE_REMAPPED_ROWS", "UNCORRECTABLE_REMAPPED_ROWS"),
    *("ROW_REMAP_FAILURE", "ROW_REMAP_PENDING", "ENC_UTIL", "DEC_UTIL"),
)
# The parser is slow, so it gets only these lines.
_WANTED = re.compile(rf"(?m)^DCGM_FI_(?:DEV|PROF)_((?:{'|'.join(_FIELDS)})\{{.*)")
_MOST_LINES = 20_000
# From here up, DCGM's values mean "no value", and some exporters pass them on.
_BLANK = 0x7FFFFFF0
Values = dict[str, float]


class _Series(NamedTuple):
    field: str
    labels: dict[str, str]
    value: float


def _setting(container: Container, variable: str, flags: str) -> int | None:
    """A flag beats the variable. Either ends in a number."""
    flag = re.search(rf"(?:^| )(?:{flags})[= ](\S+)", " ".join(container.command + container.args))
    number = re.search(r"(?<!\d)\d{1,9}$", flag[1] if flag else container.variable(variable) or "")
    return int(number[0]) if number else None


def port_of(pod: Pod) -> int:
    return _setting(main_container(pod.spec), "DCGM_EXPORTER_LISTEN", "-a|--address") or 9400


def lag_of(pod: Pod) -> float:
    return (_setting(main_container(pod.spec), "DCGM_EXPORTER_INTERVAL", "-c|--collect-interval") or 30_000) / 1000


def _series(page: str) -> Iterator[_Series]:
    from prometheus_client.parser import text_string_to_metric_families  # Slow to import.

    lines = _WANTED.findall(page)
    if len(lines) > _MOST_LINES:
        raise GputuiError(f"its page has more than {_MOST_LINES} GPU figures")
    try:
        samples = [each for family in text_string_to_metric_families("\n".join(lines)) for each in family.samples]
    except (ValueError, IndexError, OverflowError):
        raise GputuiError("its page is not in Prometheus's text format") from None
    for sample in samples:
        if re.fullmatch(r"[0-9]{1,4}", sample.labels.get("gpu", "")) and "nvlink" not in sample.labels:
            yield _Series(sample.name, sample.labels, sample.value)


def _first(values: Values, *fields: str) -> int | None:
    return next((round(values[field]) for field in fields if field in values), None)


def _total(values: Values) -> float | None:
    if "FB_TOTAL" in values or not {"FB_USED", "FB_FREE"} <= values.keys():
        return values.get("FB_TOTAL")
    return values["FB_USED"] + values["FB_FREE"] + values.get("FB_RESERVED", 0)


def _utilization(values: Values) -> float | None:
    """A MIG device has only the profiler's ratio."""
    active = values.get("GR_ENGINE_ACTIVE")
    return values.get("GPU_UTIL", None if active is None else round(100 * active, 1))


def _gpu(index: int, labels: dict[str, str], own: Values, migs: tuple[MigDevice, ...], shared: Values) -> Gpu:
    """The series of a MIG device repeat its GPU's temperature, power and errors."""
    values = shared | own
    rows = [values[kind] for kind in ("CORRECTABLE_REMAPPED_ROWS", "UNCORRECTABLE_REMAPPED_ROWS") if kind in values]
    return Gpu(
        index,
        uuid=labels.get("UUID") or labels.get("uuid"),
        name=labels.get("modelName"),
        pci_bus_id=labels.get("pci_bus_id"),
        memory_total_mib=_total(own),
        memory_used_mib=own.get("FB_USED"),
        utilization_pct=_utilization(own),
        video_pct=max((own[engine] for engine in ("ENC_UTIL", "DEC_UTIL") if engine in own), default=None),
        temperature_c=values.get("GPU_TEMP"),
        power_w=_first(values, "POWER_USAGE"),
        power_limit_w=_first(values, "ENFORCED_POWER_LIMIT", "POWER_MGMT_LIMIT"),
        clock_events=_first(values, "CLOCKS_EVENT_REASONS", "CLOCK_THROTTLE_REASONS"),
        ecc_corrected=_first(values, "ECC_SBE_VOL_TOTAL"),
        ecc_uncorrected=_first(values, "ECC_DBE_VOL_TOTAL"),
        remapped_rows=round(sum(rows)) if rows else None,
        remap_pending=bool(values["ROW_REMAP_PENDING"]) if "ROW_REMAP_PENDING" in values else None,
        remap_failed=bool(values["ROW_REMAP_FAILURE"]) if "ROW_REMAP_FAILURE" in values else None,
        mig_enabled=True if migs else None,
        mig_devices=migs,
    )


def parse(page: str, taken: datetime, lag_s: float = 0) -> Figures:
    # By GPU index, and then by GPU instance, which is None for the GPU itself.
    values: dict[int, dict[int | None, Values]] = defaultdict(lambda: defaultdict(dict))
    labels: dict[tuple[int, int | None], dict[str, str]] = {}
    pods: dict[tuple[int, int | None], set[tuple[str, str]]] = defaultdict(set)
    for field, said, value in _series(page):
        index = int(said["gpu"])
        instance = int(said["GPU_I_ID"]) if re.fullmatch(r"[0-9]{1,4}", said.get("GPU_I_ID", "")) else None
        labels[index, None] = labels[index, instance] = said
        known = values[index][instance]
        if 0 <= value < _BLANK:
            # A shared GPU has a series for each pod, and is at work if any of them is.
            known[field] = max(value, known.get(field, 0))
        if pod := said.get("pod") or said.get("pod_name"):
            pods[index, instance].add(
                (f"{said.get('namespace') or said.get('pod_namespace')}/{pod}", said.get("vgpu", ""))
            )
    if not values:
        raise GputuiError("its page has no GPU figures")

    gpus, claims, last_xids = [], [], {}
    for index, parts in sorted(values.items()):
        migs = tuple(
            MigDevice(
                "",
                labels[index, n].get("GPU_I_PROFILE", ""),
                n,
                _total(parts[n]),
                parts[n].get("FB_USED"),
                _utilization(parts[n]),
            )
            for n in sorted(n for n in parts if n is not None)
        )
        shared = {field: value for each in parts.values() for field, value in each.items()}
        gpus.append(gpu := _gpu(index, labels[index, None], parts[None], migs, shared))
        for mig in (None, *migs):
            holders = sorted(pods[index, mig.instance if mig else None])
            claims += [Claim(device_id(gpu, mig), pod) for pod, _ in holders]
        if "XID_ERRORS" in shared:
            last_xids[index] = round(shared["XID_ERRORS"])
    return Figures(SOURCE, taken, Nvml(gpus=tuple(gpus)), tuple(claims), last_xids, lag_s)
