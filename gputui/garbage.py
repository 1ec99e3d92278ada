"""Tunes Python's garbage collector, which would otherwise search a whole cluster's objects again and again."""

import gc

_LOADING, _DRAWING = 500_000, 5000


def tune_for_loading() -> None:
    """Modules and evidence are a million objects with no garbage among them."""
    gc.set_threshold(_LOADING)


def tune_for_drawing() -> None:
    """Drawing makes garbage, and a key must not wait while all that was loaded is searched.

    It does nothing in a process that was not tuned for loading, such as a test.
    """
    threshold = gc.get_threshold()[0]
    if threshold == _DRAWING:  # What was read of the context before is garbage now.
        gc.unfreeze()
        gc.collect()
    if threshold in (_LOADING, _DRAWING):
        gc.freeze()
        gc.set_threshold(_DRAWING)
