"""One line of the checklist."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

ItemState = Literal["done", "not-needed", "optional", "at-risk", "to-do", "by-hand", "waiting", "not-seen"]


class Answer(Struct, frozen=True):
    """`to-do` is gputui's to do, `by-hand` the user's, and `waiting` comes by itself once the rest is done."""

    state: ItemState
    found: str
    next: str = ""
    # To run as root, in this order.
    commands: tuple[str, ...] = ()


class Item(Struct, frozen=True):
    id: str
    title: str
    state: ItemState
    found: str
    why: str
    next: str
    commands: tuple[str, ...]


def by_hand(found: str, next: str, commands: Iterable[str] = ()) -> Answer:
    return Answer("by-hand", found, next, tuple(commands))
