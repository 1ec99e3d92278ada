"""First-time setup on the real cluster. Helm is the real one too."""

import json

from tests.lab import manifests, scenarios
from tests.lab.commands import gputui, host_files, leftovers, roll_back, terminal
from tests.lab.layout import GPU_COUNT
from tests.lab.standins.gpu_operator import NFD_LABEL

MIRROR = "mirror.invalid:5000/gpu"


def checklist(lab, *arguments, status):
    done = lab.run(["gputui", "setup", "--check", "-o", "json", *arguments])
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def configuration(lab):
    objects = lab.kubectl("get", "daemonsets,runtimeclasses,pods,configmaps", "-A", "-o", "name").split()
    runtimes = json.loads(lab.run(["crictl", "info"], check=True).stdout)["config"]["containerd"]
    # The controller manager makes these in its own time.
    ours = [name for name in objects if "kube-root-ca" not in name and "apiserver" not in name]
    return host_files(lab), ours, lab.get("node", lab.node)["metadata"]["labels"], runtimes, lab.allocatable()


def test_unattended_from_a_mirror_to_gpus_that_survive_a_reload_and_back(lab):
    scenarios.new_node(lab)
    image = "nvidia/k8s-device-plugin:v0.17.4"
    lab.run(["ctr", "-n", "k8s.io", "images", "tag", f"nvcr.io/{image}", f"{MIRROR}/{image}"], check=True)
    before, options = configuration(lab), ("--registry", MIRROR, "--time-slices", "2")
    assert checklist(lab, *options, status=1)["state"] == "to-do"
    gputui(lab, "setup", "--dry-run", *options)
    assert (configuration(lab), lab.writes()) == (before, [])

    output = gputui(lab, "setup", "--yes", *options)

    assert "the smoke pod sees GPU 0" in output
    assert lab.allocatable() == 2 * GPU_COUNT
    assert lab.pods(scenarios.STATIC_PLUGIN)[0]["spec"]["containers"][0]["image"] == f"{MIRROR}/{image}"
    writes = len(lab.writes())
    assert checklist(lab, *options, status=0)["risks"] == []
    gputui(lab, "setup", "--yes", *options)
    assert len(lab.writes()) == writes

    scenarios.start_workload(lab)
    scenarios.reload_and_restart_kubelet(lab)
    lab.wait_for(lambda: lab.logs(scenarios.STATIC_PLUGIN).count("Registered device") > 1, "a second registration")
    lab.wait_for_gpus(2 * GPU_COUNT)
    lab.run_gpu_pod(runtime_class="nvidia")
    assert "Unknown Error" not in lab.logs(scenarios.STATIC_PLUGIN) + lab.logs(scenarios.WORKLOAD)
    lab.kubectl("delete", "deployment", "trainer", "--cascade=foreground")

    roll_back(lab)
    assert (configuration(lab), leftovers(lab)) == (before, [])


def test_through_the_app_to_a_gpu_pod_and_back(lab):
    scenarios.new_node(lab)
    before = configuration(lab)

    with terminal(lab, ["gputui", "setup"]) as app:
        app.wait_for("needs changes that gputui can make")
        app.press("f")
        app.wait_for("Arm a timer")
        assert lab.writes() == []
        app.press("Tab", "Enter")
        assert "the smoke pod sees GPU" in app.wait_for("✔ FIXED")
        lab.run_gpu_pod()
        app.press("Escape")
        app.wait_for("is ready for GPU pods")

        app.press("h")
        app.wait_for("✔ fixed")
        app.press("u")
        app.wait_for("Delete DaemonSet")
        app.press("Tab", "Enter")
        app.wait_for("✔ ROLLED BACK")

    assert (configuration(lab), leftovers(lab)) == (before, [])


def test_the_operator_is_installed_with_helm_and_leaves_the_hosts_driver_alone(lab):
    scenarios.new_node(lab)
    for name, text in manifests.operator_chart("v23.9.1").items():
        lab.write(f"/root/chart/{name}", text)
    lab.kubectl("label", "node", lab.node, f"{NFD_LABEL}=true")
    files = host_files(lab)

    gputui(lab, "setup", "--yes", "--install", "operator", "--chart", "chart")

    assert lab.get("clusterpolicy", "cluster-policy")["spec"]["driver"]["enabled"] is False
    assert lab.pods(scenarios.DRIVER) == []
    lab.run_gpu_pod()
    assert checklist(lab, status=0)["approach"]["existing"] == "ClusterPolicy cluster-policy"

    roll_back(lab)
    assert lab.run(["helm", "list", "-A", "-q"], check=True).stdout.strip() == ""
    assert (lab.get("clusterpolicies")["items"], lab.allocatable()) == ([], 0)
    assert (host_files(lab), leftovers(lab)) == (files, [])
