"""systemctl and systemd-run: clients of the lab's first process."""

import argparse
import json
import os
import socket

from .paths import SYSTEMD_SOCKET

NEEDS_ROOT = "Interactive authentication required."


def ask(verb: str, unit: str = "", *details: object) -> str | None:
    """The unit's state after the request, or None if there is no such unit."""
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(str(SYSTEMD_SOCKET))
        connection.sendall(json.dumps([verb, unit, *details]).encode())
        return json.loads(connection.recv(4096))


def show(unit: str, wanted: list[str]) -> str:
    state = ask("show", unit)
    properties = {
        "Id": unit if "." in unit else f"{unit}.service",
        "LoadState": "loaded" if state else "not-found",
        "ActiveState": state or "inactive",
    }
    return "\n".join(f"{key}={value}" for key, value in properties.items() if key in wanted or not wanted)


def main(argv: list[str]) -> int | str:
    parser = argparse.ArgumentParser(prog="systemctl")
    parser.add_argument(
        "verb", choices=["show", "is-active", "start", "stop", "restart", "reset-failed", "daemon-reload"]
    )
    parser.add_argument("units", nargs="*")
    parser.add_argument("-p", "--property", action="append", default=[])
    parser.add_argument("-q", "--quiet", action="store_true")
    parser.add_argument("--no-pager", action="store_true")
    args = parser.parse_intermixed_args([arg for arg in argv if arg != "--"])
    units = [unit.removesuffix(".service") for unit in args.units]

    if args.verb not in ("show", "is-active") and os.geteuid():
        return NEEDS_ROOT
    if args.verb == "daemon-reload":
        ask(args.verb)
    elif args.verb == "show":
        wanted = [name for names in args.property for name in names.split(",")]
        print("\n\n".join(show(unit, wanted) for unit in units))
    elif args.verb == "is-active":
        states = [ask("show", unit) or "inactive" for unit in units]
        if not args.quiet:
            print("\n".join(states))
        return 0 if "active" in states else 3
    else:
        for unit in units:
            state = ask(args.verb, unit)
            if state is None:
                return f"Failed to {args.verb} {unit}.service: Unit {unit}.service not found."
            if state == "failed" and args.verb != "reset-failed":
                return f"Job for {unit}.service failed because the control process exited with error code."
    return 0


def systemd_run(argv: list[str]) -> int | str:
    """Makes transient timers only."""
    parser = argparse.ArgumentParser(prog="systemd-run")
    parser.add_argument("--version", action="version", version="systemd 249")
    parser.add_argument("--unit", required=True)
    parser.add_argument("--on-active", required=True, type=lambda text: float(text.removesuffix("s")))
    parser.add_argument("--timer-property", action="append")
    parser.add_argument("--collect", action="store_true")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    args = parser.parse_args(argv)
    if os.geteuid():
        return NEEDS_ROOT
    if ask("show", f"{args.unit}.timer") or ask("show", args.unit):
        return f"Failed to start transient timer unit: Unit {args.unit}.timer already exists."
    ask("arm", args.unit, args.on_active, args.command)
    return 0
