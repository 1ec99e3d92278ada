"""What a transport provides: a pipe to a program on a node."""

from collections.abc import Sequence
from typing import Protocol

from gputui.sources.host import Unreachable


class NeedsLogin(Unreachable):
    """A password, a passphrase or the trust in a host key, which only a person can give."""


class Channel(Protocol):
    def send(self, content: bytes) -> None:
        """OSError once it is closed."""

    def receive(self, timeout: float) -> bytes:
        """Some of the program's output, or none once it has ended. TimeoutError when it is silent."""

    def failure(self) -> Unreachable:
        """Why it ended."""

    def close(self) -> None: ...


class Transport(Protocol):
    def open(self, argv: Sequence[str], interactive: bool) -> Channel:
        """Starts a program on the node. Only when `interactive` may it prompt on the terminal."""

    def try_elsewhere(self, failure: Unreachable) -> bool:
        """Moves on to the node's next address, if there is one and the failure was this address's."""

    def close(self) -> None: ...
