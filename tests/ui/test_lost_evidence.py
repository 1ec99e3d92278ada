"""What the app can no longer see must not pass for repaired, and what it has seen must not be forgotten."""

import threading

import pytest

from gputui.demo import stage
from gputui.evidence.objects import Ref
from gputui.sources import host_scan
from gputui.sources.cluster import ClusterError
from gputui.sources.host import Route, Unreachable
from tests.ui.driving import app_for, play, until, wait_for


def raising(error):
    def fail(*_, **__):
        raise error

    return fail


def states(app):
    return app.link.assessment.diagnosis.nodes


@pytest.mark.parametrize("scenario", ["fabric-manager", "xid"])
async def test_a_finding_is_not_gone_because_its_host_and_logs_stopped_answering(demo, monkeypatch, scenario):
    world = demo(scenario)
    async with app_for(world).run_test() as pilot:
        await play(pilot, "→ ", ["enter"], "Evidence")
        monkeypatch.setattr(host_scan, "scan", raising(Unreachable("timed out")))
        monkeypatch.setattr(world.cluster, "log", raising(ClusterError(500, "i/o timeout")))
        await play(pilot, ["ctrl+r"], "cannot be checked")
        assert states(pilot.app)["gpu-3"] != "healthy"


async def test_a_finding_is_gone_once_it_is_seen_to_be_repaired(demo):
    world = demo("fabric-manager")
    async with app_for(world).run_test() as pilot:
        await play(pilot, "→ start-fabric-manager", ["enter"], "Evidence")
        world.fix("start-fabric-manager")
        await play(pilot, ["ctrl+r"], "is no longer found")


async def test_a_host_that_hangs_holds_up_no_other_and_leaves_the_scan_unfinished(demo, monkeypatch):
    world, asked, answers, scan = demo("fabric-manager"), threading.Event(), threading.Event(), host_scan.scan
    world.session.reach.now(["gpu-1"], Route("ssh"))

    def hanging(host, node, **how):
        if node.name == "gpu-1":
            asked.set()
            answers.wait(60)
        return scan(host, node, **how)

    async with app_for(world).run_test() as pilot:
        await until(pilot, "→ start-fabric-manager")
        monkeypatch.setattr(host_scan, "scan", hanging)
        await pilot.press("ctrl+r")
        await wait_for(pilot, asked.is_set)
        world.fix("start-fabric-manager")
        world.clock.sleep(60)
        await pilot.press("ctrl+r")
        await until(pilot, "still reading the logs and hosts", scanned=False)
        answers.set()
        await until(pilot, "Nothing is broken")


async def test_a_fault_that_opening_a_node_revealed_stays_after_leaving_it(demo):
    world = demo("xid")
    pod, gpu = (
        stage.pod_of(world.simulation, "nvidia-device-plugin", "gpu-1"),
        world.simulation.machines["gpu-1"].uuids[0],
    )
    line = f"XidCriticalError: Xid=79 on Device={gpu}; marking device as unhealthy."
    world.simulation.store.logs[pod.name, pod.spec.containers[0].name] += stage.klog(world.simulation.now, line)
    async with app_for(world).run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["colon", *"gpu-1", "enter"], "gpu-1  ✖ broken", ["escape"])
        for _ in range(2):  # A log that is no longer wanted goes with the reading after.
            await play(pilot, "Findings", ["ctrl+r"], "Findings")
        assert states(pilot.app)["gpu-1"] == "broken"


async def test_a_deleted_node_goes_although_its_host_is_open(demo):
    world = demo("bad-image")
    world.session.reach.now(["gpu-1"], Route("ssh"))
    async with app_for(world).run_test() as pilot:
        await until(pilot, "gpu-1")
        with world.cluster.lock:
            world.cluster._advance = world.clock.now  # The simulated controllers do not expect a node to go.
            for ref in (Ref("Node", "gpu-1"), *map(Ref.to, world.simulation.pods("gpu-1"))):
                world.simulation.store.remove(ref)
        assert await wait_for(pilot, lambda: set(states(pilot.app)) == {"gpu-2", "gpu-3", "gpu-4"})
