"""How GPUs and their holders are drawn."""

from typing import ClassVar

from rich.text import Text

from gputui.evidence.figures import Unread
from gputui.reports import gpus as words
from gputui.stack.usage import Device, Holder, Usage
from gputui.ui.grids import WIDE, Grid, Row
from gputui.ui.marks import mark, text
from gputui.ui.widgets.table import LiveTable, Orders

_STATES = {
    "busy": ("●", "green"),
    "quiet": ("○", "cyan"),
    "idle": ("▲", "bold reverse yellow"),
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


def _device_headings(width: int) -> tuple[str, ...]:
    if width < WIDE:
        return ("GPU", "UTIL", "HISTORY", "MEMORY", "TEMP", "POWER", "STATE", "HELD BY")
    figures = ("UTIL", "HISTORY", "MEMORY", "TEMP", "POWER", "THROTTLE", "ECC", "ROWS", "XIDS")
    return ("GPU", "MODEL", *figures, "STATE", "HELD BY")


def _device_row(device: Device, usage: Usage, headings: tuple[str, ...]) -> Row:
    cells = words.device_cells(device, 12 if "MODEL" in headings else 7)
    return _row(cells, words.device_state(device)[0], usage, headings)


def device_grid(usage: Usage, width: int) -> Grid:
    headings = _device_headings(width)
    rows = (_device_row(device, usage, headings) for device in usage.devices)
    return Grid((tuple(text(each, "bold dim") for each in headings), *rows), gap=2)


class DeviceTable(LiveTable[tuple[Device, Usage]]):
    ORDERS: ClassVar[Orders] = {
        "UTIL": lambda item: item[0].utilization_pct or 0,
        "MEMORY": lambda item: item[0].memory_used_mib or 0,
        "TEMP": lambda item: item[0].temperature_c or 0,
    }

    def __init__(self) -> None:
        super().__init__("GPUs", id="devices")

    def headings(self, width: int) -> tuple[str, ...]:
        return _device_headings(width)

    def cells(self, item: tuple[Device, Usage], headings: tuple[str, ...]) -> Row:
        return _device_row(*item, headings)


class HolderTable(LiveTable[tuple[Holder, Usage]]):
    ORDERS: ClassVar[Orders] = {
        "POD": lambda item: item[0].pod,
        "NODE": lambda item: item[1].node,
        "GPUS": lambda item: item[0].gpus,
    }

    def __init__(self) -> None:
        super().__init__("Who holds the GPUs", id="holders")

    def headings(self, width: int) -> tuple[str, ...]:
        if width < WIDE:
            return ("POD", "NODE", "GPUS", "UTIL", "STATE", "SOURCE")
        return ("POD", "NODE", "STATUS", "GPUS", "WHICH", "UTIL", "HISTORY", "MEMORY", "STATE", "SOURCE")

    def cells(self, item: tuple[Holder, Usage], headings: tuple[str, ...]) -> Row:
        return _row(words.holder_cells(*item, 12), words.holder_state(*item)[0], item[1], headings)

    def words(self, item: tuple[Holder, Usage]) -> str:
        holder, usage = item
        return f"{holder.pod} {usage.node} {'idle' if holder.idle_gpus else holder.activity}"
