"""The preview of a change, and its approval."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace as replace_field
from functools import partial
from typing import ClassVar

from msgspec.structs import replace
from rich.console import RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button

from gputui.errors import GputuiError
from gputui.evidence.text import plain
from gputui.repair.fleet.plan import AnyPreview, FleetPreview, FleetRequest
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.reports.preview import as_text, lines
from gputui.ui.clipboard import Clip, in_context
from gputui.ui.grids import hanging
from gputui.ui.marks import MARKS, heading, mark, text
from gputui.ui.screens.document import DocumentScreen
from gputui.ui.widgets.field import Field
from gputui.ui.widgets.lines import Line

Subject = Request | FleetRequest | Callable[[], AnyPreview]
_AFTER_FAILURE = "\nPress ctrl+r to try again, or esc to go back."
_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim cyan"}


def _render(preview: AnyPreview) -> Iterator[RenderableType]:
    for index, (kind, content) in enumerate(lines(preview)):
        if kind == "heading":
            yield heading(content, first=index == 0)
        elif kind == "step":
            yield text(content, "bold")
        elif kind == "diff":
            diff = (text(line, _DIFF_STYLES.get(line[:1], "dim")) for line in content.split("\n"))
            yield hanging(("  ", Text("\n").join(diff)))
        elif kind == "command":
            yield hanging((text("   $", "dim"), text(content, "dim")))
        else:
            yield hanging((mark(kind) if kind in MARKS else "  -" if kind == "item" else "-", text(content)))


class PlanScreen(DocumentScreen):
    ABOUT = (
        "Exactly what would be done, from a dry run; nothing has changed yet. To go ahead, tab to Apply and press "
        "enter. Where something would be lost, first type what the bottom line asks for. Guards cannot be overridden."
    )
    WITHOUT = ("history",)
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "cancel"),
        Binding("tab", "next", "to Apply"),
        Binding("a", "switch('all_nodes')", "all nodes", tooltip="Make the change for every node, or only this one"),
        Binding("e", "switch('all_pods')", "all pods", tooltip="Evict all pods, or only those with GPUs"),
        Binding("s", "switch('smoke_test')", "smoke test", tooltip="Also prove it with a pod that uses a GPU, or not"),
        Binding(
            "plus,equals_sign",
            "batch(1)",
            "batch size",
            key_display="+ -",
            tooltip="Repair more nodes at a time, or fewer",
        ),
        Binding("minus", "batch(-1)", show=False),
        Binding("p", "sudo", "password", tooltip="Let sudo ask for your password"),
        Binding("ctrl+r", "reload", "preview again", show=False, tooltip="Ask the guards and run the dry run again"),
    ]

    def __init__(self, subject: Subject, changed: AnyPreview | None = None) -> None:
        """`subject` is a repair, or makes the preview of a rollback. `changed` replaces one that went stale."""
        super().__init__()
        self._subject = subject
        self._changed = changed
        self._asked = 0
        self.preview: AnyPreview | None = None
        self._cancel = Button("Cancel", id="cancel", compact=True)
        self._name_field = Field("approval")
        self._apply = Button("Apply", id="apply", compact=True, variant="error", disabled=True)
        self._hint = Line(id="hint")

    def below(self) -> ComposeResult:
        yield Horizontal(self._cancel, self._hint, self._name_field, self._apply, id="actions")

    def on_mount(self) -> None:
        if self._changed:
            self._shown(self._changed, "Things changed, so nothing was done. New preview: ")
        else:
            self._load()

    def on_screen_suspend(self) -> None:
        """A second Enter, meant for the palette, must not land on Apply."""
        self.set_focus(self._cancel)

    def _load(self) -> None:
        # Only the latest answer counts: an earlier one must not replace a preview that is being read.
        asked = self._asked = self._asked + 1
        session, subject = self.live, self._subject
        self._settle(None, mark("waiting", "Asking the guards, and trying the change in a dry run…"))

        def shown(preview: AnyPreview) -> None:
            if asked == self._asked:
                self._shown(preview)

        def failed(error: GputuiError) -> None:
            if asked == self._asked:
                self._failed(error)

        self.in_background(subject if callable(subject) else lambda: session.preview(subject), shown, failed)

    def _settle(self, preview: AnyPreview | None, title: Text, *body: RenderableType) -> None:
        self.preview = preview
        self.headline.show(title)
        self.body.show(*body)
        open_to_approval = preview is not None and not preview.blockers
        self._name_field.value, self._name_field.display = "", bool(open_to_approval and preview and preview.flags)
        self._apply.display, self._apply.disabled = open_to_approval, not open_to_approval or self._name_field.display
        if preview and self._name_field.display:
            self._name_field.placeholder = plain(preview.passphrase[1])
            self._hint.show(right=text(f"To approve, type {preview.passphrase[0]}:", "yellow"))
        elif preview and preview.blockers and self.live.read_only:
            self._hint.show(right=text("Read-only: press y to copy the preview.", "dim"))
        elif preview and preview.blockers:
            self._hint.show(right=text("Mend that and press ctrl+r, or go back and choose another remedy.", "dim"))
        else:
            self._hint.show(right=text("Nothing has been changed.", "dim"))
        self.set_focus(self._cancel)
        self.refresh_bindings()

    def _shown(self, preview: AnyPreview, prefix: str = "") -> None:
        title = mark("blocked", f"{preview.title} is blocked") if preview.blockers else text(preview.title, "bold")
        self._settle(preview, Text.assemble(text(prefix, "yellow"), title), *_render(preview))

    def _failed(self, error: GputuiError) -> None:
        self._settle(None, mark("failed", "There is no plan"), text(str(error)), text(_AFTER_FAILURE, "dim"))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        subject = self._subject
        if action == "next":
            return self._apply.display
        if action == "switch":
            each = subject.each if isinstance(subject, FleetRequest) else subject
            return isinstance(each, Request) and parameters[0] in REMEDIES[each.remedy].options
        if action == "batch":
            return isinstance(subject, FleetRequest) and isinstance(self.preview, FleetPreview) and self._apply.display
        return action != "sudo" or bool(self.preview and self.preview.needs_password)

    def action_switch(self, option: str) -> None:
        subject = self._subject
        each = subject.each if isinstance(subject, FleetRequest) else subject
        assert isinstance(each, Request)
        each = replace(each, **{option: not getattr(each, option)})
        self._subject = replace(subject, each=each) if isinstance(subject, FleetRequest) else each
        self._load()

    def action_batch(self, more: int) -> None:
        assert isinstance(self._subject, FleetRequest) and isinstance(self.preview, FleetPreview)
        size = max(min(self._subject.max_unavailable + more, len(self.preview.parts) - 1), 1)
        self._subject = replace(self._subject, max_unavailable=size)
        self._shown(replace_field(self.preview, request=self._subject))

    def subjects(self) -> list[str]:
        preview = self.preview
        return (
            [*preview.nodes, *preview.left_out]
            if isinstance(preview, FleetPreview)
            else preview.nodes
            if preview
            else []
        )

    def hosts_reached(self) -> None:
        self._load()

    def action_reload(self) -> None:
        self._load()

    def clips(self) -> Iterable[Clip]:
        if (preview := self.preview) is None:
            return
        yield Clip("the preview", lambda: as_text(preview), "All that this screen shows")
        shown = list(lines(preview))
        for number, diff in enumerate((line.text for line in shown if line.kind == "diff"), 1):
            yield Clip(f"diff {number}", partial(str, diff), diff.partition("\n")[0])
        # One at a time: pasted together, they would run without the waits and guards between them.
        for number, command in enumerate((line.text for line in shown if line.kind == "command"), 1):
            yield Clip(f"command {number}", partial(in_context, command, self.link), command)

    def action_next(self) -> None:
        self.focus_next()

    def action_sudo(self) -> None:
        assert self.preview
        with self.gputui.prompting():
            self.live.reach.log_in(self.preview.needs_password)
        self._load()

    @on(Field.Changed)
    def check_name(self) -> None:
        if self.preview and self._name_field.display:
            self._apply.disabled = self._name_field.value != self.preview.passphrase[1]

    @on(Field.Submitted)
    def go_to_apply(self) -> None:
        self._apply.focus()

    @on(Button.Pressed, "#cancel")
    def cancel(self) -> None:
        self.action_back()

    @on(Button.Pressed, "#apply")
    def apply(self) -> None:
        preview, self.preview = self.preview, None
        if preview:
            typed = self._name_field.value == preview.passphrase[1]
            self.go.run(self._subject, preview, preview.flags if typed else set())
