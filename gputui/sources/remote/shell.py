"""One shell on a node, which is opened again when its connection breaks, and each time checked to be that node's."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from gputui.errors import Blocked, GputuiError
from gputui.sources.host import LOCKED, SUDO_ASKS, Access, CutOff, Unreachable
from gputui.sources.identity import Identity
from gputui.sources.remote import scripts
from gputui.sources.remote.channel import Channel, NeedsLogin, Transport
from gputui.sources.remote.scripts import Record, Request

LARGEST_ANSWER = 128 * 1024 * 1024
# For the network and the shell, beyond the time that a request's commands may take.
_SLACK = 30
_LOGIN_PATIENCE = 180
# Before the next try. A server may ban a client whose logins keep failing, and each helper pod is a new one.
_RETRY_PAUSE, _LONG_PAUSE = 2, 60
_log = logging.getLogger(__name__)


@dataclass
class Secret:
    """sudo's password. It stays in memory, for other nodes and for new connections."""

    password: str | None = None
    has_worked: bool = False
    # The user gave an empty answer, and is not asked again for each node.
    withheld: bool = False


def _only(records: list[Record], kind: str) -> Record:
    return next(record for record in records if record.kind == kind)


class Shell:
    def __init__(self, transport: Transport, confirm: Callable[[Identity], None], secret: Secret) -> None:
        """`confirm` raises unless the host is the one that was meant."""
        self._transport, self._confirm, self._secret = transport, confirm, secret
        self._turn = threading.RLock()
        self._channel: Channel | None = None
        self._closed = threading.Event()
        self._process: int | None = None
        self._locked = False
        self._failure: tuple[float, GputuiError] | None = None
        self._accepted: str | None = None
        self._refused: set[str] = set()
        self.identity = Identity("", "", "")
        self.access: Access = "denied"
        self.round_trips = 0
        threading.Thread(target=self._keep_alive, daemon=True).start()

    def _keep_alive(self) -> None:
        while not self._closed.wait(scripts.IDLE_SECONDS / 3):
            with self._turn, suppress(GputuiError):
                if self._channel:
                    self._exchange(Request(":"), 0)

    def _disconnect(self) -> None:
        channel, self._channel = self._channel, None
        if channel:
            channel.close()

    def _exchange(self, request: Request, patience: float, first: bytes = b"") -> list[Record]:
        channel, answer, deadline = self._channel, bytearray(), time.monotonic() + patience + _SLACK
        assert channel
        self.round_trips += 1
        _log.debug("Request %d to a node's shell, of %d bytes", self.round_trips, len(request.line))
        try:
            with suppress(OSError):  # What the channel said as it ended is the better error.
                channel.send(first + request.line)
            while piece := channel.receive(max(deadline - time.monotonic(), 0.01)):
                answer += piece
                if (end := answer.find(request.ending, -len(piece) - len(request.ending))) >= 0:
                    return request.records(bytes(answer[: end + len(request.ending)]))
                if len(answer) > LARGEST_ANSWER:
                    raise GputuiError(f"the host's answer is larger than {LARGEST_ANSWER >> 20} MiB")
            failure = channel.failure()
        except TimeoutError:
            failure = Unreachable(f"the host did not answer within {patience + _SLACK:g} s")
        except BaseException:
            self._disconnect()
            raise
        self._disconnect()
        raise CutOff(f"the connection broke: {failure}") if request.beginning in answer else failure

    def _greet(self, script: str, patience: float, first: bytes = b"") -> list[Record]:
        records = self._exchange(Request(f"{scripts.GREETING}\n{script}"), patience, first)
        found = Identity.from_files({record.name: record.text for record in records if record.kind == "identity"})
        if found != self.identity or not any(found):
            self._confirm(found)
        user, self.identity = _only(records, "user"), found
        if user.name == "0":
            self.access = "through sudo" if user.content else "granted"
        else:
            self.access = "needs password" if SUDO_ASKS.search(_only(records, "sudo").text) else "denied"
        return records

    def _reach(self, script: str, patience: float, interactive: bool) -> list[Record]:
        while True:
            if self._closed.is_set():
                raise GputuiError("the connection has been closed")
            self._channel = self._transport.open(scripts.START, interactive)
            try:
                return self._greet(script, patience + _LOGIN_PATIENCE * interactive)
            except Unreachable as failure:
                if not self._transport.try_elsewhere(failure):
                    raise

    def _password(self) -> str | None:
        """One that sudo accepts here. A refused one is not tried again, as that could lock the account."""
        password = self._accepted or self._secret.password
        if self.access != "needs password" or password is None or password in self._refused:
            return None
        accepted = _only(self._exchange(Request(scripts.check_password(password)), 0), "accepted").name == "0"
        self._accepted = password if accepted else None
        self._refused |= set() if accepted else {password}
        if not accepted and password == self._secret.password and not self._secret.has_worked:
            self._secret.password = None  # Mistyped, so no other node gets it.
        self._secret.has_worked |= accepted
        return self._accepted

    def _connect(self, script: str = ":", patience: float = 0, interactive: bool = False) -> list[Record]:
        """The script goes with the greeting, before the host is confirmed, so it must only look."""
        if self._failure and time.monotonic() < self._failure[0] and not interactive:
            raise self._failure[1]
        try:
            records = self._reach(script, patience, interactive)
            records = self._become_root(script, patience) or records
            lost, self._process = self._process, int(_only(records, "shell").name)
            if self._locked:
                self._take_lock(lost)
        except BaseException as error:
            self._disconnect()
            if isinstance(error, GputuiError):
                hopeful = self._process is not None and not isinstance(error, NeedsLogin)
                self._failure = (time.monotonic() + (_RETRY_PAUSE if hopeful else _LONG_PAUSE), error)
            raise
        self._failure = None
        return records

    def _become_root(self, script: str, patience: float) -> list[Record] | None:
        if (password := self._password()) is None:
            return None
        self._exchange(Request(":", then=scripts.SERVE_AS_ROOT), 0)
        return self._greet(script, patience, f"{password}\n".encode())

    def ask(self, script: str, patience: float, only_looks: bool = False) -> list[Record]:
        with self._turn:
            if self._channel:
                try:
                    return self._exchange(Request(script), patience)
                except Unreachable as failure:
                    # Otherwise the connection had died unnoticed, or what was begun can be begun again.
                    if isinstance(failure, CutOff) and not only_looks:
                        raise
            if only_looks:
                return self._connect(script, patience)
            try:
                self._connect()
            except CutOff as failure:
                raise Unreachable(str(failure)) from None  # The script itself has not begun.
            return self._exchange(Request(script), patience)

    def connect(self, interactive: bool = False) -> None:
        """Also becomes root, if a password for that has been given since."""
        with self._turn:
            if self._channel is None:
                self._connect(interactive=interactive)
            elif records := self._become_root(":", 0):
                self._process = int(_only(records, "shell").name)

    def _take_lock(self, lost_shell: int | None = None) -> None:
        records = self._exchange(Request(scripts.lock(lost_shell)), 0)
        if _only(records, "locked").name != "0":
            complaint = _only(records, "complaint").text.strip()
            raise GputuiError(f"cannot lock the host: {complaint}") if complaint else Blocked(LOCKED)

    def lock(self) -> None:
        with self._turn:
            if self._locked:
                raise Blocked(LOCKED)
            self.ask(":", 0, only_looks=True)
            self._take_lock()
            self._locked = True

    def unlock(self) -> None:
        with self._turn, suppress(Unreachable):
            self._locked = False
            if self._channel:
                self._exchange(Request(scripts.UNLOCK), 0)

    def close(self) -> None:
        self._closed.set()
        self._disconnect()
        self._transport.close()
