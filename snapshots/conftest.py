"""Takes each picture at 80x24 and wide, once the app shows what the test waits for."""

import pytest

from tests.ui.driving import app_on, play, until, wait_for


def has_read_the_node_in_view(app):
    """Opening a node that works has its plugin's log read, which is a scan that starts a moment later."""
    view = app.link.assessment.fleet.nodes.get(app.top.node)
    return not (app.link.live and view and view.offers_all_gpus and view.plugin and view.plugin.log is None)


@pytest.fixture(params=[(80, 24), (140, 40)], ids=["80x24", "wide"])
def picture(request, snap_compare, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    def take(session, *script, setup=None, **environment):
        async def drive(pilot):
            await play(pilot, *script)
            await wait_for(pilot, lambda: has_read_the_node_in_view(pilot.app))
            await until(pilot)

        app = app_on(session, setup, **environment)
        assert snap_compare(app, terminal_size=request.param, run_before=drive)

    return take
