"""How GPUs and their holders are drawn."""

from rich.text import Text

from gputui.evidence.figures import Unread
from gputui.reports import gpus as words
from gputui.stack.usage import Device, Holder, Usage
from gputui.ui.marks import mark, text
from gputui.ui.widgets.table import Row

WIDE = 120
_STATES = {
    "busy": ("●", "green"),
    "quiet": ("○", "cyan"),
    "idle": ("▲", "bold black on yellow"),
    "throttled": ("▲", "yellow"),
    "faulty": ("✖", "bold red"),
    "unknown": ("?", "yellow"),
    **dict.fromkeys(("free", "unused", "divided"), ("-", "dim")),
}


def unread(why: Unread) -> Text:
    return mark("waiting" if why.waiting else "unknown", f"No figures: {why.why}. {why.how}")


def origin(usage: Usage) -> Text:
    return mark("broken", words.origin(usage)) if usage.stale else text(words.origin(usage))


def _row(cells: words.Cells, state: str, usage: Usage, headings: tuple[str, ...]) -> Row:
    symbol, style = _STATES[state]
    styles = (
        dict.fromkeys(("UTIL", "HISTORY", "MEMORY", "TEMP", "POWER"), "dim strike")
        if usage.stale
        else {"HISTORY": "cyan"}
    )
    return tuple(
        text(f"{symbol} {cells[name]}", style) if name == "STATE" else text(cells[name], styles.get(name, ""))
        for name in headings
    )


def _shortened(cell: Text, width: int) -> Text:
    """The end of a name is what tells pods or nodes of one kind apart."""
    return cell if len(cell) <= width else text(f"{cell.plain[: width - 7]}…{cell.plain[-6:]}")


def device_headings(width: int) -> tuple[str, ...]:
    if width < WIDE:
        return ("GPU", "UTIL", "HISTORY", "MEMORY", "TEMP", "POWER", "STATE", "HELD BY")
    figures = ("UTIL", "HISTORY", "MEMORY", "TEMP", "POWER", "THROTTLE", "ECC", "ROWS", "XIDS")
    return ("GPU", "MODEL", *figures, "STATE", "HELD BY")


def device_row(device: Device, usage: Usage, headings: tuple[str, ...]) -> Row:
    wide = "MODEL" in headings
    *row, holder = _row(words.device_cells(device, 12 if wide else 7), words.device_state(device)[0], usage, headings)
    return *row, _shortened(holder, 28 if wide else 17)


def holder_headings(width: int) -> tuple[str, ...]:
    if width < WIDE:
        return ("POD", "NODE", "GPUS", "UTIL", "STATE", "SOURCE")
    return ("POD", "NODE", "STATUS", "GPUS", "WHICH", "UTIL", "HISTORY", "MEMORY", "STATE", "SOURCE")


def holder_row(holder: Holder, usage: Usage, headings: tuple[str, ...]) -> Row:
    wide = "WHICH" in headings
    pod, node, *row = _row(words.holder_cells(holder, usage, 12), words.holder_state(holder, usage)[0], usage, headings)
    return _shortened(pod, 36 if wide else 20), _shortened(node, 20 if wide else 11), *row
