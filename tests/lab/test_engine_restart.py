"""Changes that can take the node away: the check before the restart, and the revert on the node."""

from tests.lab import configs, scenarios
from tests.lab.commands import (
    fix,
    fix_arguments,
    gputui,
    held_at,
    host_files,
    is_cordoned,
    kill_at,
    leftovers,
    roll_back,
    timer_is_armed,
)
from tests.lab.layout import PLAIN_USR
from tests.lab.standins import paths


def engine_stops(lab):
    return lab.read(paths.JOURNAL).count("Stopped containerd")


def default_runtime(lab):
    return lab.run(["crictl", "info"]).stdout.partition('"defaultRuntimeName": "')[2].partition('"')[0]


def fire_the_timer(lab):
    assert timer_is_armed(lab)
    lab.run([paths.HARDWARE, "pass-time", "1000"], check=True)
    is_busy = ["systemctl", "is-active", "gputui-revert.timer", "gputui-revert.service"]
    lab.wait_for(lambda: lab.run(is_busy).returncode, "the timed revert to end")


def test_an_invalid_configuration_is_taken_back_without_a_restart(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    # Someone's mistake, which the running engine has not read.
    lab.write(configs.CONTAINERD_CONFIG, f'oom_score = "low"\n{lab.read(configs.CONTAINERD_CONFIG)}')
    original, stops = host_files(lab), engine_stops(lab)

    output = fix(lab, "configure-runtime", status=1)

    assert "config dump` failed" in " ".join(output.split())
    assert "The changes were rolled back" in output
    assert (host_files(lab), engine_stops(lab), leftovers(lab)) == (original, stops, [])


def test_an_engine_that_does_not_start_is_brought_back_by_the_run_or_by_the_timer(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    refuses = f"""[ $# = 0 ] && grep -q 'default_runtime_name = "nvidia"' {configs.CONTAINERD_CONFIG} && exit 1"""
    lab.write("/tmp/containerd", f'#!/bin/sh\n{refuses}\nexec {PLAIN_USR}/bin/containerd "$@"\n')
    lab.run(["install", "/tmp/containerd", "/usr/bin/containerd"], check=True)
    original = host_files(lab)

    assert "The changes were rolled back" in fix(lab, "configure-runtime", status=1)
    assert (host_files(lab), default_runtime(lab), leftovers(lab)) == (original, "runc", [])

    lab.wait_for(lambda: lab.run(["gputui", *fix_arguments(lab, "--dry-run")]).returncode == 0, "the node to settle")
    kill_at(lab, "before record 1 Judged", *fix_arguments(lab, "configure-runtime"))
    assert default_runtime(lab) == ""
    fire_the_timer(lab)

    assert (host_files(lab), default_runtime(lab)) == (original, "runc")
    roll_back(lab)
    assert leftovers(lab) == []


def test_a_revert_that_fires_after_the_proof_is_not_called_fixed(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    original = host_files(lab)

    with held_at(lab, "after record 1 Judged", *fix_arguments(lab, "configure-runtime")) as finish:
        assert default_runtime(lab) == "nvidia"
        fire_the_timer(lab)
        assert "has been undone since the proof" in " ".join(finish(status=1).split())

    assert (host_files(lab), default_runtime(lab)) == (original, "runc")
    gputui(lab, "resume", "last", "--yes")
    assert (default_runtime(lab), leftovers(lab)) == ("nvidia", [])
    lab.run_gpu_pod()


def test_the_timer_starts_a_stopped_kubelet_and_resuming_spares_pods_that_came_since(lab):
    scenarios.crun_denies_devices(lab)
    kill_at(lab, "after step ControlService Stop", *fix_arguments(lab, "--interrupt-workloads"))
    assert lab.run(["systemctl", "is-active", "kubelet"]).returncode

    fire_the_timer(lab)

    assert lab.run(["systemctl", "is-active", "kubelet"]).returncode == 0
    lab.kubectl("uncordon", lab.node)
    lab.apply(scenarios.manifests.metrics_server())
    lab.kubectl("rollout", "status", "-n", "kube-system", "deployment/metrics-server")
    assert "came since" in gputui(lab, "resume", "last", "--yes", status=3)
    roll_back(lab)
    assert (is_cordoned(lab), leftovers(lab)) == (False, [])
