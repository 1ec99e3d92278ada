"""What scenarios do to the node's GPUs, host driver and timers."""

import argparse
from pathlib import Path

from . import driver, kernel, systemctl


def main(argv: list[str]) -> int | str:
    parser = argparse.ArgumentParser(prog="hardware")
    commands = parser.add_subparsers(dest="command", required=True)
    install = commands.add_parser("install-driver")
    install.add_argument("version")
    install.add_argument("--display", action="store_true", help="also load nvidia_drm")
    commands.add_parser("remove-driver")
    commands.add_parser("lose-gpu").add_argument("index", type=int)
    commands.add_parser("pass-time", help="bring timers closer to firing").add_argument("seconds", type=float)
    args = parser.parse_args(argv)

    if args.command == "pass-time":
        systemctl.ask("pass-time", "", args.seconds)
        return 0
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
