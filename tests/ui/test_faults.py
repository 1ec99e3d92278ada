"""The app when a run cannot start, an earlier one was cut off, or the cluster is slow."""

import threading

from gputui.errors import Blocked
from tests.faults.wrecks import leftovers, wrecks_of
from tests.ui.driving import app_for, until


async def test_a_refusal_before_the_first_stage_is_shown(demo, monkeypatch):
    world = demo("stale-cdi")

    def refuse(*_):
        raise Blocked("[b]not today")

    monkeypatch.setattr(world.session, "execute", refuse)
    async with app_for(world).run_test() as pilot:
        await until(pilot, "regenerate-cdi")
        await pilot.press("f")
        await until(pilot, "Steps")
        await pilot.press("tab", "enter")
        assert "FIXED" not in await until(pilot, "[b]not today")


async def test_an_interrupted_run_is_offered_at_the_next_start(demo, tmp_path):
    world = demo("stale-cdi")
    _, wrecks = wrecks_of(world, lambda: world.fix("regenerate-cdi"), (tmp_path / str(n) for n in range(100)))
    killed = next(wreck.world for wreck in wrecks if "before record 1 Done 0" in wreck.points)

    async with app_for(killed).run_test() as pilot:
        await until(pilot, "was interrupted")
        await pilot.press("h")
        await until(pilot, "Write /etc/cdi/nvidia.yaml: begun")
        await pilot.press("c")
        await until(pilot, "Done: Write /etc/cdi/nvidia.yaml", "To do: Recreate")
        await pilot.press("tab", "enter")
        await until(pilot, "FIXED")

    assert (killed.causes(), leftovers(killed)) == ([], [])


async def test_a_refresh_shows_until_the_slowest_log_is_in(demo, monkeypatch):
    world, answers = demo("xid"), threading.Event()
    read = world.cluster.log
    async with app_for(world).run_test() as pilot:
        await until(pilot, "quarantine-node", "● live")
        monkeypatch.setattr(world.cluster, "log", lambda key: answers.wait(30) and read(key))
        await pilot.press("ctrl+r")
        await until(pilot, "refreshing", "quarantine-node", scanned=False)
        answers.set()
        await until(pilot, "● live")
