"""nvidia-ctk: `--version`, `cdi generate`, `cdi list` and `system create-dev-char-symlinks`."""

import argparse
import json
import sys
from pathlib import Path

import yaml

from . import cdi
from .container_runtime import driver_root, read_config
from .output import logrus
from .paths import TOOLKIT_VERSION
from .releases import toolkit_version


def generate(args: argparse.Namespace) -> int:
    default_root = driver_root(read_config()) if toolkit_version() >= (1, 18) else "/"
    naming = tuple(",".join(args.device_name_strategy or ["index,uuid"]).split(","))
    logrus("info", "Auto-detected mode as 'nvml'")
    try:
        spec = cdi.generate(Path(args.driver_root or default_root), naming)
    except cdi.DriverError as error:
        logrus("error", f"failed to generate CDI spec: failed to initialize NVML: {error}")
        return 1
    as_json = args.format == "json" or args.output.endswith(".json")
    text = json.dumps(spec) if as_json else yaml.safe_dump(spec, explicit_start=True, sort_keys=False)
    if args.output:
        Path(args.output).parent.mkdir(parents=True, exist_ok=True)
        Path(args.output).write_text(text)
    else:
        sys.stdout.write(text)
    logrus("info", f"Generated CDI spec with version {spec['cdiVersion']}")
    return 0


def list_devices(args: argparse.Namespace) -> int:
    names = sorted(cdi.registry(args.spec_dir or cdi.SPEC_DIRS))
    logrus("info", f"Found {len(names)} CDI devices")
    sys.stdout.writelines(f"{name}\n" for name in names)
    return 0


def link_devices(args: argparse.Namespace) -> int:
    folder = Path("/dev/char")
    folder.mkdir(exist_ok=True)
    for minor, name in {255: "nvidiactl", 0: "nvidia0", 1: "nvidia1"}.items():
        (folder / f"195:{minor}").unlink(missing_ok=True)
        (folder / f"195:{minor}").symlink_to(f"/dev/{name}")
    return 0


def main(argv: list[str]) -> int:
    if argv == ["--version"]:
        print(f"NVIDIA Container Toolkit CLI version {TOOLKIT_VERSION.read_text()}\ncommit: {'0' * 40}")
        return 0
    parser = argparse.ArgumentParser(prog="nvidia-ctk")
    groups = parser.add_subparsers(required=True)
    linker = groups.add_parser("system").add_subparsers(required=True).add_parser("create-dev-char-symlinks")
    linker.set_defaults(run=link_devices)
    linker.add_argument("--create-all", action="store_true")
    commands = groups.add_parser("cdi").add_subparsers(required=True)
    generator = commands.add_parser("generate")
    generator.set_defaults(run=generate)
    generator.add_argument("--output", default="")
    generator.add_argument("--format", choices=["yaml", "json"], default="yaml")
    generator.add_argument("--device-name-strategy", action="append")
    for flag in ("--driver-root", "--dev-root", "--mode", "--nvidia-cdi-hook-path"):
        generator.add_argument(flag)
    lister = commands.add_parser("list")
    lister.set_defaults(run=list_devices)
    lister.add_argument("--spec-dir", action="append")
    args = parser.parse_args(argv)
    return args.run(args)
