"""Builds busybox images under NVIDIA's names. Each tells its stand-in which version to act as."""

import hashlib
import io
import json
import re
import shutil
import subprocess
import tarfile
from collections.abc import Iterator
from pathlib import Path

from ..configs import PAUSE_IMAGE
from ..standins.paths import IMAGE_BIN
from ..standins.releases import OPERATOR_RELEASES, parse_version

PLUGIN_VERSIONS = ["0.16.2", "0.17.4", "0.18.0", "0.18.1", "0.19.1", "0.20.0"]
DRIVER_VERSIONS = ["550.163.01", "570.133.20"]
CUDA_IMAGE = "nvcr.io/nvidia/cuda:12.8.1-base-ubuntu22.04"
BUSYBOX_IMAGE = "docker.io/library/busybox:1.36"
ALL_GPUS = ["NVIDIA_VISIBLE_DEVICES=all", "NVIDIA_DRIVER_CAPABILITIES=compute,utility"]
IDLE = ["sh", "-c", "trap 'exit 0' TERM; sleep 2147483647 & wait"]


def catalogue() -> Iterator[tuple[str, list[str], list[str]]]:
    """Each image's name, command and environment."""
    yield PAUSE_IMAGE, ["sleep", "2147483647"], []
    yield BUSYBOX_IMAGE, IDLE, []
    yield CUDA_IMAGE, ["gpu-workload"], ALL_GPUS
    for version in PLUGIN_VERSIONS:
        yield f"nvcr.io/nvidia/k8s-device-plugin:v{version}", ["nvidia-device-plugin"], ALL_GPUS
    for version in DRIVER_VERSIONS:
        yield f"nvcr.io/nvidia/driver:{version}-ubuntu22.04", ["nvidia-driver"], []
    for version, release in OPERATOR_RELEASES.items():
        yield f"nvcr.io/nvidia/gpu-operator:{version}", ["gpu-operator"], []
        yield f"nvcr.io/nvidia/cloud-native/gpu-operator-validator:{version}", ["nvidia-validator"], []
        yield f"nvcr.io/nvidia/cloud-native/k8s-driver-manager:{release.manager}", ["driver-manager"], []
        yield f"nvcr.io/nvidia/k8s-device-plugin:{release.plugin}", ["nvidia-device-plugin"], ALL_GPUS


def tar(files: dict[str, bytes], links: dict[str, str] | None = None) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for name, content in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(content), 0o755
            if name.endswith("/"):
                entry.type = tarfile.DIRTYPE
            archive.addfile(entry, io.BytesIO(content))
        for name, target in (links or {}).items():
            entry = tarfile.TarInfo(name)
            entry.type, entry.linkname = tarfile.SYMTYPE, target
            archive.addfile(entry)
    return buffer.getvalue()


def load() -> None:
    applets = subprocess.check_output(["busybox", "--list"], text=True).split()
    links = {f"bin/{name}": "busybox" for name in applets if name != "busybox"}
    base = dict.fromkeys(["bin/", "etc/", "tmp/"], b"")
    base["bin/busybox"] = Path(shutil.which("busybox")).read_bytes()
    files = {"distroless.tar": tar(base, links), "distro.tar": tar(base | {"etc/ld.so.conf": b""}, links)}
    digests = {name: f"sha256:{hashlib.sha256(layer).hexdigest()}" for name, layer in files.items()}
    manifest = []
    for number, (name, command, env) in enumerate(catalogue()):
        version = re.search(r":v?([\d.]+)", name)[1]
        distroless = "k8s-device-plugin" in name and parse_version(version) >= (0, 18)
        layer = "distroless.tar" if distroless else "distro.tar"
        path = f"PATH=/usr/bin:/bin:{IMAGE_BIN}"
        config = {
            "architecture": "amd64",
            "os": "linux",
            "config": {"Cmd": command, "Env": [path, f"IMAGE_VERSION={version}", *env]},
            "rootfs": {"type": "layers", "diff_ids": [digests[layer]]},
        }
        files[f"{number}.json"] = json.dumps(config).encode()
        manifest.append({"Config": f"{number}.json", "RepoTags": [name], "Layers": [layer]})
    files["manifest.json"] = json.dumps(manifest).encode()
    command = ["ctr", "--namespace=k8s.io", "images", "import", "-"]
    subprocess.run(command, input=tar(files), stdout=subprocess.DEVNULL, check=True)
