"""Every remedy, from preview to rollback, on the simulated cluster."""

import pytest
from click.testing import CliRunner

from gputui.cli.fix import fix as fix_command
from gputui.repair.remedies import REMEDIES
from tests.faults.wrecks import hands_over
from tests.simulated import CURES


@pytest.mark.parametrize("remedy", REMEDIES)
def test_fix_then_rollback_restores_the_configuration(demo, remedy):
    world = demo(CURES[remedy])
    before, changes = world.configuration(), len(world.simulation.store.changes)

    preview = world.preview(remedy)
    assert (world.configuration(), len(world.simulation.store.changes)) == (before, changes)
    assert all(step.command for step in preview.steps[: len(preview.plan.steps)])
    result = world.execute(preview)

    assert result.outcome == ("partly fixed" if remedy == "restart-plugin" else "fixed"), result.details
    assert world.roll_back().outcome == "rolled back"
    assert world.configuration() == before or hands_over(preview.plan)


def test_the_help_lists_every_remedy():
    assert set(REMEDIES) <= set(CliRunner().invoke(fix_command, ["--help"]).output.split())
