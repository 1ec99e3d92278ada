"""Figures as words. One that is not known is a question mark, never a zero."""

from collections.abc import Sequence
from datetime import datetime, timezone
from math import isfinite

UNKNOWN = "?"
_BARS = "▁▂▃▄▅▆▇█"


def figure(value: float | None, unit: str = "") -> str:
    return UNKNOWN if value is None else f"{round(value, 1):.10g}{unit}"


def span(seconds: float) -> str:
    sizes = (("d", 86400), ("h", 3600), ("min", 60))
    return next((f"{seconds // size:.0f} {unit}" for unit, size in sizes if seconds >= 2 * size), f"{seconds:.0f} s")


def moment(time: datetime) -> str:
    return f"{time.astimezone(timezone.utc):%m-%d %H:%M:%S}"


def gibibytes(mib: float | None) -> str:
    return UNKNOWN if mib is None else f"{mib / 1024:.{1 if 0 < mib < 10 * 1024 else 0}f}"


def sparkline(values: Sequence[float | None], top: float | None) -> str:
    """Only zero gets the lowest bar."""
    return "".join(
        UNKNOWN
        if value is None or not (top and isfinite(7 * value / top))
        else _BARS[min(max(round(7 * value / top), int(value > 0)), 7)]
        for value in values
    )
