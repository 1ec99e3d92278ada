"""Runs gputui's own `main` on the node, and kills or holds it at the points of tests/faults/points.py.

    interrupter kill POINT ARGUMENTS...   SIGKILL at the first point whose name starts with POINT
    interrupter hold POINT ARGUMENTS...   waits there until the test removes the hold file
    interrupter chain - ARGUMENTS...      SIGKILL at each new point, resuming in a new process after each

How each process ended is reported on a line of its own.
"""

import os
import re
import signal
import sys
import time
from functools import partial

import gputui.sources.kube_api  # noqa: F401 - slow, so imported once for all the forks
from gputui import session
from gputui.cli.main import main as gputui_main
from gputui.repair.fleet.journal import History
from tests.faults.points import watching
from tests.lab.layout import HOLD

# Nothing happens between these and the point before them.
SAME_AS_THE_LAST = re.compile(r"after disowning|before (step|record \d+ (Done|Released|Intent [1-9]))")


def run(arguments, reached):
    with watching(reached):
        gputui_main(arguments)


def run_until(arguments, is_fatal):
    """In a forked process. Returns the point at which that was killed, or None, and its exit status."""
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:

        def reached(point):
            if is_fatal(point):
                os.write(writer, point.encode())
                os.kill(os.getpid(), signal.SIGKILL)

        run(arguments, reached)
    os.close(writer)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with os.fdopen(reader) as pipe:
        point = pipe.read()
    print(f"killed {point}" if status == -signal.SIGKILL else f"exited {status}", flush=True)
    return point or None, status


def chain(arguments):
    """Ends once the kill after the run's last record has happened."""
    hit, command = set(), arguments
    while True:
        point, status = run_until(command, lambda point: point not in hit and not SAME_AS_THE_LAST.match(point))
        if point is None or re.fullmatch(r"after record \d+ Ended", point):
            return 0 if point else status or 1
        hit.add(point)
        if not re.fullmatch(r"before record \d+ Began", point):
            assert History(session.state_folder()).find("last").state == "interrupted"
            command = ["resume", "last", "--yes"]


def hold(wanted, point, held):
    if point.startswith(wanted) and not held:
        held.append(point)
        HOLD.touch()
        while HOLD.exists():
            time.sleep(0.05)


def main(mode, wanted, *arguments):
    # The lab's kubelet reports every second, not every ten.
    session.World = partial(session.World, steady_for=2)
    if mode == "hold":
        return run(arguments, partial(hold, wanted, held=[]))
    return chain(arguments) if mode == "chain" else run_until(arguments, lambda point: point.startswith(wanted))[1]


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
