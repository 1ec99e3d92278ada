"""A node beside its peer, and what changed on it."""

import json
from datetime import timedelta

import pytest
import yaml
from click.testing import CliRunner

from gputui.cli.main import main
from gputui.demo.cluster import stamp
from gputui.diagnosis.comparison import compare
from gputui.diagnosis.timeline import timeline
from gputui.errors import GputuiError
from gputui.evidence.objects import Ref
from gputui.repair.assessment import assess
from gputui.reports import changes
from gputui.reports import gpus as words
from gputui.sources.meters import RecordedMeter
from gputui.sources.recorded.capture import from_capture
from gputui.stack.fleet import Fleet
from gputui.stack.operator import MIG_CONFIG
from gputui.stack.toolkit import HOST_CONFIG
from tests.diagnosis.test_cases import CASES
from tests.gpus.hosts import with_hosts
from tests.simulated import NODE

CONTAINERD = "/etc/containerd/config.toml"
RELOADED = CASES / "core/unhealthy-after-daemon-reload.yaml"


def beside_gpu_4(world):
    verdicts = assess(Fleet(with_hosts(world, "gpu-4"))).verdicts
    return compare(verdicts["gpu-3"], verdicts["gpu-4"])


def differing(comparison):
    return {(row.group, row.name): (row.node, row.peer) for row in comparison.rows if row.state == "differs"}


def told(world):
    return [(entry.kind, entry.text, entry.symptom) for entry in world.session.timeline("gpu-3").entries]


@pytest.mark.parametrize(
    ("scenario", "group", "name", "values"),
    [
        ("crun", HOST_CONFIG, "nvidia-container-runtime.runtimes", ('["crun"]', '["runc", "crun"]')),
        ("discovery", "versions", "toolkit", ("1.18.0", "1.17.8")),
        ("driver-conflict", "versions", "driver", ("550.163.01", "570.133.20")),
        ("runtime-not-used", "host", "default runtime", ("runc", "nvidia")),
        ("stale-cdi", "/etc/cdi/nvidia.yaml", "file", ("present", "(none)")),
        ("tainted", "node", "taints", ("team=vision:NoSchedule", "(none)")),
        ("unlabelled", "labels", "nvidia.com/gpu.present", ("(none)", "true")),
    ],
)
def test_the_cause_is_among_the_differences(demo, scenario, group, name, values):
    assert differing(beside_gpu_4(demo(scenario)))[group, name] == values


def test_what_was_not_seen_is_neither_equal_nor_different(demo):
    comparison = demo("crun").session.compare("gpu-3")

    states = {(row.group, row.name): row.state for row in comparison.rows}
    assert states["versions", "toolkit"] == states["versions", "driver"] == states[HOST_CONFIG, "file"] == "unknown"
    assert comparison.not_seen[0].what == f"host {comparison.peer}"


def test_a_difference_in_secrets_is_told_without_them(demo):
    world = demo("daemon-reload")
    for name in ("gpu-3", "gpu-4"):
        machine = world.simulation.machines[name]
        machine.write(CONTAINERD, machine.read(CONTAINERD) + f'[plugins.x.registry]\nlogin = "S3CRET-{name}"\n')

    comparison = beside_gpu_4(world)

    assert (CONTAINERD, "comments, layout or withheld settings") in differing(comparison)
    assert "S3CRET" not in repr(comparison)


def test_cdi_specs_are_compared_without_their_uuids(demo):
    world = demo("stale-cdi")
    peer = world.simulation.machines["gpu-4"]
    peer.write("/etc/cdi/nvidia.yaml", peer.run(["nvidia-ctk", "cdi", "generate"]).stdout)

    found = {name: values for (group, name), values in differing(beside_gpu_4(world)).items() if "cdi" in group}

    assert found == {"driver": ("550.163.01", "570.133.20")}


def test_the_peer_is_healthy_and_of_the_same_kind(demo):
    world = demo("xid")
    world.edit(Ref("Node", "gpu-1"), ("metadata", "labels", "nvidia.com/gpu.product"), "NVIDIA-L4")
    world.edit(Ref("Node", "gpu-2"), ("status", "conditions"), [{"type": "Ready", "status": "False"}])
    assert world.session.compare("gpu-3").peer == "gpu-4"

    for name in ("gpu-1", "gpu-4"):
        world.edit(Ref("Node", name), ("status", "conditions"), [{"type": "Ready", "status": "False"}])
    with pytest.raises(GputuiError, match="no healthy GPU node"):
        world.session.compare("gpu-3")
    assert world.session.compare("gpu-3", "gpu-2").peer_state == "broken"


def test_the_reload_and_the_restart_come_just_before_the_fault():
    done = CliRunner().invoke(main, ["timeline", "--from", str(RELOADED), "--node", "ml-iad-24", "-o", "json"])

    found = json.loads(done.stdout)
    kinds = [entry["kind"] for entry in found["entries"] if entry["time"] < found["first_sign"]]
    assert (kinds[2:4], kinds[-5:]) == (["reboot", "driver"], ["systemd", *["kubelet"] * 4])
    assert found["first_sign"].endswith("13:10:49Z")


def test_a_mig_change_and_a_rollout_are_dated_by_their_field_managers(demo):
    world = demo("xid")
    time = stamp(world.clock.now() - timedelta(hours=1))
    label = {
        "manager": "kubectl-label",
        "time": time,
        "fieldsV1": {"f:metadata": {"f:labels": {f"f:{MIG_CONFIG}": {}}}},
    }
    world.edit(NODE, ("metadata", "labels", MIG_CONFIG), "all-1g.10gb")
    world.edit(NODE, ("metadata", "managedFields"), [label])
    world.edit(world.daemonset(), ("spec", "minReadySeconds"), 1)
    world.edit(
        world.daemonset(),
        ("metadata", "managedFields"),
        [{"manager": "helm", "time": time, "fieldsV1": {"f:spec": {}}}],
    )

    assert told(world)[-4:-1] == [
        ("MIG", f"Last change by kubectl-label, which set {MIG_CONFIG}=all-1g.10gb", False),
        ("rollout", "DaemonSet kube-system/nvidia-device-plugin was changed by helm", False),
        ("GPU", "Xid 79 on 0000:47:00", True),
    ]


def test_repeats_are_folded_around_the_fault_and_containers_are_left_out(demo):
    world = demo("xid")
    lines = ("Reloading.", "Started cri-containerd-9f.scope - libcontainer container 9f.")
    times = [world.clock.now() - timedelta(minutes=minutes) for minutes in range(595, 0, -10)]
    world.host.journal = "".join(world.host.log_line(t, f"gpu-3 systemd[1]: {line}") for t in times for line in lines)

    found = world.session.timeline("gpu-3")

    kept = [(changes.offset(entry, found), entry.times) for entry in found.entries if entry.source == "journal"]
    assert kept == [("-5 min", 56), ("+35 min", 4)]


def test_a_repaired_node_has_no_symptoms_and_shows_the_repair(demo):
    world = demo("daemon-reload")
    world.fix("restart-plugin")

    assert world.session.timeline("gpu-3").first_sign is None
    assert [text for kind, text, _ in told(world) if kind == "repair"][-1].startswith("restart-plugin: ")


def test_every_recorded_case_can_be_shown_and_no_healthy_node_has_a_symptom():
    for path in CASES.glob("*/*.expect.yaml"):
        text = path.with_name(path.name.replace(".expect", "")).read_text()
        evidence = from_capture(yaml.load(text, yaml.CSafeLoader), path.name)
        verdicts = list(assess(Fleet(evidence)).verdicts.values())
        for verdict in verdicts:
            itself, found = compare(verdict, verdict), timeline(verdict)
            assert not differing(itself), path.name
            assert verdict.view.name in changes.comparison_text(compare(verdict, verdicts[0]), True)
            assert verdict.state == "broken" or "✖" not in changes.timeline_text(found).partition("\n")[2]
            assert words.as_text([RecordedMeter({}).usage(verdict.view)], evidence, True)


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (["compare", "--node", "ml-iad-24"], 0, "≠ allocatable"),
        (["compare", "--node", "ml-iad-24", "--all"], 0, "= default runtime"),
        (["compare", "--node", "ml-iad-24", "--peer", "ml-iad-24"], 2, "its own peer"),
        (["compare", "--node", "ml-iad-24", "--peer", "nowhere"], 2, "there is no node nowhere"),
        (["timeline", "--node", "nowhere"], 2, "there is no node nowhere"),
        (["timeline", "--node", ""], 2, "there is no node"),
    ],
)
def test_commands(arguments, status, said):
    done = CliRunner().invoke(main, [*arguments, "--from", str(RELOADED)])

    assert (done.exit_code, said in done.output) == (status, True)
