"""Remedies for one wrong setting, on the real node."""

import json

from tests.lab import configs, manifests, scenarios
from tests.lab.commands import advice, diagnosis, fix, plugin_spec, roll_back
from tests.lab.standins import paths
from tests.lab.test_remedies import assert_recovered


def causes(lab):
    return [finding["cause"] for finding in diagnosis(lab)["findings"] if finding["severity"] != "info"]


def test_label_node_and_tolerate_taint(lab):
    plugin = manifests.static_plugin("0.17.4")
    plugin["spec"]["template"]["spec"]["nodeSelector"] = {"nvidia.com/gpu.present": "true"}
    lab.apply(plugin)
    before = plugin_spec(lab)

    fix(lab, "label-node")

    assert_recovered(lab)
    lab.kubectl("taint", "node", lab.node, "team=vision:NoExecute")
    lab.wait_for(lambda: not lab.pods(scenarios.STATIC_PLUGIN), "the taint to evict the plugin")
    lab.wait_for_gpus(0)
    # The taints of a node that has just joined may be about to be lifted.
    assert diagnosis(lab)["nodes"] == {lab.node: "in-progress"}
    fix(lab, "tolerate-taint")
    assert lab.allocatable() == 2
    roll_back(lab)
    assert plugin_spec(lab) == before


def test_create_runtime_class(lab):
    plugin = manifests.static_plugin("0.17.4")
    plugin["spec"]["template"]["spec"]["runtimeClassName"] = "nvidia"
    lab.apply(plugin)
    lab.wait_for(lambda: causes(lab) == ["runtime-class-missing"], "the DaemonSet controller's refusal")

    fix(lab)

    assert_recovered(lab)
    roll_back(lab)
    assert lab.get("runtimeclasses")["items"] == []


def test_unpause_operands(lab):
    scenarios.operator_healthy(lab)
    label = "nvidia.com/gpu.deploy.device-plugin"
    lab.kubectl("label", "--overwrite", "node", lab.node, f"{label}=paused-for-driver-upgrade")
    lab.wait_for_gpus(0)

    fix(lab, "unpause-operands")

    assert lab.get("node", lab.node)["metadata"]["labels"][label] == "true"
    assert_recovered(lab)


def test_correct_toolkit_config(lab):
    wrong = configs.toolkit(root="/run/nvidia/driver")
    lab.write(paths.TOOLKIT_CONFIG, wrong)
    lab.apply(manifests.static_plugin("0.17.4"))
    scenarios.wait_for_back_off(lab, scenarios.STATIC_PLUGIN)
    assert advice(lab) == ("toolkit-driver-root-wrong", ["correct-toolkit-config"])

    fix(lab)

    assert_recovered(lab)
    roll_back(lab)
    assert lab.read(paths.TOOLKIT_CONFIG) == wrong


def test_load_drop_in(lab):
    complete = configs.containerd()
    without = configs.containerd("runc").partition('[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.nvidia')[0]
    lab.run(["mkdir", "/etc/containerd/config.d"], check=True)
    lab.write("/etc/containerd/config.d/99-nvidia.toml", complete)
    lab.write(configs.CONTAINERD_CONFIG, without)
    lab.run(["systemctl", "restart", "containerd"], check=True)
    lab.apply(manifests.static_plugin("0.18.0"))
    scenarios.wait_for_back_off(lab, scenarios.STATIC_PLUGIN)
    assert advice(lab) == ("runtime-dropin-not-loaded", ["load-drop-in"])

    fix(lab)

    assert_recovered(lab)
    roll_back(lab)
    assert lab.read(configs.CONTAINERD_CONFIG) == without


def test_recreate_workloads_and_raise_plugin_memory(lab):
    scenarios.device_access_lost(lab, workload=True)
    old = lab.pods(scenarios.WORKLOAD)[0]["metadata"]["uid"]
    limit = [
        {"op": "add", "path": "/spec/template/spec/containers/0/resources", "value": {"limits": {"memory": "512Mi"}}}
    ]
    lab.kubectl(
        "patch", "-n", "kube-system", "ds", "nvidia-device-plugin-daemonset", "--type=json", "-p", json.dumps(limit)
    )
    lab.wait_for_gpus(2)

    fix(lab, "recreate-workloads", "--interrupt-workloads")
    fix(lab, "raise-plugin-memory")

    assert old not in [pod["metadata"]["uid"] for pod in lab.pods(scenarios.WORKLOAD)]
    assert plugin_spec(lab)["template"]["spec"]["containers"][0]["resources"] == {"limits": {"memory": "1Gi"}}
    assert_recovered(lab)
