"""What the monitor publishes, and when it must end."""

import threading
from contextlib import contextmanager
from queue import SimpleQueue

import pytest

from gputui.evidence.objects import ConfigMap, Ref
from gputui.sources.monitor import Monitor


@contextmanager
def monitoring(world):
    readings = SimpleQueue()
    monitor = Monitor(world.session.world.collector, readings.put)
    threading.Thread(target=monitor.run, daemon=True).start()
    try:
        yield monitor, iter(lambda: readings.get(timeout=30), None)
    finally:
        monitor.stop()


def test_it_reads_the_config_of_a_broken_plugin_as_a_single_look_does(demo):
    world = demo("discovery")
    plugin = world.daemonset()
    settings = Ref("ConfigMap", "settings", plugin.namespace)
    world.cluster.create(settings, {"metadata": {"namespace": settings.namespace}, "data": {"a": "version: v1"}})
    world.edit(plugin, ("spec", "template", "spec", "volumes"), [{"name": "a", "configMap": {"name": "settings"}}])

    with monitoring(world) as (_, readings):
        seen = next(reading for reading in readings if not reading.scanning).fleet.evidence.all(ConfigMap)

    assert [each.data for each in seen] == [{"a": "version: v1"}]
    assert seen == world.session.observe().all(ConfigMap)


def test_a_refresh_counts_as_done_only_with_new_logs_and_hosts(demo):
    world = demo("xid")
    with monitoring(world) as (monitor, readings):
        (key,) = next(reading for reading in readings if not reading.scanning).fleet.evidence.logs
        world.simulation.store.logs[key.pod, key.container] += "news\n"
        world.host.write("/etc/cdi/new.yaml", "kind: example.com/new")

        asked = monitor.refresh()
        evidence = next(reading for reading in readings if reading.refreshes >= asked).fleet.evidence

    assert evidence.logs[key].endswith("news\n")
    assert evidence.hosts["gpu-3"].exists("/etc/cdi/new.yaml")


def test_a_bug_in_the_watching_threads_ends_the_monitor(demo, monkeypatch):
    """Or its last reading would pass for a live one."""
    world = demo("xid")
    monkeypatch.setattr(world.cluster, "watch", lambda kind, version: 1 / 0)
    monitor = Monitor(world.session.world.collector, lambda reading: None)

    with pytest.raises(ZeroDivisionError):
        monitor.run()
    monitor.stop()
