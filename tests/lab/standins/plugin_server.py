"""The kubelet's device plugin protocol (v1beta1), for nvidia.com/gpu."""

import queue
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc

from .nvml import Device
from .protobuf import decode, field

RESOURCE = "nvidia.com/gpu"
FOLDER = Path("/var/lib/kubelet/device-plugins")
SOCKET = FOLDER / "nvidia-gpu.sock"
KUBELET_SOCKET = FOLDER / "kubelet.sock"


class PluginServer:
    def __init__(self, devices: list[Device], device_spec_root: Path | None, replicas: int = 1) -> None:
        """With `device_spec_root`, allocations declare their device nodes, as found under that host path."""
        self.devices = {device.uuid: device for device in devices}
        self.device_spec_root = device_spec_root
        self.suffixes = [f"::{number}" for number in range(replicas)] if replicas > 1 else [""]
        self.unhealthy: set[str] = set()
        self.watchers: list[queue.SimpleQueue] = []
        methods = {
            "GetDevicePluginOptions": grpc.unary_unary_rpc_method_handler(lambda *_: b""),
            "ListAndWatch": grpc.unary_stream_rpc_method_handler(self.list_and_watch),
            "Allocate": grpc.unary_unary_rpc_method_handler(self.allocate),
        }
        service = grpc.method_handlers_generic_handler("v1beta1.DevicePlugin", methods)
        self.server = grpc.server(ThreadPoolExecutor(8), [service])

    def start(self) -> None:
        SOCKET.unlink(missing_ok=True)
        self.server.add_insecure_port(f"unix://{SOCKET}")
        self.server.start()

    def register(self) -> None:
        request = field(1, "v1beta1") + field(2, SOCKET.name) + field(3, RESOURCE)
        # A shared subchannel would keep the back-off from the previous kubelet's death.
        options = [("grpc.use_local_subchannel_pool", 1)]
        with grpc.insecure_channel(f"unix://{KUBELET_SOCKET}", options) as channel:
            channel.unary_unary("/v1beta1.Registration/Register")(request, timeout=5, wait_for_ready=True)

    def stop(self) -> None:
        self.server.stop(None).wait()

    def mark_unhealthy(self, uuid: str) -> None:
        self.unhealthy.add(uuid)
        for watcher in self.watchers:
            watcher.put(True)

    def list_and_watch(self, request: bytes, context: grpc.ServicerContext) -> Iterator[bytes]:
        changes: queue.SimpleQueue = queue.SimpleQueue()
        self.watchers.append(changes)
        changes.put(context.add_callback(lambda: changes.put(False)))
        while changes.get():
            health = {uuid: "Unhealthy" if uuid in self.unhealthy else "Healthy" for uuid in self.devices}
            ids = {uuid + suffix: state for uuid, state in health.items() for suffix in self.suffixes}
            yield b"".join(field(1, field(1, name) + field(2, state)) for name, state in ids.items())

    def allocate(self, request: bytes, context: grpc.ServicerContext) -> bytes:
        containers = [[name.decode().partition("::")[0] for name in decode(item)[1]] for item in decode(request)[1]]
        return b"".join(field(1, self.allocation(uuids)) for uuids in containers)

    def allocation(self, uuids: list[str]) -> bytes:
        response = field(1, field(1, "NVIDIA_VISIBLE_DEVICES") + field(2, ",".join(uuids)))
        if self.device_spec_root:
            for suffix in ("ctl", "-uvm", *(self.devices[uuid].minor for uuid in uuids)):
                path = f"dev/nvidia{suffix}"
                host_path = str(self.device_spec_root / path)
                response += field(3, field(1, f"/{path}") + field(2, host_path) + field(3, "rw"))
        return response
