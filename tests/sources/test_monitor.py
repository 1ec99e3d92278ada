"""A monitor that can no longer watch must end, or its last reading would pass for a live one."""

import pytest

from gputui.sources.monitor import Monitor


def test_a_bug_in_the_watching_threads_ends_the_monitor(demo, monkeypatch):
    world = demo("xid")
    monkeypatch.setattr(world.cluster, "watch", lambda kind, version: 1 / 0)
    monitor = Monitor(world.session.world.collector, lambda reading: None)

    with pytest.raises(ZeroDivisionError):
        monitor.run()
    monitor.stop()
