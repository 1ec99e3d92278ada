"""Takes each picture at 80x24 and wide, once the app shows what the test waits for."""

import pytest
from msgspec.structs import replace

from gputui.evidence.objects import OBSERVED_KINDS
from tests.ui.driving import app_on, play, until, wait_for


def watches_have_caught_up(link):
    def content(items):
        # The app passes over a write that changes nothing that it reads.
        return {item.full_name: replace(item, metadata=replace(item.metadata, resource_version="")) for item in items}

    seen, cluster = link.assessment.fleet.evidence.objects, link.live.world.cluster
    return all(content(seen[kind]) == content(cluster.list(kind).items) for kind in OBSERVED_KINDS)


async def come_to_rest(pilot):
    """The app follows the cluster a moment behind, and a picture must not depend on how far."""
    link = pilot.app.link
    if link.live:
        await until(pilot)
        await wait_for(pilot, lambda: watches_have_caught_up(link), "the watches")
        link.refresh()
        await wait_for(pilot, lambda: link.is_current and not link.is_refreshing, "hosts and logs")
    await until(pilot)


@pytest.fixture(params=[(80, 24), (140, 40)], ids=["80x24", "wide"])
def picture(request, snap_compare, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    def take(session, *script, setup=None, **environment):
        async def drive(pilot):
            await play(pilot, *script)
            await come_to_rest(pilot)

        app = app_on(session, setup, **environment)
        assert snap_compare(app, terminal_size=request.param, run_before=drive)

    return take
