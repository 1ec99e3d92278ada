"""Drives the app by keys, and waits for what it shows."""

import asyncio
import time

from gputui.ui.app import GputuiApp


def screen_text(app):
    return "\n".join(strip.text for strip in app.screen._compositor.render_strips())


async def until(pilot, *texts, scanned=True):
    """Waits until the screen shows all the texts, on data that is complete."""
    deadline = time.monotonic() + 30
    while True:
        await pilot.pause()
        shown = screen_text(pilot.app)
        if all(text in shown for text in texts) and not (scanned and "… scanning" in shown):
            return shown
        assert time.monotonic() < deadline, f"waited for {texts}:\n{shown}"
        await asyncio.sleep(0.02)


def app_for(world):
    return GputuiApp(lambda: world.session)
