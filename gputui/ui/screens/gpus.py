"""One node's GPUs and MIG devices, with all that is known of the selected one."""

from typing import ClassVar

from rich.console import Group
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from gputui.reports import gpus as words
from gputui.stack.usage import Device, Usage
from gputui.ui.marks import mark, text
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.widgets import gpu_rows
from gputui.ui.widgets.choices import hanging
from gputui.ui.widgets.table import LiveTable
from gputui.ui.widgets.title import Title


class GpusScreen(MeteredScreen):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("l", "logs", "holder's logs")]

    def __init__(self, node: str, pod: str | None = None) -> None:
        """It opens on the first device that `pod` holds."""
        super().__init__()
        self.node: str = node
        self._pod = pod
        self._usage: Usage | None = None
        self._table = LiveTable("GPUs", id="devices")
        self._details = Static()

    def content(self) -> ComposeResult:
        yield Title()
        yield self._table
        yield VerticalScroll(self._details, classes="panel document")

    def show_usage(self, usages: list[Usage]) -> None:
        self._usage = usage = next(iter(usages), None)
        devices, headings = usage.devices if usage else (), gpu_rows.device_headings(self.size.width)
        self.query_one(Title).show(
            text(f"{self.node}  ", "bold"), gpu_rows.origin(usage) if usage and devices else text("")
        )
        self._table.display = bool(devices)
        if usage and devices:
            rows = (gpu_rows.device_row(device, usage, headings) for device in devices)
            self._table.sync(headings, {str(number): row for number, row in enumerate(rows)})
            if self._pod:
                self._table.move_cursor(row=next((n for n, d in enumerate(devices) if self._pod in (d.pods or ())), 0))
            if self._pod or not (self.focused and self.focused.display):
                self._table.focus()
            self._pod = None
        self.tell()

    @property
    def _selected(self) -> Device | None:
        devices = self._usage.devices if self._usage else ()
        return devices[min(self._table.cursor_row, len(devices) - 1)] if devices else None

    @on(LiveTable.RowHighlighted)
    def tell(self) -> None:
        usage, device = self._usage, self._selected
        if usage is None:
            self._details.update(Group(mark("unknown", f"{self.node} is no longer in the cluster.")))
            return
        lines = (
            list(words.device_details(device))
            if device
            else [("Held by", f"{h.pod} ({h.gpus})") for h in usage.holders or ()]
        )
        self._details.update(
            Group(
                *([gpu_rows.unread(usage.unread)] if usage.unread else []),
                *(mark("warning", each) for each in words.remarks(usage)),
                *([hanging(*((text(name, "bold"), text(line)) for name, line in lines))] if lines else []),
            )
        )

    @on(LiveTable.RowSelected)
    def action_logs(self) -> None:
        if (device := self._selected) and device.pods:
            self.gputui.open_logs(self.node, device.pods[0])
        else:
            self.notify("No pod is known to hold it.")
