"""One remedy on many nodes, on the demo's cluster."""

import pytest

from gputui.demo import host_files
from gputui.demo.stage import pod_of
from gputui.errors import Blocked, GputuiError
from gputui.evidence.objects import Ref
from gputui.repair.abandonment import left_behind
from gputui.repair.execution import Progress, Stop
from gputui.repair.executor import PlanChanged
from gputui.repair.fleet.plan import FleetRequest
from gputui.repair.plan import Request
from gputui.reports import preview as report
from gputui.reports import runs
from gputui.sources.host import Route
from gputui.stack.selectors import parse_selector
from gputui.stack.toolkit import HOST_CONFIG
from tests.faults.points import watching

SPEC = "/etc/cdi/nvidia.yaml"
# In the order of their turns: the fewest GPUs in use first.
BROKEN = ["gpu-2", "gpu-4", "gpu-1"]


@pytest.fixture
def world(demo):
    made = demo("bad-image")
    made.session.reach.route = Route("ssh")
    return made


def previewed(world, remedy="regenerate-cdi", nodes=BROKEN, size=1):
    return world.session.preview(FleetRequest(Request(remedy, ""), tuple(nodes), size))


def renewed(world):
    return [name for name in BROKEN if b"550.163" not in world.simulation.machines[name].files[SPEC].content]


def sabotage(world, node, on=True):
    """The guards pass, and the plugin still cannot start."""
    settings = 'root = "/run/nvidia/driver"' if on else "load-kmods = true"
    world.simulation.machines[node].write(HOST_CONFIG, host_files.toolkit_config(mode="cdi", cli=settings))


def test_the_nodes_are_one_finding_one_preview_and_one_run(world):
    (finding,) = world.session.diagnose().diagnosis.problems
    assert (finding.nodes, finding.confidence) == (("gpu-1", "gpu-2", "gpu-4"), "confirmed")
    assert world.session.recommended(["gpu-1", "gpu-2", "gpu-3", "gpu-4"]) == ("regenerate-cdi", list(finding.nodes))

    result = world.execute(previewed(world))

    assert (result.outcome, renewed(world), world.session.diagnose().diagnosis.problems) == ("fixed", BROKEN, [])
    assert [each.node for each in world.progress if each.kind == "ended"] == BROKEN
    assert [runs.row(log)[1:4] for log in world.session.journal.runs()] == [("regenerate-cdi", "3 nodes", "fixed")]
    assert (world.roll_back().outcome, renewed(world)) == ("rolled back", [])


def test_the_preview_shows_what_differs_between_nodes(world):
    machine = world.simulation.machines["gpu-1"]
    machine.write("/etc/cdi/old.yaml", host_files.cdi_spec(machine.uuids, "535.1.1"))

    text = report.as_text(previewed(world))

    assert "gpu-4: the same\n" in text
    assert "Retire /etc/cdi/old.yaml" in text.partition("gpu-1: the same, but for")[2]


def test_a_node_that_its_guards_refuse_is_left_out_and_the_run_is_not_called_fixed(world):
    world.simulation.machines["gpu-4"].lost_gpus.add(0)

    preview = previewed(world, nodes=[*BROKEN, "gpu-3"])
    result = world.execute(preview)

    assert (list(preview.left_out), preview.needless) == (["gpu-4"], ("gpu-3",))
    assert (result.outcome, renewed(world)) == ("partly fixed", ["gpu-2", "gpu-1"])


def test_the_first_failure_stops_the_run_and_is_tried_last_on_resuming(world):
    sabotage(world, "gpu-4")

    assert (world.execute(previewed(world)).outcome, renewed(world)) == ("stopped", ["gpu-2"])

    sabotage(world, "gpu-4", on=False)
    again = world.session.preview_resume("last")
    assert again.nodes == ["gpu-1", "gpu-4"]
    assert (world.execute(again).outcome, renewed(world)) == ("fixed", BROKEN)


def test_a_change_since_the_preview_stops_the_run_at_that_node(world):
    preview = previewed(world)
    world.simulation.machines["gpu-4"].write(SPEC, host_files.cdi_spec(["GPU-other"], "550.163.01"))

    result = world.execute(preview)

    assert (result.outcome, renewed(world)) == ("stopped", ["gpu-2"])
    assert "things have changed" in result.details[0]


def test_a_change_on_the_canary_leaves_no_run(world):
    preview = previewed(world)
    world.simulation.machines["gpu-2"].write(SPEC, host_files.cdi_spec(["GPU-other"], "550.163.01"))

    with pytest.raises(PlanChanged) as changed:
        world.execute(preview)

    assert (changed.value.preview.nodes, world.session.journal.runs()) == (BROKEN, [])


def test_a_pause_lets_the_node_under_way_finish(world):
    stop = Stop()

    result = world.session.execute(previewed(world), (), lambda p: p.node and setattr(stop, "pausing", True), stop)

    assert (result.outcome, result.details[0], renewed(world)) == ("stopped", "Paused.", ["gpu-2"])


def test_every_nodes_loss_needs_approval_before_any_is_changed(world):
    preview = previewed(world, "drain-node", size=2)

    with pytest.raises(Blocked, match="--interrupt-workloads"):
        world.execute(preview, approved=())

    assert [len(batch) for batch in preview.batches] == [1, 2]
    assert world.session.journal.runs() == []


def test_a_run_whose_node_is_gone_can_be_abandoned_and_the_rest_rolled_back(world):
    stop = Stop()

    def interrupt(progress):
        if (progress.node, progress.text) == ("gpu-4", "Verify"):
            stop.request("Ctrl-C was pressed")

    world.session.execute(previewed(world), (), interrupt, stop)
    del world.simulation.machines["gpu-4"]
    world.simulation.store.remove(Ref("Node", "gpu-4"))
    assert "gpu-4 can be resumed" in str(world.session.preview_resume("last").blockers[0])
    assert left_behind(world.session.journal.find("last"))[0] == f"gpu-4: Write {SPEC}"

    world.session.abandon("last")

    assert (world.session.journal.find("last").state, world.session.reminders()) == ("abandoned", [])
    assert world.roll_back().outcome == "partly rolled back"
    assert b"550.163" in world.simulation.machines["gpu-2"].files[SPEC].content


def when(node, text, act):
    return lambda progress: progress == Progress("start", text, node) and act()


def test_a_canary_that_breaks_again_later_stops_the_run(world):
    def relapse():
        sabotage(world, "gpu-2")
        world.simulation.store.remove(Ref.to(pod_of(world.simulation, "nvidia-device-plugin", "gpu-2")))

    result = world.session.execute(previewed(world), (), when("gpu-4", "Write " + SPEC, relapse), Stop())

    assert (result.outcome, renewed(world)) == ("stopped", ["gpu-2", "gpu-4"])
    assert result.details[0].startswith("gpu-2 has broken again")


def test_a_resume_that_reaches_no_host_leaves_the_run_open(world):
    stop = Stop()
    world.session.reach.route = Route("pod")
    world.session.execute(previewed(world), (), when("gpu-2", "Verify", lambda: setattr(stop, "pausing", True)), stop)
    world.session.world.collector.remotes.leave_all()
    world.session.reach.route = Route()

    assert "--via pod" in str(world.session.preview_resume("last").blockers[0])


def test_a_way_in_that_closes_in_mid_run_does_not_become_this_machine(world):
    del world.simulation.machines["gpu-2"].files[SPEC]
    preview, remotes = world.preview("regenerate-cdi", "gpu-2"), world.session.world.collector.remotes

    result = world.session.execute(preview, (), when("", "Write " + SPEC, lambda: remotes.leave("gpu-2")), Stop())

    assert (result.outcome, SPEC in world.host.files) == ("stopped", False)
    # The proof was not seen, which is no reason to undo the fix.
    assert world.execute(world.session.preview_resume("last")).outcome == "fixed"


def test_a_namesake_is_neither_believed_nor_changed(world):
    for path in ("/etc/machine-id", "/proc/sys/kernel/random/boot_id"):
        world.simulation.machines["gpu-2"].write(path, "another")

    assert "is not node gpu-2" in str(world.preview("regenerate-cdi", "gpu-2").blockers[0])


def test_a_host_that_was_asked_for_and_not_read_is_not_called_healthy(demo):
    world = demo("xid")
    world.session.reach.route = Route("ssh")
    world.simulation.machines["gpu-1"].write("/proc/sys/kernel/random/boot_id", "another")

    assert [world.session.diagnose(node).is_conclusive(node) for node in ("gpu-1", "gpu-2")] == [False, True]


def test_nodes_that_need_different_changes_to_one_object_are_not_taken_together(demo):
    world = demo("tainted")
    world.edit(Ref("Node", "gpu-2"), ("spec", "taints"), [{"key": "team", "value": "audio", "effect": "NoSchedule"}])
    for _ in range(3):
        world.clock.sleep(2)
        world.cluster.list("Pod")

    assert "calls for another change" in str(previewed(world, "tolerate-taint", ["gpu-2", "gpu-3"]).blockers[0])


class Killed(BaseException):
    pass


@pytest.mark.exhaustive
@pytest.mark.parametrize("ending", ["resume", "rollback"])
def test_a_kill_at_any_point_ends_in_the_fixed_or_the_original_state(demo, ending):
    for fatal in range(1000):
        world, points = demo("bad-image"), []
        world.session.reach.route = Route("ssh")
        preview = previewed(world, nodes=BROKEN[:2])

        def reached(point, points=points, fatal=fatal):
            points.append(point)
            if len(points) > fatal:
                raise Killed

        try:
            with watching(reached):
                world.execute(preview)
            break
        except Killed:
            assert world.session.journal.find("last").state == "interrupted"
        result = world.execute(getattr(world.session, f"preview_{ending}")("last"))

        expected = ("fixed", BROKEN[:2]) if ending == "resume" else ("rolled back", [])
        assert (result.outcome, renewed(world)) == expected, points[-1]
    assert fatal > 30


@pytest.mark.parametrize(
    ("selector", "matches"),
    [
        ("pool=a", True),
        (" pool == a , nvidia.com/gpu.count>4", True),
        ("pool!=a", False),
        ("pool in (b, a),!spot", True),
        ("zone notin (x)", True),
        ("spot", False),
        ("pool=", False),
    ],
)
def test_selectors_read_as_in_kubectl(selector, matches):
    assert parse_selector(selector).matches({"pool": "a", "nvidia.com/gpu.count": "8"}) == matches


@pytest.mark.parametrize("selector", ["", " ", "pool=a,", "pool=a b", "=a", "pool in a"])
def test_a_selector_that_cannot_be_read_chooses_nothing(selector):
    with pytest.raises(GputuiError, match="cannot read the selector"):
        parse_selector(selector)
