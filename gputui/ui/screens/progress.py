"""A run as it happens, and how it ended."""

import threading
from collections.abc import Callable, Iterable
from typing import ClassVar

from rich.console import RenderableType
from rich.text import Text
from textual.binding import Binding, BindingType

from gputui.errors import GputuiError
from gputui.repair.assessment import Assessment
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import PlanChanged, Result
from gputui.repair.fleet.plan import AnyPreview
from gputui.reports.preview import result_as_text
from gputui.ui.clipboard import Clip
from gputui.ui.grids import hanging
from gputui.ui.marks import heading, mark, text
from gputui.ui.screens.document import DocumentScreen


class ProgressScreen(DocumentScreen):
    ABOUT = (
        "Each step of the run, and how it ended. Fixed means that the remedy's proof was seen to hold. The run is "
        "in the journal, so it can also be rolled back later, from the history."
    )
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter", "back", "back", key_display="esc"),
        Binding("c", "resume", "resume", tooltip="Preview what is left of this run"),
        Binding("u", "roll_back", "roll back", tooltip="Preview the rollback of this run"),
        Binding("ctrl+c", "stop", "stop at a safe point", priority=True),
    ]

    def __init__(self, preview: AnyPreview, approved: set[str], on_change: Callable[[AnyPreview], None]) -> None:
        super().__init__()
        self.node = next(iter(preview.nodes), None)
        self.stop = Stop()
        self.result: Result | None = None
        # Not a daemon: an approved run outlives the terminal.
        self.thread = threading.Thread(target=self._run)
        self.running = True
        self._preview, self._approved, self._on_change = preview, approved, on_change
        self._events: list[Progress] = []
        self._ending: list[RenderableType] = []
        self._offer = ""

    def on_mount(self) -> None:
        self._draw()
        self.thread.start()

    def _run(self) -> None:
        app, session = self.gputui, self.live
        try:
            result = session.execute(self._preview, self._approved, lambda p: self._later(self._note, p), self.stop)
        except GputuiError as error:
            self._later(self._end, None, error)
        except Exception as bug:
            app.crash(bug)
        else:
            self._later(self._end, result, None)

    def _later(self, callback: Callable[..., None], *arguments: object) -> None:
        if not self.stop.unattended and self.is_running:
            self.from_thread(callback, *arguments)

    def _note(self, progress: Progress) -> None:
        if self._events and self._events[-1].kind == "wait":
            self._events.pop()
        begun = [index for index, event in enumerate(self._events) if event.kind == "start"]
        if begun and progress.kind in ("done", "failed"):
            self._events[begun[-1]] = Progress(progress.kind, self._events[begun[-1]].text)
        if progress.kind != "done":
            self._events.append(Progress("note", progress.text) if progress.kind == "failed" else progress)
        self._draw()

    def _end(self, result: Result | None, error: GputuiError | None) -> None:
        self.running, self.result = False, result
        self.gputui.repair = None
        self.link.run_ended()
        if isinstance(error, PlanChanged):
            self._on_change(error.preview)
            return
        if error:
            self._note(Progress("failed", str(error)))
            self._ending = [Text(), text("Press h to see whether a step was begun, or esc and f for a new preview.")]
        if result:
            details = [("-", text(detail)) for detail in (*result.details, f"The journal has it as run {result.run}.")]
            self._ending = [Text(), mark(result.outcome, result.outcome.upper()), hanging(*details)]
        self.refresh_bindings()
        self._draw()

    def show(self, assessment: Assessment) -> None:
        view = assessment.fleet.nodes.get(self.node or "")
        known = view and view.capacity
        self._offer = (
            f"  {sum(view.allocatable.values())}/{sum(view.capacity.values())} GPUs allocatable"
            if view and known
            else ""
        )
        self._draw()

    def subjects(self) -> list[str]:
        return []

    @property
    def _state(self) -> str:
        return "running" if self.running else self.result.outcome if self.result else "failed"

    def _draw(self) -> None:
        self.headline.show(mark(self._state, self._preview.title), text(self._offer, "dim"))
        rows: list[RenderableType] = []
        for event in self._events:
            if event.kind == "heading":
                rows.append(heading(event.text))
            elif event.kind in ("wait", "note"):
                rows.append(hanging(("   ", text(event.text, "dim"))))
            else:
                rows.append(hanging((mark(event.kind), text(event.text))))
        if self.running and self.stop.requested:
            rows.append(mark("warning", "Stopping at the next safe point…"))
        self.body.show(*rows, *self._ending)
        self.body.scroll_end(animate=False)

    def _happened(self) -> list[str]:
        return [f"{event.text}{': failed' * (event.kind == 'failed')}" for event in self._events]

    def clips(self) -> Iterable[Clip]:
        ending = [result_as_text(self.result)] if self.result else []
        yield Clip(
            "the run's report",
            lambda: "\n".join([f"{self._preview.title}, in context {self.link.context}", *self._happened(), *ending]),
        )

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "resume":
            return self._state == "stopped"
        if action == "roll_back":
            return self.result is not None and not self._preview.undoing and self.result.outcome != "not fixed"
        return self.running if action == "stop" else action != "back" or not self.running

    def action_stop(self) -> None:
        self.stop.request("you asked for it")
        self._draw()

    def action_resume(self) -> None:
        self.action_roll_back(resume=True)

    def action_roll_back(self, resume: bool = False) -> None:
        if self.result:
            run = self.result.run
            self.app.pop_screen()
            self.go.rollback(run, resume)
