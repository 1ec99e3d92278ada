"""Looking around in the app."""

from datetime import timedelta

from gputui.demo import manifests
from gputui.viewing import Recording
from tests.diagnosis.test_cases import CASES
from tests.ui.driving import app_for, app_on, until


async def test_the_filter_narrows_nodes_and_findings(demo):
    async with app_for(demo("xid")).run_test() as pilot:
        await until(pilot, "quarantine-node")
        await pilot.press("slash", *"gpu-2")
        assert "✖ broken" not in await until(pilot, "1 of 4", "No finding matches")
        await pilot.press("escape")
        await until(pilot, "✖ broken")


async def test_a_waiting_pod_leads_to_the_finding(demo):
    async with app_for(demo("crun")).run_test() as pilot:
        await until(pilot, "1 pod waiting")
        await pilot.press("p")
        await until(pilot, "ml/reranker", "crun denies", "held by ml/pretrain")
        await pilot.press("enter")
        await until(pilot, "Evidence", "use-runc")


async def test_a_change_in_the_cluster_reaches_the_screen(demo):
    world = demo("daemon-reload")
    async with app_for(world).run_test() as pilot:
        await until(pilot, "12/16 GPUs")
        world.fix("restart-plugin")
        await until(pilot, "16/16 GPUs", "0 findings")


async def test_a_capture_opens_read_only():
    recording = Recording(str(CASES / "core/unhealthy-after-daemon-reload.yaml"))
    async with app_on(recording).run_test(notifications=True) as pilot:
        await until(pilot, "read-only", "recorded 12-29", "→ restart-plugin")
        await pilot.press("l")
        await until(pilot, "▶ ", "Unknown Error")
        await pilot.press("escape", "f")
        assert "Apply" not in await until(pilot, "cannot be repaired")


async def test_pasted_text_opens(tmp_path):
    (path := tmp_path / "paste").write_text("Failed to initialize NVML: Unknown Error")
    recording = Recording(str(path))
    async with app_on(recording).run_test() as pilot:
        await until(pilot, "device-access-lost (possible)")
        await pilot.press("enter")
        await until(pilot, "What would decide")


async def test_a_finding_about_no_single_node_is_shown_as_present(demo):
    world = demo("daemon-reload")
    world.simulation.workloads.append(manifests.workload("oversized", 64))
    world.simulation.settle(timedelta(minutes=1))
    (finding,) = [each for each in world.session.diagnose().diagnosis.findings if not each.nodes]
    async with app_for(world).run_test() as pilot:
        await until(pilot, finding.cause, "device-access-lost")
        await pilot.press("end", "enter")
        assert "no longer found" not in await until(pilot, "Evidence", finding.cause)
