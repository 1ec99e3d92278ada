"""Times in the kernel log and the journal."""

import re
from datetime import datetime

_STAMP = re.compile(r"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:[.,]\d+)?([+-]\d\d):?(\d\d)")


def logged_at(line: str) -> datetime | None:
    match = _STAMP.match(line)
    try:
        return datetime.fromisoformat(f"{match[1]}{match[2]}:{match[3]}") if match else None
    except ValueError:
        return None
