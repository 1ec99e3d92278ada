"""Exporter pages and nvidia-smi reports, written in the real programs' formats."""

from gputui.evidence.objects import Ref

EXPORTER = Ref("Pod", "dcgm-exporter-gpu-2", "monitoring")


def series(gpu, pod=None, instance=None, **fields):
    labels = f'gpu="{gpu}",UUID="GPU-{gpu}",pci_bus_id="00000000:{gpu + 1}7:00.0",modelName="NVIDIA H100 80GB HBM3"'
    labels += "" if instance is None else f',GPU_I_PROFILE="2g.20gb",GPU_I_ID="{instance}"'
    labels += f',container="main",namespace="ml",pod="{pod}"' if pod else ""
    names = {field: f"DCGM_FI_{'PROF' if 'ACTIVE' in field else 'DEV'}_{field}" for field in fields}
    return "".join(f"# TYPE {names[f]} gauge\n{names[f]}{{{labels}}} {value}\n" for f, value in fields.items())


def serve(world, page):
    """gpu-2's exporter answers with this from now on. Returns the name of the pod that holds three GPUs there."""
    world.simulation.store.pages[EXPORTER, 9400, "/metrics"] = page
    return next(pod.name for pod in world.simulation.pods("gpu-2") if pod.name.startswith("embedder"))


def report(*gpus, driver="570.133.20"):
    head = '<?xml version="1.0" ?>\n<!DOCTYPE nvidia_smi_log SYSTEM "nvsmi_device_v12.dtd">\n'
    body = "".join(f"<gpu><uuid>GPU-{index}</uuid>{gpu}</gpu>" for index, gpu in enumerate(gpus))
    return f"{head}<nvidia_smi_log><driver_version>{driver}</driver_version>{body}</nvidia_smi_log>\n"
