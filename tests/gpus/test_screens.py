"""The GPU, comparison and timeline screens, by key presses."""

import asyncio
import threading

from gputui.sources.host import Route
from gputui.viewing import Recording
from tests.diagnosis.test_cases import CASES
from tests.gpus.pages import series, serve
from tests.ui.driving import app_for, app_on, until


async def test_an_idle_holder_leads_to_its_gpus_and_its_log(demo):
    async with app_for(demo("xid")).run_test() as pilot:
        await until(pilot, "quarantine-node")
        await pilot.press("v")
        await until(pilot, "2 of 3 idle", "NVML 0 s")
        await pilot.press("slash", *"idle", "enter")
        assert "ml/pretrain" not in await until(pilot, "1 of 4")
        await pilot.press("enter")
        await until(pilot, "gpu-2  dcgm-exporter, read 0 s ago", "Processes   ?")
        await pilot.press("l")
        await until(pilot, "log of ml/embedder")


async def test_exporters_are_read_only_while_a_gpu_screen_shows(demo):
    world, asked = demo("xid"), []
    serve(world, lambda: asked.append(world.clock.monotonic()) or series(0, GPU_UTIL=len(asked)))
    async with app_for(world).run_test() as pilot:
        await until(pilot, "quarantine-node")
        assert asked == []
        await pilot.press("v")
        await until(pilot, "which pod has which GPU on gpu-2")
        await pilot.press("escape")
        await until(pilot, "quarantine-node")
        world.clock.sleep(10)
        await asyncio.sleep(1.5)
        assert asked == [0]


async def test_a_hung_gpu_does_not_hold_the_keys_up(demo, monkeypatch):
    world, release = demo("xid"), threading.Event()
    async with app_for(world).run_test() as pilot:
        await until(pilot, "quarantine-node")
        monkeypatch.setattr(world.host, "nvml", lambda _: release.wait() and None)
        await pilot.press("tab", "enter", "v")
        await until(pilot, "no answer yet", "Held by")
        await pilot.press("escape", "t")
        await until(pilot, "Xid 79 on")
    release.set()


async def test_an_exporters_labels_stay_text(demo):
    world = demo("xid")
    pod = serve(world, lambda: series(0, pod, GPU_UTIL=0, FB_USED=0).replace("NVIDIA H100", "[b]\x1b[2J"))
    async with app_for(world).run_test() as pilot:
        await until(pilot, "quarantine-node")
        await pilot.press("v")
        await until(pilot, "1 of 3 idle")
        await pilot.press("enter")
        assert "\x1b" not in await until(pilot, "[b] 80GB")


async def test_the_peer_can_be_changed_and_equal_rows_shown(demo):
    async with app_for(demo("unlabelled")).run_test(size=(120, 70)) as pilot:
        await until(pilot, "label-node")
        await pilot.press("d")
        assert "gpu.product" not in await until(pilot, "gpu-3 beside gpu-1", "≠ nvidia.com/gpu.present")
        await pilot.press("n", "e")
        await until(pilot, "gpu-3 beside gpu-2", "= nvidia.com/gpu.product")


async def test_a_recording_has_all_three_screens():
    recording = Recording(str(CASES / "core/unhealthy-after-xid-79.yaml"))
    async with app_on(recording).run_test() as pilot:
        await until(pilot, "gpu-fell-off-bus")
        await pilot.press("t")
        await until(pilot, "first sign of the fault", "Xid 79 on")
        await pilot.press("escape", "d")
        await until(pilot, "Versions")
        await pilot.press("escape", "tab", "enter", "v")
        await until(pilot, "recorded from the host", "✖ lost")


async def test_opening_the_peers_host_brings_its_files_and_its_gpus(demo):
    world = demo("crun")
    async with app_for(world).run_test(size=(120, 50)) as pilot:
        await until(pilot, "use-runc")
        await pilot.press("d")
        await until(pilot, "host gpu-1: it was not read", "o read host")
        world.session.reach.now(["gpu-1"], Route("ssh"))
        await pilot.press("ctrl+r")
        await until(pilot, '["runc", "crun"]')
        await pilot.press("escape", "v")
        await until(pilot, "ssh 0 s")
