"""The lab by hand: `up` in one terminal, `run` in another."""

import argparse
import contextlib
import os
import signal
import sys
from pathlib import Path

from .lab import Lab, enter_argv
from .requirements import why_lab_cannot_run
from .scenarios import SCENARIOS

TERMINAL_VARIABLES = ["TERM", "COLORTERM", "NO_COLOR"]


def running_labs() -> list[int]:
    pids = []
    for cmdline in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if cmdline.read_bytes().endswith(b"\0-m\0tests.lab.boot.init\0"):
                # The lab goes by its first process, which is this one's parent.
                pids.append(int(cmdline.with_name("stat").read_text().rpartition(")")[2].split()[1]))
    return pids


def up(args: argparse.Namespace) -> None:
    pairs = (option.partition("=") for option in args.options)
    options = {name: {"true": True, "false": False}.get(value, value) for name, _, value in pairs}
    with contextlib.suppress(KeyboardInterrupt), Lab() as lab:
        SCENARIOS[args.scenario](lab, **options)
        print(f"{args.scenario} is up; Ctrl-C ends it. In another terminal:")
        print(f"  python -m tests.lab run --lab {lab.pid} -- gputui", flush=True)
        signal.pause()


def run(args: argparse.Namespace) -> None:
    labs = running_labs()
    chosen = [pid for pid in labs if args.lab in (None, pid)]
    if not labs:
        sys.exit("No lab is running. Start one with: python -m tests.lab up SCENARIO")
    if len(chosen) != 1:
        sys.exit(f"Choose a running lab with --lab: {', '.join(map(str, labs))}")
    terminal = {name: os.environ[name] for name in TERMINAL_VARIABLES if name in os.environ}
    argv = enter_argv(chosen[0], args.command, terminal)
    os.execvp(argv[0], argv)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tests.lab", description=__doc__)
    commands = parser.add_subparsers(required=True)
    starter = commands.add_parser("up", help="start a lab and keep it until Ctrl-C")
    starter.set_defaults(action=up)
    starter.add_argument("scenario", choices=SCENARIOS)
    starter.add_argument("options", nargs="*", metavar="NAME=VALUE", default=[], help="the scenario's arguments")
    runner = commands.add_parser("run", help="run a command on a lab's node")
    runner.set_defaults(action=run)
    runner.add_argument("--lab", type=int, help="which one, if several are running")
    runner.add_argument("command", nargs="+")
    args = parser.parse_args()
    if reason := why_lab_cannot_run():
        sys.exit(reason)
    args.action(args)


if __name__ == "__main__":
    main()
