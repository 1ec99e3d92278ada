"""In the demo too, only a right fix heals the node."""

import pytest

from gputui.cli.demo import demo as demo_command
from gputui.demo.scenarios import LOCAL, SCENARIOS
from gputui.repair.remedies import REMEDIES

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
}
HEALED_BY = {
    "daemon-reload": {"restart-plugin", "protect-device-access"},
    "xid": set(),
    "crun": {"use-runc", "protect-device-access"},
    "validator-race": {"restart-validator"},
    "driver-conflict": {"disable-driver-container"},
    "blocked-drain": {"drain-node"},
    "discovery": {"set-discovery-strategy", "pin-plugin-version"},
    "runtime-not-used": {"configure-runtime", "set-runtime-class"},
    "stale-cdi": {"regenerate-cdi"},
}


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_one_finding_on_one_node(demo, scenario):
    diagnosis = demo(scenario).session.diagnose().diagnosis

    assert [(f.cause, f.recommended, f.nodes) for f in diagnosis.problems] == [(*EXPECTED[scenario], (LOCAL,))]
    assert list(diagnosis.nodes.values()) == ["healthy", "healthy", "broken", "healthy"]
    assert scenario in demo_command.help


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_only_a_right_fix_heals(demo, scenario):
    healed = set()
    for remedy in REMEDIES:
        world = demo(scenario)
        preview = world.preview(remedy, timeout=20)
        if not preview.blockers:
            result = world.execute(preview)
            world.clock.sleep(5)
            if not world.causes():
                healed.add(remedy)
            elif REMEDIES[remedy].repairs(preview.plan):
                assert result.outcome == "not fixed", remedy

    assert healed == HEALED_BY[scenario]
