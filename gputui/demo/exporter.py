"""A simulated dcgm-exporter, with its default fields."""

from datetime import timedelta
from functools import partial

from gputui.demo import gpu_readings
from gputui.demo.cluster import ref_of
from gputui.demo.machine import Machine
from gputui.demo.simulation import Simulation


def page(machine: Machine) -> str:
    held, lines = gpu_readings.allocation(machine), []
    for gpu in (each for each in gpu_readings.read(machine).gpus if not each.error):
        labels = f'gpu="{gpu.index}",UUID="{gpu.uuid}",pci_bus_id="{gpu.pci_bus_id}",modelName="{gpu.name}"'
        if pod := held.get(gpu.index):
            labels += f',namespace="{pod.metadata.namespace}",pod="{pod.name}"'
        values = {
            "GPU_UTIL": gpu.utilization_pct,
            "FB_USED": gpu.memory_used_mib,
            "FB_FREE": (gpu.memory_total_mib or 0) - (gpu.memory_used_mib or 0),
            "GPU_TEMP": gpu.temperature_c,
            "POWER_USAGE": gpu.power_w,
            "XID_ERRORS": 0,
            "UNCORRECTABLE_REMAPPED_ROWS": gpu.remapped_rows,
        }
        lines += [f"DCGM_FI_DEV_{field}{{{labels}}} {value}\n" for field, value in values.items()]
    return "".join(lines)


def install(simulation: Simulation, *nodes: str) -> None:
    """As static pods, which no repair evicts or replaces."""
    for node in nodes:
        pod = {
            "kind": "Pod",
            "metadata": {
                "name": f"dcgm-exporter-{node}",
                "namespace": "monitoring",
                "annotations": {"kubernetes.io/config.mirror": node},
            },
            "spec": {"nodeName": node, "containers": [{"name": "exporter", "image": "dcgm-exporter:4.2.3-4.1.3"}]},
            "status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]},
        }
        simulation.store.put(pod, simulation.clock.now() - timedelta(days=3))
        simulation.store.pages[ref_of(pod), 9400, "/metrics"] = partial(page, simulation.machines[node])
