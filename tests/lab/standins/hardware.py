"""What scenarios do to the node's GPUs and host driver."""

import argparse
from pathlib import Path

from . import driver, kernel


def main(argv: list[str]) -> int | str:
    parser = argparse.ArgumentParser(prog="hardware")
    commands = parser.add_subparsers(dest="command", required=True)
    install = commands.add_parser("install-driver")
    install.add_argument("version")
    install.add_argument("--display", action="store_true", help="also load nvidia_drm")
    commands.add_parser("remove-driver")
    commands.add_parser("lose-gpu").add_argument("index", type=int)
    args = parser.parse_args(argv)

    if args.command == "lose-gpu":
        kernel.lose_gpu(args.index)
        return 0
    if not kernel.unload_driver():
        return "the driver is in use"
    driver.remove(Path("/"))
    if args.command == "install-driver":
        driver.install(Path("/"), args.version)
        kernel.load_driver(args.version, args.display)
    return 0
