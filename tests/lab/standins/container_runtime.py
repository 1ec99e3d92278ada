"""nvidia-container-runtime: adds the driver to a container's bundle, then runs runc or crun."""

import json
import shutil
from pathlib import Path

from . import device_rules
from .bundle import Bundle, hand_over, option
from .paths import TOOLKIT_CONFIG
from .releases import toolkit_version

try:
    from tomllib import loads as parse_toml
except ImportError:
    from tomlkit import loads as parse_toml

SPEC_ERROR = "could not apply required modification to OCI specification: error modifying OCI spec"
HOOK_ERROR = (
    "runc create failed: unable to start container process: error during container init: "
    "error running hook #0: error running hook: exit status 1, stdout: , stderr: "
    "Auto-detected mode as 'legacy'\nnvidia-container-cli"
)
HOOK_REASONS = {
    "ERROR_LIBRARY_NOT_FOUND": "load library failed: libnvidia-ml.so.1: cannot open shared object file: "
    "no such file or directory"
}


class InjectionError(Exception):
    pass


def read_config() -> dict:
    return parse_toml(TOOLKIT_CONFIG.read_text()) if TOOLKIT_CONFIG.exists() else {}


def driver_root(config: dict) -> Path:
    return Path(config.get("nvidia-container-cli", {}).get("root") or "/")


def resolve_mode(configured: str, requested: list[str]) -> str:
    if configured != "auto":
        return configured
    if all("=" in name for name in requested):
        return "cdi"
    return "jit-cdi" if toolkit_version() >= (1, 18) else "legacy"


def find_edits(config: dict, mode: str, requested: list[str]) -> list[dict]:
    # Imported late: it loads yaml, and most calls of the runtime create nothing.
    from . import cdi

    if mode == "cdi":
        settings = config.get("nvidia-container-runtime", {}).get("modes", {}).get("cdi", {})
        kind, devices = (
            settings.get("default-kind", cdi.KIND),
            cdi.registry(settings.get("spec-dirs", cdi.SPEC_DIRS)),
        )
    elif mode == "legacy" or (mode == "jit-cdi" and toolkit_version() >= (1, 18)):
        try:
            kind, devices = cdi.KIND, cdi.devices_of(cdi.generate(driver_root(config)))
        except cdi.DriverError as error:
            if mode == "jit-cdi":
                raise InjectionError(f"failed to generate CDI spec: failed to initialize NVML: {error}") from None
            reason = HOOK_REASONS.get(str(error), f"nvml error: {str(error).lower()}")
            raise InjectionError(f"{HOOK_ERROR}: initialization error: {reason}") from None
    else:
        raise InjectionError(f"invalid runtime mode: {mode}")
    names = [name if "=" in name else f"{kind}={name}" for name in requested]
    if unknown := ", ".join(name for name in names if name not in devices):
        if mode == "legacy":
            raise InjectionError(f"{HOOK_ERROR}: device error: {','.join(requested)}: unknown device")
        raise InjectionError(f"{SPEC_ERROR}: failed to inject CDI devices: unresolvable CDI devices {unknown}")
    return [edits for name in names for edits in devices[name]]


def update_linker_cache(bundle: Bundle, files: list[str]) -> None:
    """Makes each library loadable by its soname."""
    for file in files:
        name, is_library, _ = file.partition(".so.")
        if is_library:
            link = bundle.rootfs / f"{name.lstrip('/')}.so.1"
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(Path(file).name)


def inject(bundle: Bundle, config: dict) -> None:
    visible = bundle.env.get("NVIDIA_VISIBLE_DEVICES", "")
    if visible in ("", "void", "none"):
        return
    requested = visible.split(",")
    mode = resolve_mode(config.get("nvidia-container-runtime", {}).get("mode", "auto"), requested)
    edits = find_edits(config, mode, requested)
    nodes = {n["path"]: n.get("hostPath", n["path"]) for edit in edits for n in edit.get("deviceNodes", [])}
    files = {m["containerPath"]: m["hostPath"] for edit in edits for m in edit.get("mounts", [])}
    for path, host_path in nodes.items():
        if not bundle.declares(path):
            bundle.bind(host_path, path, "rw")
            if mode == "legacy":
                device_rules.mark(bundle.path, device_rules.UNDECLARED)
    for path, host_path in files.items():
        bundle.bind(host_path, path)
    # Toolkit 1.18.0 writes a useless cache in an image that has no /etc/ld.so.conf.
    cache_bug = mode != "legacy" and toolkit_version() == (1, 18, 0)
    if not cache_bug or (bundle.rootfs / "etc/ld.so.conf").exists():
        update_linker_cache(bundle, list(files))
    bundle.save()


def main(argv: list[str]) -> str:
    try:
        config = read_config()
        candidates = config.get("nvidia-container-runtime", {}).get("runtimes", ["runc", "crun"])
        runtime = next(filter(None, map(shutil.which, candidates)), None)
        if not runtime:
            raise InjectionError(f"no runtime binary found from candidate list: {candidates}")
        if bundle := Bundle.being_created(argv):
            inject(bundle, config)
    except (InjectionError, ValueError) as error:
        # containerd reports the last error in this file.
        if "--log" in argv:
            with Path(option(argv, "--log")).open("a") as log:
                log.write(json.dumps({"level": "error", "msg": str(error)}) + "\n")
        return str(error)
    return hand_over(runtime, argv)
