"""The preview of a change, and its approval."""

import signal
import subprocess
from collections.abc import Callable, Iterator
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
from gputui.repair.plan import Preview, Request
from gputui.repair.remedies import REMEDIES
from gputui.reports.preview import lines
from gputui.session import SUDO_PROMPT
from gputui.ui.marks import MARKS, mark, text
from gputui.ui.screens.document import DocumentScreen, heading
from gputui.ui.widgets.choices import hanging

_DIFF_STYLES = {"+": "green", "-": "red", "@": "dim cyan"}


def _render(preview: Preview) -> Iterator[RenderableType]:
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
        Binding("p", "sudo", "password"),
    ]

    def __init__(self, subject: Request | Callable[[], Preview], changed: Preview | None = None) -> None:
        """`subject` is a repair, or makes the preview of a rollback. `changed` replaces one that went stale."""
        super().__init__()
        self._subject = subject
        self._changed = changed
        self.preview: Preview | None = None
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

        def shown(preview: Preview) -> None:
            if subject == self._subject:
                self._shown(preview)

        self.in_background(
            (lambda: session.preview(subject)) if isinstance(subject, Request) else subject, shown, self._failed
        )

    def _settle(self, preview: Preview | None, title: Text, body: RenderableType) -> None:
        self.preview = preview
        self.set_title(title)
        self.set_body(body)
        open_to_approval = preview is not None and not preview.blockers
        self._name_field.value, self._name_field.display = "", bool(open_to_approval and preview and preview.flags)
        self._apply.display, self._apply.disabled = open_to_approval, not open_to_approval or self._name_field.display
        if preview and self._name_field.display:
            self._name_field.placeholder = plain(preview.plan.request.node)
            self._hint.update(Group(text("To approve, type the node's name:", "yellow")))
        else:
            self._hint.update(text("Nothing has been changed.", "dim"))
        self._cancel.focus()
        self.refresh_bindings()

    def _shown(self, preview: Preview, prefix: str = "") -> None:
        title = mark("blocked", f"{preview.title} is blocked") if preview.blockers else text(preview.title, "bold")
        self._settle(preview, Text.assemble(text(prefix, "yellow"), title), Group(*_render(preview)))

    def _failed(self, error: GputuiError) -> None:
        self._settle(None, mark("failed", "There is no plan"), text(str(error)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        subject = self._subject
        if action == "next":
            return self._apply.display
        if action == "switch":
            remedy = REMEDIES[subject.remedy] if isinstance(subject, Request) else None
            return remedy is not None and parameters[0] in remedy.options
        return action != "sudo" or bool(self.preview and self.preview.needs_password)

    def action_switch(self, option: str) -> None:
        assert isinstance(self._subject, Request)
        self._subject = replace(self._subject, **{option: not getattr(self._subject, option)})
        self._load()

    def action_next(self) -> None:
        self.focus_next()

    def action_sudo(self) -> None:
        # Ctrl-C at the prompt is for sudo alone.
        earlier = signal.signal(signal.SIGINT, lambda *_: None)
        with self.app.suspend():
            subprocess.run(SUDO_PROMPT, check=False)
        signal.signal(signal.SIGINT, earlier)
        self._load()

    @on(Input.Changed)
    def check_name(self) -> None:
        if self.preview and self._name_field.display:
            self._apply.disabled = self._name_field.value != self.preview.plan.request.node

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
            typed = self._name_field.value == preview.plan.request.node
            self.gputui.start_run(self._subject, preview, preview.flags if typed else set())
