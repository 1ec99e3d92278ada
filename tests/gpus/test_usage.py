"""Who holds the GPUs, when they count as idle, and when they may be read at all."""

import json
import threading

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from gputui.cli.main import main
from gputui.demo import gpu_readings
from gputui.errors import GputuiError
from gputui.evidence.figures import Unread
from gputui.evidence.host import MigDevice, Nvml
from gputui.evidence.objects import Metadata, Node
from gputui.evidence.snapshot import Evidence
from gputui.reports import gpus as words
from gputui.sources.cluster import ClusterError
from gputui.sources.meters import READERS, LiveMeter
from gputui.stack.fleet import Fleet
from gputui.stack.operator import MIG_LABEL
from tests.diagnosis.test_cases import CASES
from tests.gpus.pages import EXPORTER, series, serve
from tests.simulated import NODE


class Watched:
    """The demo's gpu-2, whose exporter says `fields` of each of the embedder's three GPUs."""

    def __init__(self, world, **fields):
        self.world, self.fields = world, fields
        self.pod = serve(world, lambda: "".join(series(gpu, self.pod, **self.fields) for gpu in range(3)))
        self.view = Fleet(world.session.observe()).nodes["gpu-2"]

    def after(self, *pauses):
        for seconds in pauses:
            self.world.clock.sleep(seconds)
            self.world.session.meter.read([self.view])
        return self.world.session.meter.usage(self.view).holders[0].activity


def only(world, node):
    (usage,), _ = world.session.gpus(node)
    return usage


def test_each_node_is_read_from_the_source_that_it_has(demo):
    usages, evidence = demo("xid").session.gpus()

    assert [usage.source for usage in usages] == ["dcgm-exporter", "dcgm-exporter", "NVML", None]
    assert words.summary(usages) == "12 GPUs held by 4 pods, 2 idle, 3 not known"
    assert words.holder_state(*words.ranked(usages)[0]) == ("idle", "2 of 3 idle")
    assert [gap.what for gap in words.gaps(usages, evidence)] == ["the figures of gpu-4"]


def test_the_host_tells_processes_holders_and_xids(demo):
    working, _, free, lost = only(demo("xid"), "gpu-3").devices

    (process,) = working.processes
    assert (process.name, (process.pod,)) == ("python3", working.pods)
    assert (free.pods, free.xids, words.device_state(free)[0]) == ((), (), "free")
    assert (lost.faults, lost.activity, [xid.code for xid in lost.xids]) == (("lost",), "unknown", [79])


def test_an_xid_from_before_the_driver_was_loaded_is_listed_but_no_fault(demo):
    world = demo("daemon-reload")
    lines = ("NVRM: Xid (PCI:0000:17:00): 119, Timeout waiting for RPC", "NVRM: loading NVIDIA UNIX x86_64")
    world.host.kernel_log = "".join(world.host.log_line(world.clock.now(), line) for line in lines)

    device = only(world, "gpu-3").devices[0]

    assert ([xid.code for xid in device.xids], words.device_state(device)[0]) == ([119], "busy")


def test_a_loaded_gpu_is_idle_only_after_a_minute_without_work(demo):
    gpus = Watched(demo("xid"), GPU_UTIL=0, FB_USED=9000)

    assert gpus.after(0, 20, 20) == "quiet"
    assert gpus.after(20) == "idle"
    gpus.fields["GPU_UTIL"] = 1
    assert gpus.after(5) == "busy"
    gpus.fields["GPU_UTIL"] = 0
    assert gpus.after(5) == "quiet"


def test_time_in_which_nobody_looked_does_not_count_as_idle(demo):
    assert Watched(demo("xid"), GPU_UTIL=0, FB_USED=9000).after(0, 600) == "quiet"


@pytest.mark.parametrize(
    ("fields", "activity"),
    [
        ({"GPU_UTIL": 0, "FB_USED": 0}, "idle"),
        ({"FB_USED": 9000}, "unknown"),
        ({"GPU_TEMP": 30}, "unknown"),
        ({"GPU_UTIL": 0, "ENC_UTIL": 40, "FB_USED": 9000}, "busy"),
    ],
)
def test_idle_needs_readings_that_show_it(demo, fields, activity):
    assert Watched(demo("xid"), **fields).after(0, 30, 30, 30) == activity


def test_old_figures_are_stale_and_prove_nothing(demo):
    gpus = Watched(demo("xid"), GPU_UTIL=0, FB_USED=0)
    assert gpus.after(0) == "idle"

    gpus.world.clock.sleep(100)

    assert gpus.after() == "unknown"
    assert "STALE 100 s" in words.origin(gpus.world.session.meter.usage(gpus.view))


def test_a_pod_is_not_idle_while_one_of_its_gpus_is_out_of_sight(demo):
    world = demo("xid")
    pod = serve(world, lambda: series(0, pod, GPU_UTIL=0, FB_USED=0) + series(1, GPU_UTIL=0, FB_USED=0))

    usage = only(world, "gpu-2")

    assert (usage.holders[0].activity, usage.holders[0].idle_gpus) == ("unknown", 1)
    assert (usage.devices[1].pods, words.device_state(usage.devices[1])[0]) == (None, "unused")


def test_mig_utilisation_comes_from_the_exporter_beside_the_hosts_figures(demo, monkeypatch):
    world = demo("xid")
    gpu = replace(gpu_readings.read(world.host).gpus[0], uuid="GPU-0", mig_enabled=True, processes=())
    gpu = replace(gpu, mig_devices=(MigDevice("MIG-a", "2g.20gb", 3, 20000, 900),))
    monkeypatch.setattr(world.host, "nvml", lambda _: Nvml(gpus=(gpu,)))
    assert only(world, "gpu-3").devices[1].activity == "unknown"

    serve(world, lambda: series(0, None, 3, GR_ENGINE_ACTIVE=0.4))
    world.edit(EXPORTER, ("spec", "nodeName"), "gpu-3")
    world.clock.sleep(5)

    usage = only(world, "gpu-3")
    assert (usage.source, usage.devices[1].utilization_pct) == ("NVML and dcgm-exporter", 40)


@pytest.mark.parametrize("hindrance", ["a MIG change", "not loaded"])
def test_nvml_is_left_alone(demo, monkeypatch, hindrance):
    world = demo("daemon-reload")
    if hindrance == "a MIG change":
        world.edit(NODE, ("metadata", "labels", MIG_LABEL), "pending")
    view = Fleet(world.session.observe()).nodes["gpu-3"]
    if hindrance == "not loaded":
        world.host.remove_driver()
    monkeypatch.setattr(world.host, "nvml", lambda _: 1 / 0)

    world.session.meter.read([view])

    assert hindrance in world.session.meter.usage(view).unread.why


def test_a_lost_connection_replaces_the_figures(demo, monkeypatch):
    world = demo("xid")
    view = Fleet(world.session.observe()).nodes["gpu-3"]
    world.session.meter.read([view])

    def lost(_):
        raise GputuiError("connection closed")

    monkeypatch.setattr(world.host, "nvml", lost)
    world.clock.sleep(2)
    world.session.meter.read([view])

    usage = world.session.meter.usage(view)
    assert (usage.devices, usage.unread.why) == ((), "the host does not answer: connection closed")


def test_a_refusal_names_the_right_and_is_not_tried_on_every_node(demo, monkeypatch):
    world, asked = demo("xid"), []

    def refuse(pod, *_):
        asked.append(pod)
        raise ClusterError(403, "forbidden")

    monkeypatch.setattr(world.cluster, "proxy", refuse)

    assert [only(world, node).unread.how for node in ("gpu-1", "gpu-2")] == [
        "Ask for get on pods/proxy in monitoring."
    ] * 2
    assert len(asked) == 1


def test_reading_is_bounded_and_stops_when_nobody_looks(demo, monkeypatch):
    world, release, started = demo("xid"), threading.Event(), threading.Semaphore(0)
    nodes, asked = tuple(Node(Metadata(name=f"n{number}")) for number in range(3 * READERS)), []
    views = list(Fleet(Evidence(world.clock.now(), objects={"Node": nodes})).nodes.values())

    def hang(_, view):
        asked.append(view.name)
        started.release()
        release.wait()
        return Unread("slow")

    monkeypatch.setattr("gputui.sources.gpu_sources.GpuSources.read", hang)
    meter = LiveMeter(world.session.world.collector)

    meter.want(views)
    assert all(started.acquire(timeout=30) for _ in range(READERS))
    meter.want(views)
    meter.want(())
    release.set()
    meter.read(())

    assert len(asked) == READERS


def test_watching_gives_a_history(demo):
    (usage,), _ = demo("xid").session.gpus("gpu-3", seconds=10)

    assert len({sample.utilization_pct for sample in usage.devices[0].history}) > 3


def test_a_capture_keeps_the_figures_and_their_holders(demo, tmp_path):
    (path := tmp_path / "capture.json").write_bytes(demo("xid").session.capture(["gpu-2"]))

    done = CliRunner().invoke(main, ["gpus", "--from", str(path), "-o", "json"])

    nodes = {node["node"]: node for node in json.loads(done.stdout)["nodes"]}
    assert (nodes["gpu-2"]["holders"][0]["idle_gpus"], nodes["gpu-2"]["recorded"]) == (2, True)
    assert nodes["gpu-3"]["devices"][0]["processes"][0]["name"] == "python3"
    assert (nodes["gpu-1"]["devices"], nodes["gpu-1"]["holders"][0]["activity"]) == ([], "unknown")


@pytest.mark.parametrize(
    ("case", "arguments", "status", "said"),
    [
        ("operator-mig-mixed", ["--node", "r6-compute"], 0, "MIG device 0/"),
        ("operator-no-host-access", [], 3, "they were not recorded"),
        ("operator-mig-mixed", ["--node", "nowhere"], 2, "there is no node nowhere"),
        ("operator-mig-mixed", ["--for", "5"], 2, "not both"),
    ],
)
def test_exit_status(case, arguments, status, said):
    done = CliRunner().invoke(main, ["gpus", "--from", str(CASES / f"healthy/{case}.yaml"), *arguments])

    assert (done.exit_code, said in done.output) == (status, True)
