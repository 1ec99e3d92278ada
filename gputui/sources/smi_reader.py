"""One GPU reading through nvidia-smi, for a host that has no Python.

It asks for the XML report, because `--query-gpu` fails as a whole on a field that the driver does not know.
"""

import re
from xml.etree.ElementTree import Element, ParseError, fromstring

from msgspec.structs import replace

from gputui.evidence.host import MISSING_PROGRAM, THROTTLES, TIMED_OUT, Gpu, GpuProcess, MigDevice, Nvml, Probe

_SICK = {"gpu is lost": "ERROR_GPU_IS_LOST", "requires reset": "ERROR_RESET_REQUIRED"}
_MESSAGES = _SICK | {
    "version mismatch": "ERROR_LIB_RM_VERSION_MISMATCH",
    "couldn't communicate with the nvidia driver": "ERROR_DRIVER_NOT_LOADED",
    "driver not loaded": "ERROR_DRIVER_NOT_LOADED",
    "couldn't find libnvidia-ml": "ERROR_LIBRARY_NOT_FOUND",
    "insufficient permissions": "ERROR_NO_PERMISSION",
    "blocked by the operating system": "ERROR_OPERATING_SYSTEM",
}
_EXIT_STATUSES = {
    4: "ERROR_NO_PERMISSION",
    8: "ERROR_INSUFFICIENT_POWER",
    9: "ERROR_DRIVER_NOT_LOADED",
    10: "ERROR_IRQ_ISSUE",
    12: "ERROR_LIBRARY_NOT_FOUND",
    13: "ERROR_FUNCTION_NOT_FOUND",
    14: "ERROR_CORRUPTED_INFOROM",
    15: "ERROR_GPU_IS_LOST",
    TIMED_OUT: "ERROR_TIMEOUT",
}
_LISTED_GPU = re.compile(r"GPU (\d{1,4}): (.*) \(UUID: (\S+)\)")
_LISTED_MIG = re.compile(r"\s+MIG (\S+)\s+Device\s+\d+: \(UUID: (\S+)\)")
_NO_HANDLE = re.compile(r"(?i)device handle for gpu ?(?:(\d{1,3}): )?([0-9a-f]{4,8}:[0-9a-f]{2}:[0-9a-f]{2}\.\d)")
# A process's name may be its whole command line, in bytes that XML does not allow.
_UNWANTED = re.compile(r"(?s)<(process_name|supported_clocks)>.*?</\1>")
_NUMBER = re.compile(r"\s*(\d{1,20}(?:\.\d+)?)(?:\s|$)")


def commands(root: str) -> dict[str, list[str]]:
    """`root` is empty, or the driver container's."""
    program = ["chroot", root, "nvidia-smi"] if root else ["nvidia-smi"]
    return {"list": [*program, "-L"], "report": [*program, "-q", "-x"]}


def _error(text: str, status: int = 0) -> str:
    named = (name for message, name in _MESSAGES.items() if message in text.lower())
    return next(named, _EXIT_STATUSES.get(status, "ERROR_UNKNOWN"))


def _number(element: Element, *paths: str) -> float | None:
    """The first that has one: drivers rename fields, and write N/A or an error where there is no value."""
    matches = (_NUMBER.match(element.findtext(path) or "") for path in paths)
    return next((float(match[1]) for match in matches if match), None)


def _whole(element: Element, *paths: str) -> int | None:
    return None if (number := _number(element, *paths)) is None else round(number)


def _sum(element: Element, *paths: str) -> int | None:
    known = [number for path in paths if (number := _whole(element, path)) is not None]
    return sum(known) if known else None


def _flag(element: Element, path: str) -> bool | None:
    return {"Yes": True, "Enabled": True, "No": False, "Disabled": False}.get((element.findtext(path) or "").strip())


def _version(report: Element, *paths: str) -> str | None:
    """From driver 610, a notice follows the number."""
    matches = (re.match(r"\d[\d.]*", report.findtext(path) or "") for path in paths)
    return next((match[0] for match in matches if match), None)


def _clock_events(gpu: Element) -> int | None:
    reasons = [*gpu.iterfind("clocks_event_reasons/*"), *gpu.iterfind("clocks_throttle_reasons/*")]
    states = {each.tag.partition("_reason_")[2]: each.text for each in reasons}
    if not any(states.get(name) in ("Active", "Not Active") for name in THROTTLES):
        return None
    return sum(bit for name, bit in THROTTLES.items() if states.get(name) == "Active")


def _processes(gpu: Element) -> tuple[GpuProcess, ...] | None:
    listed = gpu.find("processes")
    if listed is None or (listed.text or "").strip():
        return None
    return tuple(
        GpuProcess(pid, _number(each, "used_memory"), _whole(each, "gpu_instance_id"))
        for each in listed
        if (pid := _whole(each, "pid")) is not None
    )


def _mig_devices(gpu: Element, listed: tuple[MigDevice, ...]) -> tuple[MigDevice, ...]:
    """Only the list has their UUIDs and profiles. Both are in the order of the device index."""
    reported = gpu.findall("mig_devices/mig_device")
    if len(reported) != len(listed):
        return listed
    return tuple(
        replace(
            device,
            instance=_whole(each, "gpu_instance_id"),
            memory_total_mib=_number(each, "fb_memory_usage/total"),
            memory_used_mib=_number(each, "fb_memory_usage/used"),
        )
        for device, each in zip(listed, reported, strict=True)
    )


def _with_figures(listed: Gpu, gpu: Element) -> Gpu:
    said, ecc, power = " ".join(gpu.itertext()).lower(), "ecc_errors/volatile/", "gpu_power_readings/"
    uncorrected = ("dram_uncorrectable", *(f"sram_uncorrectable{kind}" for kind in ("", "_parity", "_secded")))
    video = (_number(gpu, f"utilization/{engine}_util") for engine in ("encoder", "decoder"))
    draws = (f"{power}{kind}power_draw" for kind in ("", "average_", "instant_"))
    return replace(
        listed,
        error=next((name for message, name in _SICK.items() if message in said), None),
        pci_bus_id=gpu.findtext("pci/pci_bus_id") or gpu.get("id"),
        memory_total_mib=_number(gpu, "fb_memory_usage/total"),
        memory_used_mib=_number(gpu, "fb_memory_usage/used"),
        utilization_pct=_number(gpu, "utilization/gpu_util"),
        video_pct=max((each for each in video if each is not None), default=None),
        temperature_c=_number(gpu, "temperature/gpu_temp"),
        power_w=_whole(gpu, *draws, "power_readings/power_draw"),
        power_limit_w=_whole(gpu, f"{power}current_power_limit", "power_readings/enforced_power_limit"),
        clock_events=_clock_events(gpu),
        ecc_corrected=_sum(gpu, *(ecc + each for each in ("single_bit/total", "sram_correctable", "dram_correctable"))),
        ecc_uncorrected=_sum(gpu, *(ecc + each for each in ("double_bit/total", *uncorrected))),
        remapped_rows=_sum(gpu, "remapped_rows/remapped_row_corr", "remapped_rows/remapped_row_unc"),
        remap_pending=_flag(gpu, "remapped_rows/remapped_row_pending"),
        remap_failed=_flag(gpu, "remapped_rows/remapped_row_failure"),
        mig_enabled=_flag(gpu, "mig_mode/current_mig"),
        mig_pending=_flag(gpu, "mig_mode/pending_mig"),
        mig_devices=_mig_devices(gpu, listed.mig_devices),
        processes=_processes(gpu),
    )


def _listed(probe: Probe) -> list[Gpu]:
    """A GPU that cannot be reached has a complaint in place of its line."""
    gpus: list[Gpu] = []
    unreachable: dict[str, tuple[str | None, str]] = {}
    for line in f"{probe.stdout}\n{probe.stderr}".splitlines():
        if match := _LISTED_GPU.match(line):
            gpus.append(Gpu(int(match[1]), match[3], match[2]))
        elif gpus and (match := _LISTED_MIG.match(line)):
            gpus[-1] = replace(gpus[-1], mig_devices=(*gpus[-1].mig_devices, MigDevice(match[2], match[1])))
        elif match := _NO_HANDLE.search(line):
            unreachable[match[2].upper().zfill(16)] = (match[1], _error(line, probe.exit))
    for address, (index, error) in unreachable.items():
        free = min(set(range(len(gpus) + 1)) - {gpu.index for gpu in gpus})
        gpus.append(Gpu(int(index or free), pci_bus_id=address, error=error))
    return sorted(gpus, key=lambda gpu: gpu.index)


def _report(output: str) -> Element | None:
    """Warnings may stand before and after it."""
    start, end = output.find("<nvidia_smi_log>"), output.rfind("</nvidia_smi_log>")
    try:
        return fromstring(_UNWANTED.sub("", output[start:end]) + "</nvidia_smi_log>") if 0 <= start < end else None
    except ParseError:
        return None


def parse(probes: dict[str, Probe]) -> Nvml | None:
    """From the results of `commands`, under the same keys. None where nvidia-smi is missing."""
    listing, query = probes["list"], probes["report"]
    if listing.exit == MISSING_PROGRAM:
        return None
    gpus, report, said = _listed(listing), _report(query.stdout), listing.stdout + listing.stderr
    if not gpus:
        return Nvml() if "No devices" in said else Nvml(_error(said, listing.exit))
    if report is None:
        # One lost GPU can end the whole report. Without that reason, the GPUs must not pass for well.
        explained = any(gpu.error for gpu in gpus)
        return Nvml(None if explained else _error(query.stdout + query.stderr, query.exit), gpus=tuple(gpus))
    reported = {each.findtext("uuid"): each for each in report.iterfind("gpu")}
    return Nvml(
        driver_version=_version(report, "driver_version", "kmd_version"),
        cuda_version=_version(report, "cuda_version", "cuda_umd_version"),
        gpus=tuple(
            _with_figures(gpu, reported[gpu.uuid])
            if gpu.uuid and gpu.uuid in reported
            else replace(gpu, error=gpu.error or "ERROR_UNKNOWN")
            for gpu in gpus
        ),
    )
