"""One session and the latest that was read through it. A change of context makes a new link."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from gputui.errors import Blocked, GputuiError

if TYPE_CHECKING:
    from gputui.diagnosis.findings import Finding
    from gputui.repair.assessment import Assessment
    from gputui.session import Session
    from gputui.sources.monitor import Reading
    from gputui.viewing import Viewer, Watcher


class Latest(NamedTuple):
    """The last two take a pass over all nodes, which is kept out of the loop that draws."""

    assessment: Assessment
    reading: Reading
    totals: list[str]
    conclusive: bool


class Link:
    def __init__(self, connect: Callable[[], Viewer], changed: Callable[[], None], context: str = "") -> None:
        """`changed` is called from another thread. `context` is shown until the session is there."""
        self.context = context
        self.session: Viewer | None = None
        # The same, unless it is a recording.
        self.live: Session | None = None
        self.latest: Latest | None = None
        self.failure: Exception | None = None
        self.reminders: list[str] = []
        self._connect, self._changed = connect, changed
        self._arrived: Latest | None = None
        self._monitor: Watcher | None = None
        self._focus: str | None = None
        self._refreshes = 0
        self._stopped = False
        self._lock = threading.Lock()

    def start(self, host: str = "") -> None:
        """The `host` is opened first, if the options say how."""
        threading.Thread(target=self._observe, args=(host,), daemon=True).start()

    def _observe(self, host: str) -> None:
        try:
            session = self._connect()
            from gputui.session import Session  # Slow to import, and the first paint does without.

            with self._lock:
                self.live = session if isinstance(session, Session) else None
                self.session, self.context = session, session.context
                if self._stopped:
                    return self._close_session()
                self._monitor = monitor = session.monitor(self._publish)
            if host and self.live:
                with suppress(Blocked):  # The checklist then says that the host was not read.
                    self.live.reach.as_told([host])
            self.reminders = session.reminders()
            if self._focus:
                monitor.focus(self._focus)
            monitor.run()
        except Exception as error:
            self.failure = error
            self._changed()

    def _publish(self, assessment: Assessment, reading: Reading) -> None:
        from gputui.reports.diagnosis import totals

        self._arrived = Latest(assessment, reading, totals(assessment), assessment.is_conclusive())
        self._changed()

    def take_latest(self) -> bool:
        """Whether there is anything new to show. A bug is raised: ending is better than a frozen picture."""
        if self.failure and (self.session or not isinstance(self.failure, GputuiError)):
            raise self.failure
        earlier, self.latest = self.latest, self._arrived
        return self.latest is not earlier or self.failure is not None

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            if self._monitor:
                self._monitor.stop()

    def close(self) -> threading.Thread:
        """Also removes the session's helper pods, in a thread that the program must wait for before it ends."""
        self.stop()
        (closing := threading.Thread(target=self._close_session)).start()
        return closing

    def _close_session(self) -> None:
        if self.live:
            self.live.close()

    @property
    def assessment(self) -> Assessment | None:
        return self.latest.assessment if self.latest else None

    @property
    def reading(self) -> Reading | None:
        return self.latest.reading if self.latest else None

    @property
    def is_current(self) -> bool:
        """Whether what is missing from the assessment can be taken for absent."""
        return bool(self.reading and not (self.reading.scanning or self.reading.stale_since))

    def focus(self, node: str | None) -> None:
        if node != self._focus:
            self._focus = node
            if self._monitor:
                self._monitor.focus(node)

    def refresh(self) -> None:
        if self._monitor:
            self._refreshes = self._monitor.refresh()

    @property
    def is_refreshing(self) -> bool:
        return bool(self.reading and self.reading.refreshes < self._refreshes)

    def run_ended(self) -> None:
        def remind() -> None:
            self.reminders = self.session.reminders() if self.session else []
            self.refresh()

        threading.Thread(target=remind, daemon=True).start()

    def nodes_for(self, finding: Finding) -> list[str]:
        """What concerns no single node is repaired through any, and best through one whose host is seen."""
        if finding.nodes or self.assessment is None:
            return list(finding.nodes)
        verdicts = self.assessment.verdicts
        return [next((name for name in verdicts if verdicts[name].view.host_seen), first) for first in [*verdicts][:1]]

    def unread_hosts(self, nodes: Sequence[str]) -> list[str]:
        """Those of the nodes whose hosts could still be read."""
        return self.assessment.unread_hosts(nodes) if self.assessment and self.live else []
