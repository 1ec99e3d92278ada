"""The node table on a large fleet: what it shows, and how little it builds and sends."""

import pytest
from msgspec.structs import replace

from gputui.ui.widgets.node_table import NodeTable
from tests.ui.driving import app_on, painted, play, until
from tests.ui.feeding import Feed, with_copies

NODES = 200


@pytest.fixture
def feed(demo):
    feed = Feed(demo("xid").session)
    feed.evidence = with_copies(feed.evidence, "gpu-1", [f"node-{number:03}" for number in range(NODES)])
    return feed


async def test_only_rows_in_view_are_built_and_an_unseen_change_sends_nothing(feed, monkeypatch):
    built, cells = [], NodeTable.cells
    monkeypatch.setattr(
        NodeTable, "cells", lambda self, item, headings: built.append(item) or cells(self, item, headings)
    )
    app = app_on(feed.session)
    async with app.run_test() as pilot:
        feed.send()
        await until(pilot, "node-001")
        assert 0 < len(built) <= 24

        built.clear()
        sent = []
        monkeypatch.setattr("textual.app.App._display", lambda _, __, update: sent.append(update))
        pods = feed.evidence.objects["Pod"]
        changed = replace(pods[-1], metadata=replace(pods[-1].metadata, resource_version="changed"))
        feed.send(replace(feed.evidence, objects=feed.evidence.objects | {"Pod": (*pods[:-1], changed)}))
        await painted(pilot)
        assert app.link.assessment is feed.latest
        assert (built, [each for each in sent if each]) == ([], [])


async def test_the_cursor_stays_on_its_node_when_rows_move(feed):
    async with app_on(feed.session).run_test() as pilot:
        feed.send()
        await play(pilot, "node-001", ["tab", "G", "up"], "▌node-198")
        feed.send(with_copies(feed.evidence, "gpu-3", ["also-broken"]))
        await play(pilot, "2 findings", "▌node-198", ["enter"], "node-198  ✔ healthy")


async def test_filter_and_sort(feed):
    async with app_on(feed.session).run_test() as pilot:
        feed.send()
        await play(pilot, "node-001", ["slash", *"healthy", "space", *"!node", "enter"], f"3 of {NODES + 4}")
        await play(pilot, ["S"], "NODE↑", "▌gpu-1", ["I"], "NODE↓", "▌gpu-4")
        await play(pilot, ["slash", "space", "slash"], "!node /", "Nothing matches", ["escape"], "▌node-199")


async def test_long_names_give_way_and_keep_their_ends(feed):
    names = [f"ip-10-0-{number}.us-west-2.compute.internal.pool-{number}" for number in (1, 2)]
    async with app_on(feed.session).run_test() as pilot:
        feed.send(with_copies(feed.evidence, "gpu-1", names))
        await play(pilot, "…pool-1 ✔ healthy", "…pool-2 ✔ healthy", "VALID")
        await pilot.resize_terminal(160, 30)
        await until(pilot, *names, "VALIDATOR")


async def test_nodes_without_their_pods_do_not_look_healthy(feed):
    early = replace(feed.evidence, objects={"Node": feed.evidence.objects["Node"]}, listed=frozenset({"Node"}), logs={})
    async with app_on(feed.session).run_test() as pilot:
        feed.send(replace(early, hosts={}), scanning=True)
        shown = await until(pilot, "node-001  … scanning", "still reading the pods", scanned=False)
        assert not any(good in shown for good in ("✔", "0 findings", "Nothing is broken"))


async def test_a_finding_that_goes_out_of_sight_is_not_called_gone(feed):
    async with app_on(feed.session).run_test() as pilot:
        feed.send()
        await play(pilot, "→ quarantine-node", ["enter"], "Evidence")
        feed.send(replace(feed.evidence, objects={}, listed=frozenset(), logs={}, hosts={}))
        assert "no longer found" not in await until(pilot, "cannot be checked")
