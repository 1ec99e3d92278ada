"""Switching to another cluster, of which nothing may mix with the first."""

import threading

import pytest

from tests.simulated import Demo
from tests.ui.driving import app_for, painted, play, screen_text, until


@pytest.fixture
def clusters(tmp_path):
    worlds = {"eu": Demo("xid", tmp_path / "eu"), "us": Demo("stale-cdi", tmp_path / "us")}
    for name, world in worlds.items():
        session, world.closed = world.session, threading.Event()
        session.demo, session.context, session.close = None, name, world.closed.set
    worlds["eu"].session.contexts = tuple(worlds)
    worlds["eu"].session.switched = lambda name: worlds[name].session
    return worlds["eu"], worlds["us"]


async def test_marks_filters_plans_and_late_readings_stay_behind(clusters):
    eu, us = clusters
    app = app_for(eu)
    async with app.run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["slash", "3", "enter", "space"], "1 marked", ["f"], "Cordon gpu-3")
        old = app.link
        await play(pilot, ["C"], "ctx us", ["enter"], "gputui us", "→ regenerate-cdi")
        old._publish(*old.latest[:2])
        await play(pilot, ["escape"])
        shown = await until(pilot, "gpu-1", "space marks")
        assert not any(each in shown for each in ("quarantine", "1 of 4", "Cordon"))
        assert (len(app.screen_stack), eu.closed.wait(30), us.closed.is_set()) == (1, True, False)

        await play(pilot, ["f"], "Steps", ["tab", "enter"], "✔ FIXED")
    app.finish()
    assert (us.causes(), eu.session.journal.runs(), us.closed.is_set()) == ([], [], True)


async def test_a_slow_context_can_be_left_and_is_closed_when_it_comes(clusters):
    eu, us = clusters
    answer = threading.Event()
    eu.session.switched = lambda name: eu.session if name == "eu" else answer.wait() and us.session
    async with app_for(eu).run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["C", "enter"])
        assert "gpu-3" not in await until(pilot, "gputui us", "Connecting", scanned=False)
        await play(pilot, ["C", "enter"], "gputui eu", "→ quarantine-node")
        answer.set()
        assert us.closed.wait(30)
        await until(pilot, "gputui eu", "→ quarantine-node")


async def test_there_is_no_switching_while_a_repair_runs(clusters, monkeypatch):
    eu, _ = clusters
    go_on, execute = threading.Event(), eu.session.execute
    monkeypatch.setattr(eu.session, "execute", lambda *arguments: go_on.wait() and execute(*arguments))
    async with app_for(eu).run_test() as pilot:
        try:
            await play(pilot, "→ quarantine-node", ["f"], "Steps", ["tab", "enter"], "stop at a safe point")
            await pilot.press("C", "enter", "colon", *"ctx", "enter")
            await painted(pilot)
            assert "gputui eu" in screen_text(pilot.app)
        finally:
            go_on.set()
        await until(pilot, "✔ FIXED", "gputui eu")


async def test_a_long_context_keeps_its_end_and_the_freshness_in_sight(clusters):
    eu, _ = clusters
    eu.session.context = "arn:aws:eks:eu-central-1:123456789012:cluster/machine-learning-platform-production-blue"
    async with app_for(eu).run_test() as pilot:
        await until(pilot, "gputui arn:aws:eks", "production-blue", "● live")
