"""Just enough of the protobuf wire format for the kubelet's and containerd's gRPC calls."""

from collections import defaultdict


def varint(number: int) -> bytes:
    return bytes([number]) if number < 0x80 else bytes([number & 0x7F | 0x80]) + varint(number >> 7)


def field(number: int, value: bytes | str | int) -> bytes:
    """One encoded field. A message is its fields, joined."""
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def take_varint(data: bytes) -> tuple[int, bytes]:
    length = next(index for index, byte in enumerate(data) if byte < 0x80) + 1
    return sum((byte & 0x7F) << 7 * index for index, byte in enumerate(data[:length])), data[length:]


def decode(data: bytes) -> dict[int, list]:
    """Each field number's values: bytes if length-delimited, else integers."""
    fields = defaultdict(list)
    while data:
        key, data = take_varint(data)
        value, data = take_varint(data)
        if key & 7 == 2:
            value, data = data[:value], data[value:]
        fields[key >> 3].append(value)
    return fields
