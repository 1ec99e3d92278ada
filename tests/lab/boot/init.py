"""The lab's first process. It ends when its standard input closes, and the kernel then ends the rest."""

import os
import select
import socket
import sys
import threading
import traceback

from ..standins.paths import ENTER, SYSTEMD_SOCKET
from . import cluster, host
from .systemd import Systemd


def exit_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)


def leave_pid_1_behind() -> None:
    """A helper pod enters the mounts of process 1, so that takes on a command's view of /proc, and only reaps."""
    if services := os.fork():
        reap = f"import os\nwhile os.wait()[0] != {services}: pass"
        os.execv(ENTER, [ENTER, sys.executable, "-IS", "-c", reap])


def main() -> None:
    host.prepare()
    host.link_proc_entries()
    leave_pid_1_behind()
    threading.Thread(target=exit_with_parent, daemon=True).start()
    systemd = Systemd()
    cluster.start(systemd)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(SYSTEMD_SOCKET))
        SYSTEMD_SOCKET.chmod(0o666)
        listener.listen()
        host.link_proc_entries()
        print("ready", flush=True)
        while True:
            if select.select([listener], [], [], 0.2)[0]:
                try:
                    systemd.answer(listener.accept()[0])
                except OSError:
                    traceback.print_exc()
            systemd.run_timers()
            host.link_proc_entries()


if __name__ == "__main__":
    main()
