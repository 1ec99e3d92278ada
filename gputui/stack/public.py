"""What may be shown of the stack's settings. Where it can, it names what may stay rather than what must go."""

import json
import re
from typing import Any

from msgspec.structs import replace

from gputui.evidence.objects import Container, EnvVar
from gputui.evidence.text import plain
from gputui.stack.configs import read_json, read_toml, read_yaml
from gputui.stack.distributions import DISTRIBUTIONS

_VARIABLES = re.compile(
    r"NVIDIA_(?:VISIBLE_DEVICES|DRIVER_CAPABILITIES|DRIVER_ROOT|DEV_ROOT|MIG_\w+_DEVICES|CDI_HOOK_PATH)"
    r"|DEVICE_(?:DISCOVERY|LIST|ID)_STRATEGY|PASS_DEVICE_SPECS|FAIL_ON_INIT_ERROR|MIG_STRATEGY|MPS_ROOT|CONFIG_FILE"
    r"|CONTAINER_DRIVER_ROOT|DRIVER_ROOT_CTR_PATH|DP_\w+_HEALTHCHECKS|CONTAINERD_(?:CONFIG|SOCKET|RUNTIME_CLASS)"
    r"|RUNTIME_(?:CONFIG_SOURCE|DROP_IN_CONFIG)|ENABLE_(?:AUTO_DRAIN|GPU_POD_EVICTION)|DRAIN_\w+|WITH_WORKLOAD"
)
_FLAGS = re.compile(
    r"--(?:device-[a-z-]+|pass-device-specs|mig-strategy|nvidia-driver-root|container-driver-root)(?:[= ](?!-)\S+)?"
)
_PROGRAMS = re.compile(r"\b(?:nvidia-device-plugin|config-manager|gpu-feature-discovery|mps-control-daemon)\b")
_SECRET_KEYS = re.compile(r"(?i)registr|auth|prox|passw|secret|token|credential|header|^env|_env|environment|opts$|key")
_KUBELET_LINES = re.compile(r"(?i)cgroup-?driver|cpu-?manager-?policy|topology-?manager")
_OWN_FILES = ("/proc/", "/sys/", "/run/nvidia/", "/var/log/", "/etc/udev/")


def public_variables(env: tuple[EnvVar, ...]) -> tuple[EnvVar, ...]:
    return tuple(each for each in env if _VARIABLES.fullmatch(each.name))


def public_container(container: Container) -> Container:
    words = " ".join(container.command + container.args)
    programs = tuple(_PROGRAMS.findall(" ".join(container.command)))
    return replace(container, env=public_variables(container.env), command=programs, args=tuple(_FLAGS.findall(words)))


def _tables(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tables(each) for key, each in value.items() if not _SECRET_KEYS.search(str(key))}
    return list(map(_tables, value)) if isinstance(value, list) else plain(value) if isinstance(value, str) else value


def public_json(table: object) -> str | None:
    return None if table is None else json.dumps(_tables(table), indent=1, default=str)


def public_file(path: str, text: str | None) -> str | None:
    """A file that cannot be parsed is recorded as there, without its contents."""
    import tomlkit

    if text is None or path.startswith(_OWN_FILES):
        return text and plain(text)
    if any(path == each.kubelet_config for each in DISTRIBUTIONS):
        return "".join(
            f"{plain(line)}\n" for line in text.splitlines() if _KUBELET_LINES.search(line) and len(line) < 200
        )
    if path.endswith(".tmpl"):
        return '{{ template "base" . }}\n' if 'template "base"' in text else ""
    if path.endswith((".json", ".yaml")):
        return public_json(read_json(text) if path.endswith(".json") else read_yaml(text))
    return None if (table := read_toml(text)) is None else tomlkit.dumps(_tables(table))
