"""In the demo too, only a right fix heals the node."""

from datetime import timedelta

import pytest

from gputui.cli.demo import demo as demo_command
from gputui.demo.scenarios import SCENARIOS
from gputui.demo.stage import LOCAL, pod_of
from gputui.repair.remedies import REMEDIES
from gputui.stack.device_access import cut_off_workloads, unprivileged_starts

EXPECTED = {
    "daemon-reload": ("device-access-lost", "restart-plugin"),
    "xid": ("gpu-fell-off-bus", "quarantine-node"),
    "crun": ("crun-denies-devices", "use-runc"),
    "validator-race": ("validator-driver-root-race", "restart-validator"),
    "driver-conflict": ("driver-container-conflicts-with-host", "disable-driver-container"),
    "blocked-drain": ("drain-blocked-by-emptydir", "drain-node"),
    "discovery": ("plugin-discovery-fails", "set-discovery-strategy"),
    "runtime-not-used": ("runtime-not-used", "configure-runtime"),
    "stale-cdi": ("cdi-spec-stale", "regenerate-cdi"),
    "unlabelled": ("node-not-labelled", "label-node"),
    "tainted": ("plugin-not-tolerating-taint", "tolerate-taint"),
    "left-paused": ("operands-left-paused", "unpause-operands"),
    "upgrade-failed": ("driver-upgrade-failed", "retry-driver-upgrade"),
    "no-runtime-class": ("runtime-class-missing", "create-runtime-class"),
    "wrong-containerd": ("toolkit-wrong-containerd", "point-toolkit-at-containerd"),
    "wrong-driver-root": ("toolkit-driver-root-wrong", "restart-toolkit"),
    "no-cgroups": ("toolkit-no-cgroups", "correct-toolkit-config"),
    "unread-drop-in": ("runtime-dropin-not-loaded", "load-drop-in"),
    "cgroup-mismatch": ("cgroup-driver-mismatch", "match-cgroup-driver"),
    "memory-limit": ("plugin-out-of-resources", "raise-plugin-memory"),
    "fabric-manager": ("fabric-manager-down", "start-fabric-manager"),
    "gpu-replaced": ("gpu-replaced", "recreate-workloads"),
}
ALSO_HEALED_BY = {
    "daemon-reload": {"protect-device-access"},
    "crun": {"protect-device-access"},
    "no-cgroups": {"protect-device-access"},
    "discovery": {"pin-plugin-version"},
    "runtime-not-used": {"set-runtime-class"},
    "gpu-replaced": {"drain-node"},
    **{name: {"set-up-node"} for name in ("unlabelled", "tainted", "no-runtime-class")},
    "unread-drop-in": {"configure-runtime", "set-up-node"},
}


# repair/test_fleet.py has the other.
ON_ONE_NODE = [name for name in SCENARIOS if name != "bad-image"]


@pytest.mark.parametrize("scenario", ON_ONE_NODE)
def test_one_finding_on_one_node(demo, scenario):
    diagnosis = demo(scenario).session.diagnose().diagnosis

    first, *others = diagnosis.problems
    assert (first.cause, first.recommended, first.nodes) == (*EXPECTED[scenario], (LOCAL,))
    # Without the class, the other nodes' plugins run on but could not be recreated.
    assert [(f.cause, f.severity) for f in others] == [(first.cause, "warning")] * (scenario == "no-runtime-class")
    rest = "broken" if others else "healthy"
    assert list(diagnosis.nodes.values()) == [rest, rest, "broken", rest]
    assert scenario in demo_command.help


@pytest.mark.exhaustive
@pytest.mark.parametrize("scenario", ON_ONE_NODE)
def test_only_a_right_fix_heals(demo, scenario):
    healed, world = set(), demo(scenario)
    for remedy in REMEDIES:
        preview = world.preview(remedy, timeout=20)
        if not preview.blockers:
            result = world.execute(preview)
            world.clock.sleep(5)
            if not world.causes():
                healed.add(remedy)
            elif REMEDIES[remedy].repairs(preview.plan):
                assert result.outcome != "fixed", remedy
            world = demo(scenario)

    assert healed == {EXPECTED[scenario][1], *ALSO_HEALED_BY.get(scenario, ())} - {"quarantine-node"}


@pytest.mark.parametrize(("seconds_later", "cut_off"), [(-1, False), (0, True), (1, True)])
def test_a_workload_is_cut_off_by_a_reload_from_the_second_in_which_it_started(demo, seconds_later, cut_off):
    world = demo("daemon-reload")
    (started,) = unprivileged_starts(pod_of(world.simulation, "finetune"))
    world.host.journal = world.host.log_line(started + timedelta(seconds=seconds_later), "gpu-3 systemd[1]: Reloading.")

    assert bool(cut_off_workloads(world.session.diagnose("gpu-3").fleet.nodes["gpu-3"])) == cut_off
