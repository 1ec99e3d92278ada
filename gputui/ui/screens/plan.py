"""The preview of a change, and its approval."""

from collections.abc import Callable, Iterator
from dataclasses import replace as replace_field
from typing import ClassVar

from msgspec.structs import replace
from rich.console import Group, RenderableType
from rich.text import Text
from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Horizontal
from textual.widgets import Button, Input, Static

from gputui.errors import GputuiError
from gputui.evidence.text import plain
from gputui.repair.fleet.plan import AnyPreview, FleetPreview, FleetRequest
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.reports.preview import lines
from gputui.ui.marks import MARKS, mark, text
from gputui.ui.screens.document import DocumentScreen, heading
from gputui.ui.widgets.choices import hanging

Subject = Request | FleetRequest | Callable[[], AnyPreview]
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
            yield hanging((Text("   $", "dim"), text(content, "dim")))
        else:
            yield hanging((mark(kind) if kind in MARKS else "  -" if kind == "item" else "-", text(content)))


class PlanScreen(DocumentScreen):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "back", "cancel"),
        Binding("tab", "next", "to Apply"),
        Binding("a", "switch('all_nodes')", "all nodes"),
        Binding("e", "switch('all_pods')", "all pods"),
        Binding("s", "switch('smoke_test')", "smoke test"),
        Binding("plus,equals_sign", "batch(1)", "batch size", key_display="+ -"),
        Binding("minus", "batch(-1)", show=False),
        Binding("p", "sudo", "password"),
    ]

    def __init__(self, subject: Subject, changed: AnyPreview | None = None) -> None:
        """`subject` is a repair, or makes the preview of a rollback. `changed` replaces one that went stale."""
        super().__init__()
        self._subject = subject
        self._changed = changed
        self.preview: AnyPreview | None = None
        self._cancel = Button("Cancel", id="cancel", compact=True)
        self._name_field = Input(id="approval", compact=True)
        self._apply = Button("Apply", id="apply", compact=True, variant="error", disabled=True)
        self._hint = Static(id="hint")

    def below(self) -> ComposeResult:
        yield Horizontal(self._cancel, self._hint, self._name_field, self._apply, id="actions")

    def on_mount(self) -> None:
        if self._changed:
            self._shown(self._changed, "Things changed, so nothing was done. New preview: ")
        else:
            self._load()

    def _load(self) -> None:
        session, subject = self.gputui.live, self._subject
        self._settle(None, mark("waiting", "Asking the guards, and trying the change in a dry run…"), "")

        def shown(preview: AnyPreview) -> None:
            if subject == self._subject:
                self._shown(preview)

        self.in_background(subject if callable(subject) else lambda: session.preview(subject), shown, self._failed)

    def _settle(self, preview: AnyPreview | None, title: Text, body: RenderableType) -> None:
        self.preview = preview
        self.set_title(title)
        self.set_body(body)
        open_to_approval = preview is not None and not preview.blockers
        self._name_field.value, self._name_field.display = "", bool(open_to_approval and preview and preview.flags)
        self._apply.display, self._apply.disabled = open_to_approval, not open_to_approval or self._name_field.display
        if preview and self._name_field.display:
            self._name_field.placeholder = plain(preview.passphrase[1])
            self._hint.update(Group(text(f"To approve, type {preview.passphrase[0]}:", "yellow")))
        else:
            self._hint.update(text("Nothing has been changed.", "dim"))
        self._cancel.focus()
        self.refresh_bindings()

    def _shown(self, preview: AnyPreview, prefix: str = "") -> None:
        title = mark("blocked", f"{preview.title} is blocked") if preview.blockers else text(preview.title, "bold")
        self._settle(preview, Text.assemble(text(prefix, "yellow"), title), Group(*_render(preview)))

    def _failed(self, error: GputuiError) -> None:
        self._settle(None, mark("failed", "There is no plan"), text(str(error)))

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

    def action_next(self) -> None:
        self.focus_next()

    def action_sudo(self) -> None:
        assert self.preview
        with self.gputui.prompting():
            self.gputui.live.reach.log_in(self.preview.needs_password)
        self._load()

    @on(Input.Changed)
    def check_name(self) -> None:
        if self.preview and self._name_field.display:
            self._apply.disabled = self._name_field.value != self.preview.passphrase[1]

    @on(Input.Submitted)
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
            self.gputui.start_run(self._subject, preview, preview.flags if typed else set())
