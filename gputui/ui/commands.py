"""What can be done right now. The key bar, the help and the palette all read it from the screen's bindings."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from heapq import nsmallest
from typing import TYPE_CHECKING, Any, NamedTuple

from textual.binding import ActiveBinding
from textual.screen import Screen

from gputui.ui.terminal.themes import THEMES

if TYPE_CHECKING:
    from gputui.ui.app import GputuiApp

_MOST_NODES = 10
# These are the same on every screen, so they come after its own and are the first to give way.
_COMMON = ("search", "sort", "invert", "history", "copy", "print", "contexts", "refresh", "quit", "palette", "help")


class Command(NamedTuple):
    name: str
    meaning: str
    run: Callable[[], object]
    key: str = ""


Finder = Callable[[str], list[Command]]


def key_name(active: ActiveBinding) -> str:
    return active.binding.key_display or active.binding.key.replace("escape", "esc")


def bindings(screen: Screen[Any]) -> list[ActiveBinding]:
    """One for each action, however many keys it has."""
    found: dict[tuple[int, str], ActiveBinding] = {}
    for active in screen.active_bindings.values():
        action = (id(active.node), active.binding.action)
        if action not in found or (active.binding.show and not found[action].binding.show):
            found.pop(action, None)
            found[action] = active
    return sorted(found.values(), key=lambda each: each.binding.action in _COMMON)


def keys(screen: Screen[Any]) -> list[Command]:
    run = screen.app.run_action
    return [
        Command(each.binding.description, each.tooltip, partial(run, each.binding.action, each.node), key_name(each))
        for each in bindings(screen)
        if each.tooltip
    ]


def copies(app: GputuiApp) -> list[Command]:
    clips = app.top.clips() if app.top else ()
    return [Command(f"copy {clip.name}", clip.detail, partial(app.copies.copy, clip)) for clip in clips]


def contexts(app: GputuiApp) -> list[Command]:
    others = (name for name in app.contexts if name != app.link.context)
    return [Command(f"ctx {name}", "Switch to this context", partial(app.switch_context, name)) for name in others]


def everything(app: GputuiApp) -> list[Command]:
    assert app.top
    themes = [name for name in THEMES if name != app.theme and not app.no_color]
    return [
        *keys(app.top),
        *app.top.commands(),
        *copies(app),
        *contexts(app),
        *(Command(f"theme {name}", "Change the colours", partial(setattr, app, "theme", name)) for name in themes),
    ]


def nodes(app: GputuiApp) -> Finder:
    """There are too many to list, so they come up only by name."""
    verdicts = app.link.assessment.verdicts if app.link.assessment else {}

    def find(typed: str) -> list[Command]:
        wanted = "" if typed == "node" else typed.removeprefix("node ").strip()
        names = nsmallest(_MOST_NODES, (name for name in verdicts if name and wanted in name.lower()), key=len)
        return [
            Command(f"node {name}", f"Open it: {verdicts[name].state}", partial(app.go.node, name)) for name in names
        ]

    return find
