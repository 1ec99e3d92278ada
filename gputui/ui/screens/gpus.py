"""One node's GPUs and MIG devices, with all that is known of the selected one."""

from collections.abc import Iterable
from typing import ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from gputui.reports import gpus as words
from gputui.stack.usage import Usage
from gputui.ui.clipboard import Clip
from gputui.ui.grids import hanging
from gputui.ui.marks import mark, text
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets import gpu_tables
from gputui.ui.widgets.lines import Line, Page


class GpusScreen(MeteredScreen, TableScreen):
    ABOUT = (
        "The node's GPUs and MIG devices, with all that is known of the selected one below. The top line says "
        "where the figures come from and how old they are. They are read only while a GPU screen shows."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("l", "logs", "holder's logs", tooltip="The log of the pod that holds the GPU")
    ]

    def __init__(self, node: str, pod: str | None = None) -> None:
        """It opens on the first device that `pod` holds."""
        super().__init__()
        self.node: str = node
        self.table: gpu_tables.DeviceTable = gpu_tables.DeviceTable()
        self._pod = pod
        self._usage: Usage | None = None
        self._headline, self._details = Line(), Page()

    def content(self) -> ComposeResult:
        yield from (self._headline, self.table, self._details)

    def show_usage(self, usages: list[Usage]) -> None:
        self._usage = usage = next(iter(usages), None)
        devices = usage.devices if usage else ()
        origin = gpu_tables.origin(usage) if usage and devices else text("")
        self._headline.show(text(f"{self.node}  ", "bold"), origin)
        appeared, self.table.display = not self.table.display, bool(devices)
        self.table.sync({str(number): (device, usage) for number, device in enumerate(devices)} if usage else {})
        if devices and self._pod:
            self.table.move_to(next((n for n, each in enumerate(devices) if self._pod in (each.pods or ())), 0))
            self._pod = None
        if devices and appeared:
            self.set_focus(self.table)
        self.tell()

    @on(gpu_tables.DeviceTable.Highlighted)
    def tell(self) -> None:
        usage, selected = self._usage, self.table.selected_item
        if usage is None:
            self._details.show(mark("unknown", f"{self.node} is no longer in the cluster. Press esc."))
            return
        held = [("Held by", f"{each.pod} ({each.gpus})") for each in usage.holders or ()]
        lines = words.device_details(selected[0]) if selected else held
        self._details.show(
            *([gpu_tables.unread(usage.unread)] if usage.unread else []),
            *(mark("warning", each) for each in words.remarks(usage)),
            hanging(*((text(name, "bold"), line) for name, line in lines)),
        )

    def clips(self) -> Iterable[Clip]:
        usage, assessment = self._usage, self.link.assessment
        if usage and assessment:
            yield Clip("the GPU report", lambda: words.as_text([usage], assessment.fleet.evidence, in_detail=True))

    @on(gpu_tables.DeviceTable.Selected)
    def action_logs(self) -> None:
        if (selected := self.table.selected_item) and selected[0].pods:
            self.go.logs(self.node, selected[0].pods[0])
        else:
            self.notify("No pod is known to hold it. The node's screen lists all its GPU pods.")
