"""nvidia-smi. It answers `-q -x` with the part of the report that gputui reads, and all else as `-L`."""

import ctypes
import os
import sys
from pathlib import Path

from .kernel import GPUS
from .nvml import LIBRARY_NOT_FOUND, Device, Nvml, NvmlError
from .paths import CONTAINER_DRIVER_ROOT

FAILURES = {
    LIBRARY_NOT_FOUND: (12, "NVIDIA-SMI couldn't find libnvidia-ml.so library in your system."),
    "Driver Not Loaded": (9, "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver."),
}


class Process(ctypes.Structure):
    _fields_ = (("pid", ctypes.c_uint), ("memory", ctypes.c_ulonglong), ("instances", ctypes.c_uint * 2))


def xml(**fields: object) -> str:
    return "".join(f"<{name}>{value}</{name}>\n" for name, value in fields.items())


def described(nvml: Nvml, device: Device) -> str:
    def ask(query: str, kind: type, size: int, *arguments: object) -> list:
        nvml.call(f"nvmlDeviceGet{query}", device.handle, *arguments, answer := (kind * size)())
        return list(answer)

    def number(query: str, *arguments: object) -> int:
        return ask(query, ctypes.c_uint, 2, *arguments)[0]

    total, _, used = ask("MemoryInfo", ctypes.c_ulonglong, 3)
    running = ask("ComputeRunningProcesses_v3", Process, 16, ctypes.byref(count := ctypes.c_uint(16)))[: count.value]
    return xml(
        product_name=device.name,
        mig_mode=xml(current_mig="N/A", pending_mig="N/A"),
        uuid=device.uuid,
        pci=xml(pci_bus_id=f"0000{GPUS[device.minor].slot}"),
        clocks_event_reasons=xml(
            clocks_event_reason_sw_power_cap="Active" if number("CurrentClocksEventReasons") else "Not Active"
        ),
        fb_memory_usage=xml(total=f"{total >> 20} MiB", used=f"{used >> 20} MiB"),
        utilization=xml(gpu_util=f"{number('UtilizationRates')} %"),
        ecc_errors=xml(volatile=xml(dram_correctable=0, dram_uncorrectable=0)),
        remapped_rows=xml(
            remapped_row_corr=0, remapped_row_unc=0, remapped_row_pending="No", remapped_row_failure="No"
        ),
        temperature=xml(gpu_temp=f"{number('Temperature', 0)} C"),
        gpu_power_readings=xml(
            average_power_draw=f"{number('PowerUsage') / 1000:.2f} W",
            current_power_limit=f"{number('EnforcedPowerLimit') / 1000:.2f} W",
        ),
        processes="".join(xml(process_info=xml(pid=p.pid, used_memory=f"{p.memory >> 20} MiB")) for p in running),
    )


def main(argv: list[str]) -> int:
    try:
        # Run as ROOT/usr/bin/nvidia-smi, it acts as if chrooted to ROOT.
        nvml = Nvml(Path(sys.argv[0]).absolute().parents[2])
    except NvmlError as error:
        status, message = FAILURES.get(str(error), (255, f"Failed to initialize NVML: {error}"))
        print(message)
        return status
    status, reported = 0, ""
    for index, device in enumerate(nvml.devices()):
        try:
            reported += xml(gpu=described(nvml, device))
            if "-x" not in argv:
                print(f"GPU {index}: {device.name} (UUID: {device.uuid})")
        except NvmlError:
            print(f"Unable to determine the device handle for gpu {GPUS[device.minor].slot}: Unknown Error")
            status = 255
    if "-x" in argv:
        cuda = nvml.number("nvmlSystemGetCudaDriverVersion")
        driver = nvml.text("nvmlSystemGetDriverVersion")
        versions = xml(driver_version=driver, cuda_version=f"{cuda // 1000}.{cuda % 1000 // 10}")
        print('<?xml version="1.0" ?>\n' + xml(nvidia_smi_log=versions + reported))
    return status


def chroot(argv: list[str]) -> int:
    """The driver container's root has no Python, so its nvidia-smi is run from outside."""
    if argv[:2] != [str(CONTAINER_DRIVER_ROOT), "nvidia-smi"]:
        os.chroot(argv[0])
        os.chdir("/")
        os.execvp(argv[1], argv[1:])
    program = CONTAINER_DRIVER_ROOT / "usr/bin/nvidia-smi"
    if program.exists():
        os.execv(program, [program, *argv[2:]])
    print("chroot: failed to run command 'nvidia-smi': No such file or directory", file=sys.stderr)
    return 127
