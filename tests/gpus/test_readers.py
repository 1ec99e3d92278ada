"""What nvidia-smi, dcgm-exporter and the kubelet's checkpoint say, old and new."""

import json
from datetime import datetime, timezone
from functools import partial
from types import SimpleNamespace

import msgspec
import pynvml
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gputui.errors import GputuiError
from gputui.evidence.figures import Claim
from gputui.evidence.host import Gpu, GpuProcess, MigDevice, Nvml, Probe
from gputui.evidence.objects import Container, EnvVar, Metadata, Pod, PodSpec
from gputui.sources import exporter, nvml_reader, smi_reader
from gputui.sources.gpu_holders import CHECKPOINT, with_holders
from tests.gpus.pages import report, series

NOW = datetime(2027, 1, 2, tzinfo=timezone.utc)
LISTED = "GPU 0: NVIDIA H100 (UUID: GPU-0)\n"
OLD = """
<clocks_throttle_reasons><clocks_throttle_reason_gpu_idle>Active</clocks_throttle_reason_gpu_idle>
<clocks_throttle_reason_hw_slowdown>Active</clocks_throttle_reason_hw_slowdown></clocks_throttle_reasons>
<ecc_errors><volatile><single_bit><total>4</total></single_bit><double_bit><total>3</total></double_bit></volatile>
</ecc_errors><power_readings><power_draw>70.20 W</power_draw><enforced_power_limit>300.00 W</enforced_power_limit>
</power_readings>"""
NEW = """
<clocks_event_reasons><clocks_event_reason_hw_slowdown>Active</clocks_event_reason_hw_slowdown></clocks_event_reasons>
<ecc_errors><volatile><sram_correctable>1</sram_correctable><sram_uncorrectable_parity>1</sram_uncorrectable_parity>
<sram_uncorrectable_secded>1</sram_uncorrectable_secded><dram_correctable>3</dram_correctable>
<dram_uncorrectable>1</dram_uncorrectable></volatile></ecc_errors><gpu_power_readings>
<average_power_draw>N/A</average_power_draw><instant_power_draw>69.90 W</instant_power_draw>
<current_power_limit>300.00 W</current_power_limit></gpu_power_readings>"""


def smi(listed, reported="", status=0):
    return smi_reader.parse({"list": Probe(exit=status, stdout=listed), "report": Probe(exit=status, stdout=reported)})


@pytest.mark.parametrize("fields", [OLD, NEW], ids=["old", "new"])
def test_renamed_fields_give_the_same_figures(fields):
    (gpu,) = smi(LISTED, report(fields)).gpus

    assert (gpu.throttling, gpu.ecc_corrected, gpu.ecc_uncorrected) == (("hw_slowdown",), 4, 3)
    assert (gpu.power_w, gpu.power_limit_w) == (70, 300)


def test_what_is_not_available_is_not_zero():
    fields = "<utilization><gpu_util>N/A</gpu_util></utilization><remapped_rows>N/A</remapped_rows>"
    fields += "<processes>N/A</processes>"

    nvml = smi(LISTED, report(fields, driver="610.57.04 [Deprecated]"))

    assert nvml == Nvml(driver_version="610.57.04", gpus=(Gpu(0, "GPU-0", "NVIDIA H100"),))


def test_mig_devices_get_their_processes_and_no_command_line_is_kept():
    listed = LISTED + "  MIG 3g.40gb     Device  0: (UUID: MIG-a)\n"
    fields = """<mig_devices><mig_device><gpu_instance_id>2</gpu_instance_id><fb_memory_usage><total>40448 MiB</total>
    <used>900 MiB</used></fb_memory_usage></mig_device></mig_devices><processes><process_info><pid>77</pid>
    <gpu_instance_id>2</gpu_instance_id><process_name>serve --key S3CRET & \x01</process_name>
    <used_memory>880 MiB</used_memory></process_info></processes>"""

    (gpu,) = smi(listed, f"WARNING: infoROM is corrupted\n{report(fields)}").gpus

    assert gpu.mig_devices == (MigDevice("MIG-a", "3g.40gb", 2, 40448, 900),)
    assert gpu.processes == (GpuProcess(77, 880, 2),)


@pytest.mark.parametrize(
    ("status", "said", "error"),
    [
        (18, "Failed to initialize NVML: Driver/library version mismatch", "ERROR_LIB_RM_VERSION_MISMATCH"),
        (9, "NVIDIA-SMI has failed because it couldn't communicate with the NVIDIA driver.", "ERROR_DRIVER_NOT_LOADED"),
        (255, "Failed to initialize NVML: Unknown Error", "ERROR_UNKNOWN"),
        (124, "", "ERROR_TIMEOUT"),
        (0, LISTED, "ERROR_UNKNOWN"),
        (6, "No devices were found", None),
    ],
)
def test_failures_get_nvmls_names(status, said, error):
    assert smi(said, said, status).error == error


def test_a_missing_program_is_no_reading():
    assert smi("", status=127) is None


@pytest.mark.parametrize(
    ("complaint", "error"),
    [
        ("GPU 0000:17:00.0: GPU is lost.  Reboot the system to recover this GPU", "ERROR_GPU_IS_LOST"),
        ("GPU0: 0000:17:00.0: Unknown Error", "ERROR_UNKNOWN"),
    ],
)
def test_a_lost_gpu_keeps_its_place(complaint, error):
    said = f"Unable to determine the device handle for {complaint}\n"

    lost, other = smi(said + "GPU 1: NVIDIA H100 (UUID: GPU-1)\n", said, 255).gpus

    assert (lost, other.index) == (Gpu(0, pci_bus_id="00000000:17:00.0", error=error), 1)


def test_nvml_gives_mig_devices_and_leaves_what_is_unsupported_unknown(monkeypatch):
    answers = {
        ("GetHandleByIndex", 0): "gpu",
        ("GetMigMode", "gpu"): [1, 1],
        ("GetMaxMigDeviceCount", "gpu"): 7,
        ("GetMigDeviceHandleByIndex", "gpu", 4): "mig",
        ("GetUUID", "mig"): "MIG-a",
        ("GetName", "mig"): "NVIDIA H100 MIG 3g.40gb",
        ("GetGpuInstanceId", "mig"): 2,
        ("GetMemoryInfo", "mig"): SimpleNamespace(total=40448 << 20, used=900 << 20),
        ("GetComputeRunningProcesses", "mig"): [SimpleNamespace(pid=77, usedGpuMemory=None)],
    }

    def answer(*question):
        if question not in answers:
            raise pynvml.NVMLError(pynvml.NVML_ERROR_NOT_SUPPORTED)
        return answers[question]

    for name in [name for name in vars(pynvml) if name.startswith("nvmlDeviceGet")]:
        monkeypatch.setattr(pynvml, name, partial(answer, name.removeprefix("nvmlDevice")))

    assert msgspec.convert(nvml_reader._gpu(0), Gpu) == Gpu(
        0,
        mig_enabled=True,
        mig_pending=True,
        mig_devices=(MigDevice("MIG-a", "3g.40gb", 2, 40448, 900),),
        processes=(GpuProcess(77, None, 2),),
    )


def test_the_exporters_mig_series_become_devices_of_their_gpu():
    page = series(0, "a", 3, GR_ENGINE_ACTIVE=0.5, FB_USED=100, FB_FREE=900, GPU_TEMP=61, XID_ERRORS=43)
    page += series(0, None, 5, FB_USED=12, FB_FREE=988, GPU_TEMP=61)

    figures = exporter.parse(page, NOW)

    (gpu,) = figures.nvml.gpus
    assert gpu.mig_devices == (MigDevice("", "2g.20gb", 3, 1000, 100, 50), MigDevice("", "2g.20gb", 5, 1000, 12, None))
    assert (gpu.temperature_c, gpu.utilization_pct, gpu.memory_used_mib) == (61, None, None)
    assert (figures.claims, figures.last_xids) == ((Claim("GPU-0/3", "ml/a"),), {0: 43})


def test_the_exporters_blanks_are_unknown_and_its_old_labels_are_read():
    page = series(0, "a", GPU_UTIL=2147483634, POWER_USAGE="NaN", GPU_TEMP=40)

    figures = exporter.parse(page.replace('pod="', 'pod_name="').replace("namespace=", "pod_namespace="), NOW)

    (gpu,) = figures.nvml.gpus
    assert (gpu.utilization_pct, gpu.power_w, gpu.throttling, gpu.ecc_uncorrected) == (None, None, None, None)
    assert figures.claims == (Claim("GPU-0", "ml/a"),)


@given(st.text('gpu="0,1}{ \\\nNa-e.', max_size=30))
def test_a_damaged_page_is_read_or_refused(rest):
    try:
        assert exporter.parse('DCGM_FI_DEV_GPU_UTIL{gpu="0"' + rest, NOW).nvml.gpus
    except GputuiError as error:
        assert "its page" in str(error)


@pytest.mark.parametrize(
    ("settings", "port", "lag"),
    [
        ({}, 9400, 30),
        ({"env": (EnvVar("DCGM_EXPORTER_LISTEN", ":9500"), EnvVar("DCGM_EXPORTER_INTERVAL", "5000"))}, 9500, 5),
        ({"args": ("-f", "/x.csv", "-c", "1000", "--address=0.0.0.0:80")}, 80, 1),
    ],
)
def test_the_exporters_port_and_interval(settings, port, lag):
    pod = Pod(Metadata(), PodSpec(containers=(Container("exporter", **settings),)))

    assert (exporter.port_of(pod), exporter.lag_of(pod)) == (port, lag)


def test_processes_are_placed_by_their_cgroup_and_replicas_by_the_checkpoint():
    entries = [{"PodUID": "a", "DeviceIDs": {"-1": ["GPU-0::1", "GPU-0::2"]}}, {"PodUID": "b", "DeviceIDs": ["GPU-1"]}]
    output = f"""{CHECKPOINT}:{json.dumps({"Data": {"PodDeviceEntries": entries + entries[1:]}})}
/proc/1/comm:python3
/proc/1/cgroup:0::/kubepods.slice/kubepods-burstable.slice/kubepods-burstable-pod12ab_34.slice/cri-containerd-9.scope
/proc/2/cgroup:5:devices:/kubepods/besteffort/pod56cd-78/9f
/proc/3/cgroup:0::/system.slice/podman.service
"""

    class Grep:
        def run(self, argv):
            return Probe(exit=2, stdout=output)

    nvml, claims = with_holders(Grep(), Nvml(gpus=(Gpu(0, processes=tuple(map(GpuProcess, (1, 2, 3, 4)))),)))

    placed = [(each.name, each.pod_uid) for each in nvml.gpus[0].processes]
    assert placed == [("python3", "12ab-34"), (None, "56cd-78"), (None, ""), (None, None)]
    assert claims == (Claim("GPU-0", "a"), Claim("GPU-0", "a"), Claim("GPU-1", "b"))
