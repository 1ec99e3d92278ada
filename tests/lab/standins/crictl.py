"""`crictl info`, asked of the running containerd."""

import argparse
import json

import grpc

from .protobuf import decode, field


def main(argv: list[str]) -> int | str:
    parser = argparse.ArgumentParser(prog="crictl")
    parser.add_argument("-r", "--runtime-endpoint", default="unix:///run/containerd/containerd.sock")
    parser.add_argument("-t", "--timeout")
    parser.add_argument("-o", "--output", choices=["json"])
    parser.add_argument("command", choices=["info"])
    endpoint = parser.parse_args(argv).runtime_endpoint
    try:
        with grpc.insecure_channel(endpoint if "://" in endpoint else f"unix://{endpoint}") as channel:
            verbose = field(1, True)
            reply = decode(channel.unary_unary("/runtime.v1.RuntimeService/Status")(verbose, timeout=5))
    except grpc.RpcError as error:
        return f"getting status of runtime: rpc error: {error.details()}"
    conditions = map(decode, decode(reply[1][0])[1])
    info = {"status": {"conditions": [{"type": c[1][0].decode(), "status": any(c[2])} for c in conditions]}}
    for entry in map(decode, reply[2]):
        key, value = entry[1][0].decode(), entry[2][0].decode()
        info[key] = json.loads(value) if value.startswith(("{", '"')) else value
    print(json.dumps(info, indent=2))
    return 0
