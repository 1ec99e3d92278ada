"""Drives the app by keys, and waits for what it shows."""

import asyncio
import re
import time
from contextlib import suppress
from functools import partial

from gputui.ui.app import GputuiApp

MODERN_TERMINAL = {"TERM": "xterm-256color", "LANG": "C.UTF-8"}


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def painted(pilot):
    """Waits until the keys are handled, and the layout and paint that they asked for are done."""
    await pilot.pause(0)
    done = asyncio.Event()
    pilot.app.call_after_refresh(done.set)
    with suppress(asyncio.TimeoutError):  # The screen that was to call back may have closed.
        await asyncio.wait_for(done.wait(), 1)


async def wait_for(pilot, condition, what=""):
    deadline = time.monotonic() + 30
    while True:
        await painted(pilot)
        if answer := condition():
            await painted(pilot)
            return answer
        assert time.monotonic() < deadline, f"waited for {what}:\n{screen_text(pilot.app)}"
        await asyncio.sleep(0.02)


async def until(pilot, *texts, scanned=True):
    """Waits until the screen shows all the texts, on data that is complete."""

    def showing():
        shown = screen_text(pilot.app)
        complete = not scanned or not re.search("scanning|refreshing", shown.partition("\n")[0])
        return shown if complete and all(text in shown for text in texts) else None

    return await wait_for(pilot, showing, texts)


async def play(pilot, *script):
    """The script alternates between texts or states of the app to wait for, and lists of keys."""
    for entry in script:
        if callable(entry):
            await wait_for(pilot, partial(entry, pilot.app), entry.__name__)
        else:
            await (pilot.press(*entry) if isinstance(entry, list) else until(pilot, entry))


def app_on(session, setup=None, **environment):
    return GputuiApp(lambda: session, setup, MODERN_TERMINAL | environment)


def app_for(world, **environment):
    return app_on(world.session, **environment)
