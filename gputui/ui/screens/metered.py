"""A screen that has GPUs read while it is on top: those of its node, or else all."""

from gputui.stack.usage import Usage, metered
from gputui.ui.screens.base import LiveScreen

_TICK_S = 0.25
_REDRAW_TICKS = 4


class MeteredScreen(LiveScreen):
    def __init__(self) -> None:
        super().__init__()
        self._working = False
        self._ticks_left = 0

    def show_usage(self, usages: list[Usage]) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.set_interval(_TICK_S, self._tick)

    def on_screen_resume(self) -> None:
        self.call_later(self.measure)

    def on_resize(self) -> None:
        self.measure()

    def on_screen_suspend(self) -> None:
        if session := self.gputui.session:
            session.meter.want(())

    def _tick(self) -> None:
        self._ticks_left -= 1
        if self._ticks_left <= 0:
            self.measure()

    def measure(self) -> None:
        session, assessment = self.gputui.session, self.gputui.assessment
        if self._working or not (session and assessment and self.is_active):
            return
        self._working, views = True, metered(assessment.fleet, self.node)
        session.meter.want(views)
        # For a large fleet, even the arithmetic is too slow for the loop that draws.
        self.in_background(lambda: [session.meter.usage(view) for view in views], self._measured, self.gputui.crash)

    def _measured(self, usages: list[Usage]) -> None:
        awaited = len(usages) == 1 and usages[0].unread is not None and usages[0].unread.waiting
        self._working, self._ticks_left = False, 1 if awaited else _REDRAW_TICKS * (1 + len(usages) // 250)
        self.show_usage(usages)
