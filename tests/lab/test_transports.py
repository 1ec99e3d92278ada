"""Other nodes' hosts, from a bastion: through a real sshd, and through a helper pod."""

import json

import pytest

from tests.lab import accounts, configs, scenarios
from tests.lab.bastion import BASTION, from_bastion, sshd
from tests.lab.commands import bound_to_shipped_roles, host_files, leftovers, module, terminal
from tests.lab.layout import REPO
from tests.lab.standins import paths

HELPERS = "gputui/helper"


def helpers(lab):
    return lab.kubectl("get", "pods,jobs,runtimeclasses", "-A", "-l", HELPERS, "-o", "name").split()


def diagnosed(lab, *arguments, status=1):
    return json.loads(from_bastion(lab, "diagnose", "-o", "json", *arguments, status=status))


def why_unseen(diagnosis):
    return next(gap["why"] for gap in diagnosis["not_seen"] if gap["what"] == "host gpu-1")


def test_one_contract_holds_for_all_transports(lab):
    scenarios.healthy(lab)
    suite = ["python", "-m", "pytest", "-q", "--noconftest", "-pno:cacheprovider", REPO / "tests/lab/host_contract.py"]
    with sshd(lab):
        done = lab.run(["env", f"PYTHONPATH={REPO}", *suite], timeout=600)

    assert done.returncode == 0, done.stdout + done.stderr
    assert helpers(lab) == []


@pytest.mark.parametrize("via", ["ssh", "pod"])
def test_regenerate_cdi_from_a_bastion_with_the_shipped_role(lab, via):
    scenarios.stale_cdi(lab)
    lab.kubectl("cordon", lab.node)
    lab.kubectl("taint", "node", lab.node, "nvidia.com/gpu=present:NoSchedule")
    original, repairer = host_files(lab), bound_to_shipped_roles(lab, "repairer")
    fix = ("fix", "regenerate-cdi", "--node", lab.node, "--yes")
    assert "--via ssh or --via pod" in " ".join(from_bastion(lab, *fix, status=3).split())

    with sshd(lab):
        assert f"confirmed to be {lab.node}" in " ".join(from_bastion(lab, *fix, "--via", via, env=repairer).split())
        assert (lab.allocatable(), leftovers(lab)) == (2, [])
        assert host_files(lab) != original

        # ssh is used again unasked, and a pod needs consent each time.
        if via == "pod":
            from_bastion(lab, "rollback", "last", "--yes", status=3, env=repairer)
        from_bastion(lab, "rollback", "last", "--yes", *["--via", via] * (via == "pod"), env=repairer)

    assert (host_files(lab), leftovers(lab)) == (original, [])


@pytest.mark.parametrize("via", ["ssh", "pod"])
def test_configure_runtime_from_a_bastion_outlasts_the_engines_restart(lab, via):
    scenarios.runc_is_default(lab, runtime_class=False)
    original = host_files(lab)

    with sshd(lab):
        output = from_bastion(lab, "fix", "configure-runtime", "--node", lab.node, "--yes", "--via", via)
        assert ("took our connection with it" in output) == (via == "pod")
        lab.run_gpu_pod()

        from_bastion(lab, "rollback", "last", "--yes", "--via", via)

    assert (host_files(lab), leftovers(lab)) == (original, [])
    assert lab.read(paths.JOURNAL).count("Stopped containerd") == 3


def test_the_helper_starts_under_runc_when_nvidias_runtime_is_broken_and_removes_itself(lab):
    scenarios.healthy(lab)
    lab.write(paths.TOOLKIT_CONFIG, configs.toolkit(runtimes=("no-such-runtime",)))

    capture = from_bastion(lab, "capture", "-", "--node", lab.node, "--via", "pod")
    assert "no-such-runtime" in json.loads(capture)["hosts"][lab.node]["files"][str(paths.TOOLKIT_CONFIG)]
    lab.wait_for(lambda: not helpers(lab), "the pod that could not start to go")

    lab.write(paths.TOOLKIT_CONFIG, configs.toolkit(mode="cdi"))
    arguments = ("fix", "regenerate-cdi", "--node", lab.node, "--yes", "--via", "pod")
    killed = lab.run([*BASTION, *module("interrupter", "kill", "after step WriteFile", *arguments)])
    assert "killed after step WriteFile" in killed.stdout, killed.stdout + killed.stderr
    assert helpers(lab)
    from_bastion(lab, "rollback", "last", "--yes", "--via", "pod")
    lab.wait_for(lambda: not helpers(lab), "the killed run's helper to remove itself")
    assert leftovers(lab) == []


def test_what_cannot_be_reached_says_why_and_nothing_is_written(lab):
    scenarios.crun_denies_devices(lab)
    original, fix = host_files(lab), ("fix", "use-runc", "--node", lab.node, "--yes", "--interrupt-workloads")
    lab.kubectl("label", "namespace", "default", "pod-security.kubernetes.io/enforce=baseline")

    assert "Connection refused" in why_unseen(diagnosed(lab, "--via", "ssh"))
    assert "--read-only" in from_bastion(lab, "diagnose", "--via", "pod", "--read-only", status=3)
    refusal = why_unseen(diagnosed(lab, "--via", "pod", "--helper-namespace", "default"))
    assert "PodSecurity" in refusal and "--via ssh" in refusal
    assert lab.writes() == []
    assert "use --via ssh" in " ".join(from_bastion(lab, *fix, "--via", "pod", status=3).split())

    with sshd(lab):
        assert diagnosed(lab, "--via", "ssh")["findings"][0]["cause"] == "crun-denies-devices"
        # A machine with the node's name, as in a cluster built from the same scripts.
        lab.write("/etc/machine-id", "another machine\n")
        lab.write("/tmp/boot_id", "another boot\n")
        boot = "unshare --mount sh -c 'mount --bind /tmp/boot_id /proc/sys/kernel/random/boot_id"
        namesake = f"""command="{boot}; eval \\"$SSH_ORIGINAL_COMMAND\\"'" """
        lab.write("/etc/ssh/authorized_keys", namesake + lab.read("/etc/ssh/authorized_keys"))
        assert "is not node gpu-1" in " ".join(from_bastion(lab, *fix, "--via", "ssh", status=3).split())

    assert (host_files(lab), leftovers(lab)) == (original, [])


def test_a_jump_host_and_a_sudo_password_in_the_app(lab):
    scenarios.stale_cdi(lab)
    accounts.add_engineer(lab)
    with sshd(lab):
        lab.write("/root/.ssh/config", f"Host {lab.node}\n  User ada\n  ProxyJump root@127.0.0.1\n")
        with terminal(lab, ["gputui"], become=BASTION) as window:
            window.wait_for("Press o to read")
            window.press("o")
            window.wait_for("sudo needs your password")
            window.press("p")
            window.wait_for("Password for sudo")
            window.enter(accounts.PASSWORD)
            window.wait_for("cdi-spec-stale  → regenerate-cdi")
            window.press("f")
            window.wait_for("--- /etc/cdi/nvidia.yaml")
            window.press("Tab", "Enter")
            window.wait_for("FIXED")

    assert (lab.allocatable(), leftovers(lab)) == (2, [])
    assert accounts.PASSWORD not in lab.run(["grep", "-r", "", "/var/lib/gputui"], check=True).stdout
