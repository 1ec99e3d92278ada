"""Times in the kernel log, the journal and the stack's own logs."""

import re
from contextlib import suppress
from datetime import datetime, timedelta, timezone

_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:[.,]\d+)?([+-]\d\d):?(\d\d)")
_KLOG = re.compile(r"[IWEF](\d\d)(\d\d) (\d\d):(\d\d):(\d\d)")
# Go's own logger, and logrus.
_DATED = re.compile(r'(\d{4})/(\d\d)/(\d\d) (\d\d):(\d\d):(\d\d)|time="(\d{4})-(\d\d)-(\d\d)T(\d\d):(\d\d):(\d\d)Z')


def logged_at(line: str) -> datetime | None:
    match = _STAMP.match(line)
    try:
        return datetime.fromisoformat(f"{match[1]}{match[2]}:{match[3]}") if match else None
    except ValueError:
        return None


def container_logged_at(line: str, now: datetime) -> datetime | None:
    """The stack's images run in UTC. klog leaves out the year, which is the latest that is not in the future."""
    if match := _DATED.match(line):
        candidates = [[int(part) for part in match.groups() if part]]
    elif match := _KLOG.match(line):
        candidates = [[year, *map(int, match.groups())] for year in (now.year, now.year - 1)]
    else:
        return None
    for year, month, day, hour, minute, second in candidates:
        with suppress(ValueError):
            if (time := datetime(year, month, day, hour, minute, second, tzinfo=timezone.utc)) - now < timedelta(
                days=1
            ):
                return time
    return None
