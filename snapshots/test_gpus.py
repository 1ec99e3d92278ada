"""The GPU, comparison and timeline screens at 80x24 and wide, on a frozen clock."""

from gputui.sources.recorded.capture import to_capture
from gputui.stack.fleet import Fleet
from gputui.viewing import Recording
from tests.diagnosis.test_cases import CASES
from tests.gpus.hosts import with_hosts
from tests.gpus.pages import series, serve
from tests.simulated import Demo


def watched(world):
    """Gives the figures a history, which then stands still."""
    views = list(Fleet(world.session.observe()).gpu_nodes.values())
    for _ in range(36):
        world.clock.sleep(2)
        world.session.meter.read(views)
    return world.session


def test_holders(picture, tmp_path):
    picture(watched(Demo("xid", tmp_path)), "→ quarantine-node", ["v"], "2 of 3 idle")


def test_gpus(picture, tmp_path):
    picture(watched(Demo("xid", tmp_path)), "→ quarantine-node", ["tab", "enter"], "°C", ["v"], "48211 python3")


def test_mig(picture, tmp_path):
    world = Demo("xid", tmp_path)
    whole = {"GPU_TEMP": 88, "POWER_USAGE": 412, "XID_ERRORS": 43, "CLOCKS_EVENT_REASONS": 0x20}
    slices = {3: (0.62, 15200), 4: (0, 9100), 5: (0, 9100), 6: (0, 14)}

    def page():
        return "".join(
            series(
                0, pod if used > 50 else None, instance, GR_ENGINE_ACTIVE=load, FB_USED=used, FB_TOTAL=20096, **whole
            )
            for instance, (load, used) in slices.items()
        )

    pod = serve(world, page)
    picture(watched(world), "→ quarantine-node", ["v"], "2 of 3 idle", ["enter"], "Model       2g.20gb")


def test_comparison(picture, tmp_path):
    (path := tmp_path / "capture").write_bytes(to_capture(with_hosts(Demo("crun", tmp_path), "gpu-4")))
    picture(Recording(str(path)), "→ use-runc", ["d"], "gpu-3 beside gpu-4")


def test_timeline(picture):
    recording = Recording(str(CASES / "core/unhealthy-after-daemon-reload.yaml"))
    picture(recording, "→ restart-plugin", ["t"], "marked unhealthy")
