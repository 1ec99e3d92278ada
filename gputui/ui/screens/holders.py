"""Who holds the fleet's GPUs, idle ones first."""

from collections.abc import Callable, Iterable

from textual import on
from textual.app import ComposeResult

from gputui.evidence.text import some
from gputui.repair.assessment import Assessment
from gputui.reports import gpus as words
from gputui.stack.usage import Usage
from gputui.ui.clipboard import Clip
from gputui.ui.grids import gap_list
from gputui.ui.marks import mark, text
from gputui.ui.screens.metered import MeteredScreen
from gputui.ui.screens.searchable import TableScreen
from gputui.ui.widgets.gpu_tables import HolderTable
from gputui.ui.widgets.lines import Line, Page


class HoldersScreen(MeteredScreen, TableScreen):
    ABOUT = (
        "The pods that hold GPUs, those with idle ones first. A quiet GPU is at 0%, but not yet for long enough to "
        "call it idle. SOURCE says where the figures come from and how old they are."
    )
    PLACEHOLDER = "pod, node or state; !word leaves out"

    def __init__(self) -> None:
        super().__init__()
        self.table: HolderTable = HolderTable()
        self._headline, self._not_seen = Line(), Page("Not seen", id="not-seen")
        self._usages: list[Usage] = []

    def content(self) -> ComposeResult:
        self._not_seen.display = False
        self._headline.show(mark("waiting", "Reading the GPUs…"))
        yield from (self._headline, self.table, self._not_seen)

    def prepare(self, usages: list[Usage], assessment: Assessment) -> Callable[[], None]:
        holders = {holder.pod: (holder, usage) for holder, usage in words.ranked(usages)}
        troubled = [usage.node for usage in usages if words.troubles(usage)]
        trouble = mark("broken", f"faulty or throttled: {some(troubled, 3)}") if troubled else text("")
        summary, gaps = words.summary(usages), words.gaps(usages, assessment.fleet.evidence)

        def show() -> None:
            self._usages = usages
            self.table.sync(holders)
            self._headline.show(text(f"{summary}  ", "bold"), trouble)
            self._not_seen.display = bool(gaps)
            self._not_seen.show(gap_list(gaps))

        return show

    def subjects(self) -> list[str]:
        return [selected[1].node] if (selected := self.table.selected_item) else []

    def clips(self) -> Iterable[Clip]:
        usages, assessment = self._usages, self.link.assessment
        if usages and assessment:
            yield Clip("the GPU report", lambda: words.as_text(usages, assessment.fleet.evidence, in_detail=False))

    @on(HolderTable.Selected)
    def open(self) -> None:
        if selected := self.table.selected_item:
            self.go.gpus(selected[1].node, selected[0].pod)
