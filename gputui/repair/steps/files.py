"""The step that writes or removes a file on the host."""

import posixpath
import shlex

from msgspec.structs import replace

from gputui.repair.diffs import merge, text_diff
from gputui.repair.steps.base import Rebase, Rehearsal, Run, Step, StepFailed
from gputui.repair.world import World
from gputui.sources.host import File


def _text(file: File | None) -> str | None:
    return file.content.decode(errors="replace") if file else None


def _content(file: File | None) -> bytes | None:
    return file.content if file else None


class WriteFile(Step, frozen=True, kw_only=True):
    """None stands for no file. Until rehearsed, `before` holds only the text that the plan was made from."""

    path: str
    before: File | None
    after: File | None
    bound: bool = False
    # Folders that did not exist, deepest first. They go when the file does, if they are empty.
    new_folders: tuple[str, ...] = ()

    @property
    def on_host(self) -> bool:
        return True

    def _bind(self, world: World) -> "WriteFile":
        current = world.host.load(self.path)
        if _content(current) != _content(self.before):
            raise StepFailed(f"{self.path} is not UTF-8 text, or has changed since it was read")
        folders, folder = [], posixpath.dirname(self.path)
        while current is None and world.host.run(["test", "-d", folder]).exit == 1:
            folders.append(folder)
            folder = posixpath.dirname(folder)
        after = replace(current, content=self.after.content) if current and self.after else self.after
        # A read-only mount refuses root too.
        if world.host.run(["test", "-w", folder]).exit:
            raise StepFailed(f"{folder} cannot be written to")
        return replace(self, before=current, after=after, bound=True, new_folders=tuple(folders))

    def rehearse(self, world: World) -> Rehearsal:
        step = self if self.bound else self._bind(world)
        if _content(step.before) == _content(step.after):
            return Rehearsal(None)
        path = shlex.quote(self.path)
        command = f"rm {path}" if step.after is None else f"patch --follow-symlinks {path}  # the diff below"
        return Rehearsal(step, command, text_diff(self.path, _text(step.before), _text(step.after)))

    def apply(self, run: Run) -> None:
        host = run.world.host
        current = host.load(self.path)
        if _content(current) != _content(self.after):
            if current != self.before:
                raise StepFailed(f"someone else changed {self.path}")
            host.store(self.path, self.after)
        if self.after is None and self.new_folders:
            host.run(["rmdir", "--", *self.new_folders])

    def in_effect(self, world: World) -> bool:
        return _content(world.host.load(self.path)) == _content(self.after)

    def inverse(self) -> Step:
        title = f"{'Restore' if self.before else 'Remove'} {self.path}"
        return replace(self, title=title, before=self.after, after=self.before, fragile=False)

    def rebase(self, world: World) -> Rebase:
        current = world.host.load(self.path)
        if _content(current) == _content(self.after):
            return Rebase(None)
        content = _content(self.after)
        if _content(current) != _content(self.before):
            if current and self.before and self.after:
                content = merge(self.before.content, self.after.content, current.content)
            if not (current and self.before and self.after) or content is None:
                return Rebase(None, (f"{self.path} has been changed since, and is left as it is",))
        if current and content == current.content:
            return Rebase(None)
        # A mode or owner that was set since is kept.
        after = replace(current, content=content) if current and content is not None else self.after
        return Rebase(replace(self, before=current, after=after))
