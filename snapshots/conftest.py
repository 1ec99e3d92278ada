"""Takes each picture at 80x24 and wide, once the app shows what the test waits for."""

import pytest

from tests.ui.driving import app_on, play


@pytest.fixture(params=[(80, 24), (140, 40)], ids=["80x24", "wide"])
def picture(request, snap_compare, monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)

    def take(session, *script, setup=None, **environment):
        app = app_on(session, setup, **environment)
        assert snap_compare(app, terminal_size=request.param, run_before=lambda pilot: play(pilot, *script))

    return take
