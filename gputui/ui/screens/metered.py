"""A screen that has GPUs read while it is on top: those of its node, or else all."""

from collections.abc import Callable
from functools import partial

from textual.timer import Timer

from gputui.repair.assessment import Assessment
from gputui.stack.usage import Usage, metered
from gputui.ui.screens.base import LiveScreen

_AWAITING_S, _NODE_S, _FLEET_S = 0.25, 1, 2
_NODES_A_SECOND = 250


class MeteredScreen(LiveScreen):
    _working = False
    _timer: Timer | None = None

    def show_usage(self, usages: list[Usage]) -> None:
        raise NotImplementedError

    def prepare(self, usages: list[Usage], assessment: Assessment) -> Callable[[], None]:
        """In the background: for a large fleet, even the arithmetic is too slow for the loop that draws."""
        return partial(self.show_usage, usages)

    def on_screen_resume(self) -> None:
        self.call_after_refresh(self._measure)

    def on_screen_suspend(self) -> None:
        if self.link.session:
            self.link.session.meter.want(())

    def _measure(self) -> None:
        session, assessment = self.link.session, self.link.assessment
        if self._working or not (session and assessment and self.is_active):
            return
        self._working, views = True, metered(assessment.fleet, self.node)
        session.meter.want(views)

        def work() -> tuple[Callable[[], None], float]:
            usages = [session.meter.usage(view) for view in views]
            awaited = len(usages) == 1 and usages[0].unread is not None and usages[0].unread.waiting
            pause = _NODE_S if self.node or self._timer is None else _FLEET_S + len(usages) // _NODES_A_SECOND
            return self.prepare(usages, assessment), _AWAITING_S if awaited else pause

        self.in_background(work, lambda answer: self._measured(*answer), self.gputui.crash)

    def _measured(self, show: Callable[[], None], pause: float) -> None:
        if self._timer:
            self._timer.stop()
        self._working, self._timer = False, self.set_timer(pause, self._measure)
        show()
