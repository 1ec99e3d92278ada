"""The lab's first process. It ends when its standard input closes, and the kernel then ends the rest."""

import os
import select
import socket
import sys
import threading
import traceback

from ..standins.paths import SYSTEMD_SOCKET
from . import cluster, host
from .systemd import Systemd


def exit_with_parent() -> None:
    while os.read(sys.stdin.fileno(), 1024):
        pass
    os._exit(0)


def main() -> None:
    threading.Thread(target=exit_with_parent, daemon=True).start()
    host.prepare()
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
            systemd.reap()
            systemd.run_timers()
            host.link_proc_entries()


if __name__ == "__main__":
    main()
