"""Following and searching a log."""

import pytest

from gputui.errors import GputuiError
from tests.ui.driving import app_for, play, until


@pytest.fixture
def logged(demo, monkeypatch):
    world, lines = demo("xid"), [f"line {number}" for number in range(500)]

    def log(key):
        if key.previous or not lines:
            raise GputuiError("it is not there")
        return "\n".join(lines)

    monkeypatch.setattr(world.session, "log", log)
    monkeypatch.setattr("gputui.ui.screens.logs.FOLLOW_EVERY_S", 0.05)
    return app_for(world), lines


async def test_it_follows_until_the_reader_scrolls_up(logged):
    app, lines = logged
    async with app.run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["l"], "line 499", "following")
        lines.append("news")
        await play(pilot, "news", ["g"], "line 0", "paused")
        lines.append("later")
        await play(pilot, ["s"], "later", "following")


async def test_a_search_steps_back_through_the_matches(logged):
    app, _ = logged
    async with app.run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["l"], "line 499", ["slash", *"77", "enter"], "match 5 of 5", "line 477")
        await play(pilot, ["n", "n"], "match 3 of 5", "line 277", ["y", *"matching", "enter"], "match 3 of 5")
        assert app.clipboard.split("\n") == [f"line {number}" for number in range(77, 500, 100)]


async def test_a_failure_says_what_to_do_and_keeps_what_was_read(logged):
    app, lines = logged
    async with app.run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["l"], "line 499", ["p"], "previous log of")
        assert "line 499" not in await until(pilot, "it is not there", "Press p for the current run")
        await play(pilot, ["p"], "line 499")
        lines.clear()
        await until(pilot, "line 499", "it is not there", "trying again")


async def test_an_empty_log_gives_the_reason_why_the_container_did_not_start(demo, monkeypatch):
    world = demo("stale-cdi")
    monkeypatch.setattr(world.session, "log", lambda key: "")
    async with app_for(world).run_test(size=(400, 24)) as pilot:
        await play(pilot, "→ regenerate-cdi", ["l"])
        assert "libcuda.so" in await until(pilot, "The log is empty", "▶ pod ")
