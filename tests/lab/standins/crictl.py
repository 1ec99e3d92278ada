"""`crictl info`, `pods` and `rmp`, asked of the running containerd."""

import argparse
import json
from collections.abc import Callable

import grpc

from .protobuf import decode, field

Call = Callable[[str, bytes], dict[int, list]]


def info(call: Call) -> dict:
    reply = call("Status", field(1, True))
    conditions = map(decode, decode(reply[1][0])[1])
    found = {"status": {"conditions": [{"type": c[1][0].decode(), "status": any(c[2])} for c in conditions]}}
    for entry in map(decode, reply[2]):
        key, value = entry[1][0].decode(), entry[2][0].decode()
        found[key] = json.loads(value) if value.startswith(("{", '"')) else value
    return found


def pods(call: Call) -> dict:
    def text(message: dict[int, list], number: int) -> str:
        return b"".join(message[number]).decode()

    items = []
    for sandbox in map(decode, call("ListPodSandbox", b"")[1]):
        metadata = decode(sandbox[2][0])
        items.append(
            {
                "id": text(sandbox, 1),
                "metadata": {"name": text(metadata, 1), "uid": text(metadata, 2), "namespace": text(metadata, 3)},
                "state": "SANDBOX_NOTREADY" if any(sandbox[3]) else "SANDBOX_READY",
                "runtimeHandler": text(sandbox, 7),
            }
        )
    return {"items": items}


def main(argv: list[str]) -> int | str:
    parser = argparse.ArgumentParser(prog="crictl")
    parser.add_argument("-r", "--runtime-endpoint", default="unix:///run/containerd/containerd.sock")
    parser.add_argument("-t", "--timeout")
    parser.add_argument("-o", "--output", choices=["json"])
    parser.add_argument("-f", "--force", action="store_true")
    parser.add_argument("command", choices=["info", "pods", "rmp"])
    parser.add_argument("sandboxes", nargs="*")
    args = parser.parse_intermixed_args(argv)
    endpoint = args.runtime_endpoint
    with grpc.insecure_channel(endpoint if "://" in endpoint else f"unix://{endpoint}") as channel:

        def call(method: str, request: bytes) -> dict[int, list]:
            return decode(channel.unary_unary(f"/runtime.v1.RuntimeService/{method}")(request, timeout=60))

        try:
            if args.command != "rmp":
                print(json.dumps({"info": info, "pods": pods}[args.command](call), indent=2))
            for sandbox in args.sandboxes:
                if not args.force:
                    return f"pod sandbox {sandbox} is running, please stop it first"
                for method in ("StopPodSandbox", "RemovePodSandbox"):
                    call(method, field(1, sandbox))
                print(f"Removed sandbox {sandbox}")
        except grpc.RpcError as error:
            return f"rpc error: {error.details()}"
    return 0
