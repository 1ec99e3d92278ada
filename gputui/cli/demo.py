"""`gputui demo`."""

from pathlib import Path

import click

from gputui.cli import completion, options, tui
from gputui.errors import GputuiError


@click.command()
@click.argument("scenario", default="daemon-reload", shell_complete=completion.scenarios)
@options.connection
def demo(scenario: str) -> None:
    """Try gputui on a simulated broken cluster.

    Fixes and rollbacks work, and nothing real is touched. SCENARIO is one of:

    \b
      daemon-reload     the plugin lost its GPUs after a systemd reload (default)
      xid               looks the same, but a GPU fell off the bus
      crun              crun denies the GPUs to new containers
      validator-race    the validator looks for the driver in the wrong place
      driver-conflict   the driver pod fights the host's driver
      blocked-drain     looks the same, but there is no host driver
      discovery         plugin 0.18.0 cannot load NVML
      runtime-not-used  looks the same, but the pod runs under runc
      stale-cdi         the CDI spec names the previous driver
      bad-image         the same on three other nodes: press o, then repair them together

    Or one of these, in which a single setting is wrong:

    \b
      unlabelled  tainted  left-paused  upgrade-failed  no-runtime-class
      wrong-containerd  wrong-driver-root  no-cgroups  unread-drop-in
      cgroup-mismatch  memory-limit  fabric-manager  gpu-replaced

    Or a new node, for `gputui setup`: setup, setup-bare or setup-join.
    """
    import tempfile

    from gputui.demo.new_nodes import NEW_NODES
    from gputui.demo.scenarios import SCENARIOS, simulate, world_of
    from gputui.repair.plan import Request
    from gputui.repair.setup_choices import REMEDY
    from gputui.session import Session
    from gputui.sources.clock import Clock

    if scenario not in SCENARIOS | NEW_NODES:
        raise GputuiError(f"there is no scenario {scenario}; choose from {', '.join(SCENARIOS | NEW_NODES)}")
    read_only = bool(options.setting("read_only"))
    with tempfile.TemporaryDirectory(prefix="gputui-demo-") as folder:
        tui.open_app(
            lambda: Session(world_of(simulate(scenario, Clock()), Path(folder), read_only), demo=scenario),
            Request(REMEDY, "") if scenario in NEW_NODES else None,
        )
