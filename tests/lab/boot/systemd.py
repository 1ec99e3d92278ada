"""Runs the node's services, and answers the stand-in `systemctl`."""

import json
import signal
import socket
import subprocess
import time
from dataclasses import dataclass
from datetime import datetime, timezone

from ..layout import LOGS, NODE
from ..standins import device_rules
from ..standins.paths import JOURNAL


@dataclass
class Unit:
    name: str
    description: str
    argv: list[str]
    ready_socket: str | None = None
    process: subprocess.Popen | None = None

    @property
    def state(self) -> str:
        if self.process is None:
            return "inactive"
        return "active" if self.process.poll() is None else "failed"

    def is_ready(self) -> bool:
        if self.ready_socket is None:
            return True
        with socket.socket(socket.AF_UNIX) as probe:
            return probe.connect_ex(self.ready_socket) == 0


def journal(message: str, source: str = "systemd[1]") -> None:
    with JOURNAL.open("a") as file:
        file.write(f"{datetime.now(timezone.utc):%Y-%m-%dT%H:%M:%S%z} {NODE} {source}: {message}\n")


class Systemd:
    def __init__(self) -> None:
        self.units: dict[str, Unit] = {}
        # Transient units: each timer with the time at which it starts its service, and the services it started.
        self.timers: dict[str, tuple[float, Unit]] = {}
        self.fired: list[Unit] = []

    def add(self, unit: Unit) -> None:
        self.units[unit.name] = unit
        if not self.start(unit):
            raise RuntimeError(f"{unit.name} did not start:\n{JOURNAL.read_text()}")

    def start(self, unit: Unit) -> bool:
        if unit.state == "active":
            return True
        log = LOGS / f"{unit.name}.log"
        with log.open("a") as output:
            unit.process = subprocess.Popen(unit.argv, stdin=subprocess.DEVNULL, stdout=output, stderr=output, cwd="/")
        deadline = time.monotonic() + 60
        while unit.state == "active" and time.monotonic() < deadline:
            if unit.is_ready():
                journal(f"Started {unit.description}.")
                return True
            time.sleep(0.05)
        for line in log.read_text().splitlines()[-3:]:
            journal(line, f"{unit.name}[{unit.process.pid}]")
        journal(f"Failed to start {unit.description}.")
        return False

    def stop(self, unit: Unit) -> None:
        if unit.process and unit.state == "active":
            journal(f"Stopping {unit.description}...")
            unit.process.terminate()
            try:
                unit.process.wait(10)
            except subprocess.TimeoutExpired:
                unit.process.send_signal(signal.SIGKILL)
                unit.process.wait()
            journal(f"{unit.name}.service: Deactivated successfully.")
            journal(f"Stopped {unit.description}.")
        unit.process = None

    def run_timers(self) -> None:
        for name, (due, unit) in list(self.timers.items()):
            if time.monotonic() >= due:
                del self.timers[name]
                self.units[unit.name] = unit
                self.fired.append(unit)
                self.start(unit)
        for unit in [unit for unit in self.fired if unit.state != "active"]:
            self.fired.remove(unit)
            del self.units[unit.name]

    def answer(self, connection: socket.socket) -> None:
        """Carries out one `[verb, unit, ...]` request, and replies with the unit's state or null."""
        with connection:
            state = self.carry_out(*json.loads(connection.recv(4096)))
            connection.sendall(json.dumps(state).encode())

    def carry_out(self, verb: str, name: str, seconds: float = 0, argv: list[str] | None = None) -> str | None:
        if verb == "daemon-reload":
            journal("Reloading.")
            device_rules.reapply()
        elif verb == "arm" and argv:
            self.timers[f"{name}.timer"] = (time.monotonic() + seconds, Unit(name, " ".join(argv), argv))
        elif verb == "pass-time":
            self.timers = {timer: (due - seconds, unit) for timer, (due, unit) in self.timers.items()}
        elif name in self.timers:
            if verb == "stop":
                del self.timers[name]
            return "active" if name in self.timers else "inactive"
        elif unit := self.units.get(name):
            if verb in ("stop", "restart"):
                self.stop(unit)
            if verb in ("start", "restart"):
                self.start(unit)
            return unit.state
        return None
