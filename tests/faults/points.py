"""The points at which a run can be cut off. They come from the plan as it runs, so they cover any remedy."""

from contextlib import ExitStack, contextmanager
from typing import get_args
from unittest.mock import patch

from gputui.repair.journal import Began, RunWriter
from gputui.repair.steps import AnyStep
from gputui.repair.steps.objects import PatchObject


def around(owner, method, describe, reached):
    """Calls `reached` before and after the method, unless `describe` returns no name for that call."""
    original = getattr(owner, method)

    def wrapper(*arguments, **options):
        name = describe(*arguments, **options)
        if name:
            reached(f"before {name}")
        result = original(*arguments, **options)
        if name:
            reached(f"after {name}")
        return result

    return patch.object(owner, method, wrapper)


def _record(writer, record):
    number = len(writer.log.passes) + isinstance(record, Began)
    return f"record {number} {type(record).__name__} {getattr(record, 'index', '')}".rstrip()


def _step(step, run):
    return f"step {type(step).__name__} {step.title}"


def _disowning(step, world, current):
    """The second write of a patch. One that only removes our field leaves nothing to disown."""
    return f"disowning {step.ref}" if step._must_disown(current) else None


@contextmanager
def watching(reached):
    """Calls `reached` with the name of each point before and after every journal write and every step."""
    with ExitStack() as stack:
        stack.enter_context(around(RunWriter, "append", _record, reached))
        stack.enter_context(around(PatchObject, "_disown", _disowning, reached))
        for kind in get_args(AnyStep):
            if "apply" in vars(kind):
                stack.enter_context(around(kind, "apply", _step, reached))
        yield
