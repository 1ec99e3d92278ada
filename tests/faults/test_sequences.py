"""Seeded random sequences of repairs, kills, outside edits, resumes and rollbacks."""

import itertools
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from gputui.repair.remedies import REMEDIES
from tests.faults.wrecks import hands_over, leftovers, wrecks_of
from tests.simulated import CURES, NODE, Demo

# None lets the command end; a number picks the point at which it is killed.
KILLS = st.none() | st.integers(0, 1000)
MOVES = st.tuples(st.sampled_from(["fix", "resume", "rollback"]), KILLS) | st.tuples(
    st.sampled_from(["label", "variable", "comment", "wait"]), st.integers(0, 3)
)


def edit_as_someone_else(world, move, number):
    if move == "label":
        world.edit(NODE, ("metadata", "labels", f"team-{number}"), "vision")
    elif move == "variable":
        policies = [ref for ref in world.simulation.store.objects if ref.kind == "ClusterPolicy"]
        owner = policies[0] if policies else world.daemonset()
        spec = ("spec", "devicePlugin")
        if not policies:
            (container, *_) = world.cluster.get(owner)["spec"]["template"]["spec"]["containers"]
            spec = ("spec", "template", "spec", "containers", f"name={container['name']}")
        world.edit(owner, (*spec, "env", f"name=TEAM_{number}"), {"name": f"TEAM_{number}", "value": "vision"})
    elif move == "comment":
        for path, file in list(world.host.files.items()):
            if path.endswith(".toml"):
                world.host.store(path, replace(file, content=f"# Note {number}\n".encode() + file.content))
    world.clock.sleep(5 if move != "wait" else 100 * number)
    for _ in range(5):
        world.cluster.list("Pod")
        world.clock.sleep(1)


def preview_of(world, move, remedy):
    logs = world.session.journal.runs()
    if move == "fix":
        return world.preview(remedy)
    if move == "resume":
        return world.session.preview_resume("last") if logs and logs[0].needs_attention else None
    still_applied = [log for log in logs if not log.state.endswith("rolled back")]
    return world.session.preview_rollback(still_applied[0].id) if still_applied else None


@settings(max_examples=80)
@given(st.sampled_from(sorted(REMEDIES)), KILLS, st.lists(MOVES, max_size=6))
def test_rolling_everything_back_leaves_exactly_the_outside_edits(remedy, first_kill, moves):
    with tempfile.TemporaryDirectory() as root:
        folders = (Path(root, str(number)) for number in itertools.count())
        world, untouched = Demo(CURES[remedy], next(folders)), Demo(CURES[remedy], next(folders))

        for move, number in [("fix", first_kill), *moves]:
            if move not in ("fix", "resume", "rollback"):
                for each in (world, untouched):
                    edit_as_someone_else(each, move, number)
            elif (preview := preview_of(world, move, remedy)) and not preview.blockers:
                if number is None:
                    result = world.execute(preview)
                    assert result.outcome != "stopped", result.details
                    assert result.outcome != "fixed" or not REMEDIES[remedy].repairs(preview.plan) or not world.causes()
                else:
                    _, wrecks = wrecks_of(world, lambda w=world, p=preview: w.execute(p), folders)
                    world = wrecks[number % len(wrecks)].world

        while preview := preview_of(world, "rollback", remedy):
            assert world.execute(preview).outcome == "rolled back"
        assert leftovers(world) == []
        assert world.configuration() == untouched.configuration() or hands_over(untouched.preview(remedy).plan)
