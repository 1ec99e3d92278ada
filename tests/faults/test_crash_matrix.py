"""A kill at every point of every remedy and of its rollback, followed by `resume` and by `rollback`."""

import pytest

from gputui.repair.remedies import REMEDIES
from tests.faults.wrecks import clone, hands_over, leftovers, wrecks_of
from tests.simulated import CURES

every_remedy = pytest.mark.parametrize("remedy", REMEDIES)


def resume(world):
    return world.execute(world.session.preview_resume("last"))


def state_of(world):
    return next((log.state for log in world.session.journal.runs()), None)


def assert_covers(wrecks, preview):
    reached = {point for wreck in wrecks for point in wreck.points}
    for step in preview.plan.steps:
        kind = f"step {type(step).__name__} {step.title}"
        assert step.restores or {f"before {kind}", f"after {kind}"} <= reached
    assert "Began" in wrecks[0].points[0]
    assert "Ended" in wrecks[-1].points[-1]


@every_remedy
def test_a_killed_repair_is_resumed_to_the_fixed_state_or_rolled_back_to_the_original(demo, folders, remedy):
    world = demo(CURES[remedy])
    original, preview = world.configuration(), world.preview(remedy, smoke_test=True)
    unbroken, wrecks = wrecks_of(world, lambda: world.execute(preview), folders)
    fixed, causes = world.configuration(), world.causes()
    restored = [original, fixed] if hands_over(preview.plan) else [original]
    assert_covers(wrecks, preview)

    unrecorded, *interrupted, ended = wrecks
    assert (state_of(unrecorded.world), unrecorded.world.configuration()) == (None, original)
    assert (state_of(ended.world), leftovers(ended.world)) == (unbroken.outcome, [])
    for wreck in interrupted:
        resumed, rolled_back = wreck.world, clone(wreck.world, next(folders))
        assert "was interrupted" in resumed.session.reminders()[0], wreck.points

        assert resume(resumed).outcome == unbroken.outcome, wreck.points
        assert (resumed.configuration(), resumed.causes(), leftovers(resumed)) == (fixed, causes, []), wreck.points
        for each in (resumed, rolled_back):
            assert each.roll_back().outcome == "rolled back", wreck.points
            assert (each.configuration() in restored, leftovers(each)) == (True, []), wreck.points


@every_remedy
@pytest.mark.parametrize("command", ["resume", "rollback"])
def test_a_killed_rollback_ends_in_the_original_state(demo, folders, remedy, command):
    world = demo(CURES[remedy])
    original, planned = world.configuration(), world.preview(remedy)
    repair = world.execute(planned)
    original = world.configuration() if hands_over(planned.plan) else original
    preview = world.session.preview_rollback("last")
    _, wrecks = wrecks_of(world, lambda: world.execute(preview), folders)
    assert_covers(wrecks, preview)

    for wreck in wrecks:
        each = wreck.world
        if state_of(each) == "interrupted" and command == "resume":
            assert resume(each).outcome == "rolled back", wreck.points
        elif state_of(each) in ("interrupted", repair.outcome):
            assert each.roll_back().outcome == "rolled back", wreck.points
        assert (state_of(each), each.configuration(), leftovers(each)) == ("rolled back", original, []), wreck.points


@pytest.mark.parametrize("command", ["resume", "rollback"])
def test_a_kill_while_a_failed_repair_rolls_itself_back(demo, folders, command):
    world = demo("stale-cdi")
    original, preview = world.configuration(), world.preview("pin-plugin-version", plugin_version="v0.16.2")
    unbroken, wrecks = wrecks_of(world, lambda: world.execute(preview), folders)
    assert (unbroken.outcome, state_of(world)) == ("not fixed", "rolled back")

    for wreck in wrecks[1:-1]:
        each = wreck.world
        resume(each) if command == "resume" else each.roll_back()
        assert (state_of(each), each.configuration(), leftovers(each)) == ("rolled back", original, []), wreck.points


def test_no_resume_says_fixed_of_a_change_that_the_timer_has_reverted(demo, folders):
    world = demo(CURES["configure-runtime"])
    broken_files = dict(world.host.files)
    _, wrecks = wrecks_of(world, lambda: world.fix("configure-runtime"), folders)
    armed = [wreck for wreck in wrecks if "gputui-revert.timer" in wreck.world.host.active]
    assert any("after record 1 Judged" in wreck.points for wreck in armed)

    for wreck in armed:
        each = wreck.world
        each.host.files = dict(broken_files)
        each.host.active.remove("gputui-revert.timer")
        each.host.start_engine()

        outcome = resume(each).outcome

        assert (outcome, each.host.loaded.default) in [("fixed", "nvidia"), ("not fixed", "runc")], wreck.points
        assert leftovers(each) == [], wreck.points
