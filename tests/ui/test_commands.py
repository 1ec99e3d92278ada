"""The palette, the help, copying, and the shortest way to a fix."""

import base64
import shlex

import pytest
from msgspec.structs import replace
from textual.events import Key
from textual.keys import _character_to_key

from gputui.demo.scenarios import SCENARIOS
from gputui.ui.screens.plan import PlanScreen
from tests.ui.driving import app_for, app_on, play, until
from tests.ui.feeding import Feed, with_copies

MARKUP = "[/][b]x[@click=app.quit]"
HOSTILE = f"{MARKUP}\x1b]0;title\x07\x1b[2J\u202e\x9b"


def assert_only_text(shown):
    assert MARKUP in shown
    assert not set(shown) & set("\x1b\x07\u202e\x9b")


def type_ahead(app, typed):
    """All at once, as after a stall of the link."""
    for character in typed:
        app.post_message(Key("enter" if character == "\r" else _character_to_key(character), character))


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_one_key_leads_from_launch_to_the_preview_of_the_recommended_fix(demo, scenario):
    world = demo(scenario)
    worst = world.session.diagnose().diagnosis.findings[0]
    before = world.configuration()
    async with app_for(world).run_test() as pilot:
        await play(pilot, f"→ {worst.recommended}", ["f"], "Cancel", f"{worst.recommended} on ")
        assert isinstance(pilot.app.screen, PlanScreen)
        assert set(pilot.app.screen.subjects()) == set(worst.nodes)
    assert world.configuration() == before


async def test_the_palette_lists_only_what_applies(demo):
    async with app_for(demo("stale-cdi")).run_test(size=(100, 60)) as pilot:
        await play(pilot, "→ regenerate-cdi", ["colon"])
        shown = await until(pilot, "Preview the recommended fix", "sort by node", "copy the fix command")
        assert not any(each in shown for each in ("rollback of", "read host", "contexts"))
        await play(pilot, ["escape", "f"], "Steps", ["ctrl+p"])
        shown = await until(pilot, "copy the preview")
        assert not any(each in shown for each in ("sort by", "history"))
        await play(pilot, [*"apply"], "Nothing here matches")


async def test_what_is_typed_ahead_goes_to_the_palette_or_the_filter(demo):
    async with app_for(demo("crun")).run_test() as pilot:
        await until(pilot, "→ use-runc")
        type_ahead(pilot.app, ":pods\r")
        await until(pilot, "GPU pods that wait or fail")
        type_ahead(pilot.app, "/ml/quay")
        await play(pilot, "ml/quay", "0 of 1", ["escape", "colon", *"gpu-2", "enter"], "gpu-2  ✔ healthy", "Stack")


async def test_help_is_about_the_screen_below(demo):
    async with app_for(demo("xid")).run_test(size=(100, 40)) as pilot:
        await play(pilot, "→ quarantine-node", ["l"], "▶ ", ["question_mark"])
        assert "recommended fix" not in await until(pilot, "container's log", "previous run")


async def test_a_diff_reaches_the_terminals_clipboard(demo, monkeypatch):
    world, written = demo("stale-cdi"), []
    diff = next(step.diff for step in world.preview("regenerate-cdi").steps if step.diff)
    async with app_for(world).run_test() as pilot:
        monkeypatch.setattr(pilot.app._driver, "write", written.append)
        await play(pilot, "→ regenerate-cdi", ["f"], "Steps", ["y", *"diff 1", "enter"], "Steps")
    assert f"\x1b]52;c;{base64.b64encode(diff.rstrip().encode()).decode()}\a" in written


async def test_a_copied_command_names_the_context_and_every_node(demo):
    feed = Feed(demo("xid").session)
    feed.session.demo, feed.session.context = None, "prod eu"
    names = [f"a-node-with-a-long-name-{number}" for number in range(100)]
    evidence = with_copies(feed.evidence, "gpu-3", names)
    more_logs = {key._replace(pod=f"{key.pod}-{name}"): log for key, log in evidence.logs.items() for name in names}
    async with app_on(feed.session).run_test() as pilot:
        feed.send(replace(evidence, logs=evidence.logs | more_logs, hosts={}))
        await play(pilot, "101 nodes", ["y", "enter"], "101 nodes")
        words = shlex.split(pilot.app.clipboard.replace("\\\n", ""))
    assert words[:5] == ["gputui", "--context", "prod eu", "fix", "quarantine-node"]
    assert words[6::2] == [*sorted(names), "gpu-3"]


async def test_so_do_a_copied_diagnosis_and_a_command_that_is_fed_a_manifest(demo):
    world = demo("no-runtime-class")
    world.session.demo, world.session.context = None, "staging"
    async with app_for(world).run_test() as pilot:
        await play(pilot, "→ create-runtime-class", ["y", *"diagnosis", "enter"], "Findings")
        assert "gputui fix create-runtime-class --node gpu-3 --context staging" in pilot.app.clipboard
        await play(pilot, ["f"], "Steps", ["y", *"command 1", "enter"], "Steps")
        assert pilot.app.clipboard.endswith("' | kubectl --context staging create -f -")


async def test_the_palette_puts_first_what_is_named_in_full(demo):
    feed = Feed(demo("xid").session)
    feed.session.contexts = ("prod-staging", "staging")
    async with app_on(feed.session).run_test() as pilot:
        feed.send(with_copies(feed.evidence, "gpu-1", [f"node{number}" for number in range(200)]))
        await play(pilot, "Findings", ["C", *"staging"])
        shown = await until(pilot, "ctx staging", "ctx prod-staging")
        assert shown.index("ctx staging") < shown.index("ctx prod-staging")
        await play(pilot, ["escape", "colon", *"node2", "enter"], "Stack")
        assert pilot.app.top.node == "node2"


async def test_hostile_names_stay_text_among_pods_in_the_palette_and_when_copied(demo):
    feed = Feed(demo("crun").session)
    feed.session.contexts = (HOSTILE,)
    evidence = with_copies(feed.evidence, "gpu-1", [HOSTILE])
    pods = [
        pod if pod.spec.node_name else replace(pod, metadata=replace(pod.metadata, name=f"{HOSTILE} token=hunter2"))
        for pod in evidence.objects["Pod"]
    ]
    async with app_on(feed.session).run_test(size=(160, 40), notifications=True) as pilot:
        feed.send(replace(evidence, objects=evidence.objects | {"Pod": tuple(pods)}))
        for keys, awaited in [
            ([], "→ use-runc"),
            (["colon", *"ctx"], "Switch to this context"),
            (["escape", "colon", *"click"], "Open it"),
            (["escape", "p"], "GPU pods that wait"),
            (["y"], "copy the pod's name"),
            (["enter"], "Copied"),
        ]:
            await pilot.press(*keys)
            assert_only_text(shown := await until(pilot, awaited))
            assert "hunter2" not in shown
        assert_only_text(pilot.app.clipboard)
        assert "hunter2" not in pilot.app.clipboard


async def test_keys_of_the_app_can_be_typed_into_an_approval(demo):
    async with app_for(demo("blocked-drain")).run_test() as pilot:
        await play(pilot, "→ drain-node", ["f"], "To approve", ["tab", "y", "C", "colon", "q"], "yC:q")


async def test_an_enter_too_many_after_copying_cancels_rather_than_applies(demo):
    world = demo("stale-cdi")
    async with app_for(world).run_test() as pilot:
        await play(pilot, "→ regenerate-cdi", ["f"], "Steps", ["tab", "y"], "copy the preview", ["enter", "enter"])
        await until(pilot, "Findings", "→ regenerate-cdi")
    assert world.session.journal.runs() == []
