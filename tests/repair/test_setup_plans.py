"""The checklist and the plan for each kind of node, from captures."""

import json
import subprocess
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from gputui.cli.main import main
from gputui.demo.host_files import cdi_spec
from gputui.repair.assessment import assess
from gputui.repair.plan import Request
from gputui.repair.remedies import REMEDIES
from gputui.repair.remedies.base import Site
from gputui.repair.setup_choices import REMEDY, Choices
from gputui.repair.setup_review import review
from gputui.repair.steps.files import WriteFile
from gputui.reports.checklist import script
from gputui.sources.recorded.capture import from_capture
from gputui.stack.configs import read_toml
from gputui.stack.fleet import Fleet
from gputui.stack.toolkit import HOST_CONFIG

CAPTURES = Path(__file__).parent / "new_nodes"
WRAPPER = "/usr/bin/nvidia-container-runtime"
SLOT = "/sys/bus/pci/devices/0000:17:00.0"
CONTAINERD = "/etc/containerd/config.toml"


class Node:
    """A capture, which a test may alter before it asks."""

    def __init__(self, name="kubeadm-containerd-1.7"):
        self.capture = yaml.safe_load((CAPTURES / f"{name}.yaml").read_text())
        self.object, self.host = self.capture["objects"][0], self.capture["hosts"]["gpu-1"]
        self.files, self.probes = self.host["files"], self.host["probes"]

    def without(self, *parts):
        gone = {"driver": ("nvidia-smi", "libnvidia", "/proc/driver"), "toolkit": ("nvidia-c",)}
        for path in [path for path in self.files if any(word in path for part in parts for word in gone[part])]:
            del self.files[path]
        if "driver" in parts:
            self.files |= {"/proc/modules": "", f"{SLOT}/uevent": "PCI_ID=10DE:27B8\n"}
            del self.probes["nvidia-smi"], self.host["nvml"]
        if "toolkit" in parts:
            self.probes["toolkit-version"] = {"exit": 127}
        return self

    def running(self, system):
        self.object["status"]["nodeInfo"]["osImage"] = system
        return self

    def beside(self, kind, name, **fields):
        self.capture["objects"].append({"apiVersion": "v1", "kind": kind, "metadata": {"name": name}} | fields)
        return self

    def with_plugin(self, version="v0.17.4", **pod):
        container = {"name": "nvidia-device-plugin-ctr", "image": f"nvcr.io/nvidia/k8s-device-plugin:{version}"}
        return self.beside("DaemonSet", "theirs", spec={"template": {"spec": {"containers": [container], **pod}}})

    @property
    def fleet(self):
        return Fleet(from_capture(self.capture, "capture"))

    def checklist(self, helm=True, **choices):
        return review(assess(self.fleet, "gpu-1"), "gpu-1", Choices(**choices), helm)

    def item(self, name, **choices):
        return next(item for item in self.checklist(**choices).items if item.id == name)

    def site(self, **choices):
        fleet, request = self.fleet, Request(REMEDY, "gpu-1", setup=Choices(**choices))
        return Site(fleet.nodes["gpu-1"], fleet, request, cdi_spec(["GPU-6f1b43ae"], "570.133.20"))

    def blocker(self, **choices):
        last = REMEDIES[REMEDY].checks(self.site(**choices))[-1]
        return last.detail if last.state == "blocked" else None

    def plan(self, **choices):
        assert self.blocker(**choices) is None
        return REMEDIES[REMEDY].draft(self.site(**choices))


def written(plan):
    return {step.path: step.after.content.decode() for step in plan.steps if isinstance(step, WriteFile)}


def steps(plan, kind):
    return [step for step in plan.steps if type(step).__name__ == kind]


def created(plan):
    return {step.ref.kind: step for step in steps(plan, "CreateObject")}


def plugin_pod(plan):
    return created(plan)["DaemonSet"].fields["spec"]["template"]["spec"]


def runtimes(text, section="io.containerd.grpc.v1.cri"):
    return read_toml(text)["plugins"][section]["containerd"]


@pytest.mark.parametrize(
    ("name", "file", "unit", "plugin", "handler"),
    [
        ("kubeadm-containerd-1.7", CONTAINERD, "containerd", "v0.17.4", "nvidia"),
        ("kubeadm-containerd-2", CONTAINERD, "containerd", "v0.20.0", "nvidia"),
        ("kubeadm-cri-o", "/etc/crio/crio.conf.d/99-nvidia.conf", "crio", "v0.17.4", "nvidia"),
        ("k3s", "/etc/rancher/k3s/config.yaml.d/99-gputui-nvidia.yaml", "k3s", "v0.18.1", None),
        # Toolkit 1.18.0 breaks every later plugin.
        ("rke2", "/etc/rancher/rke2/config.yaml.d/99-gputui-nvidia.yaml", "rke2-agent", "v0.17.4", None),
        (
            "microk8s",
            "/var/snap/microk8s/current/args/containerd-template.toml",
            "snap.microk8s.daemon-containerd",
            "v0.17.4",
            "nvidia-container-runtime",
        ),
    ],
)
def test_each_distribution_gets_its_own_engine_configured_and_a_protected_plugin(name, file, unit, plugin, handler):
    plan = Node(name).plan()

    assert list(written(plan))[-1] == file
    assert [(step.action, step.unit) for step in steps(plan, "ControlService")] == [("restart", f"{unit}.service")]
    (container,) = plugin_pod(plan)["containers"]
    assert container["image"] == f"nvcr.io/nvidia/k8s-device-plugin:{plugin}"
    assert container["securityContext"]["privileged"]
    assert {"name": "PASS_DEVICE_SPECS", "value": "true"} in container["env"]
    assert (created(plan)["RuntimeClass"].fields["handler"] if "RuntimeClass" in created(plan) else None) == handler
    assert steps(plan, "ArmRevert")[0].seconds > REMEDIES[REMEDY].timeout
    assert type(plan.steps[-1]).__name__ == "SmokeTest"


def test_containerd_1_7_keeps_runc_and_gains_the_default():
    table = runtimes(written(Node().plan())[CONTAINERD])

    assert table["default_runtime_name"] == "nvidia"
    assert {name: each["options"] for name, each in table["runtimes"].items()} == {
        "runc": {"SystemdCgroup": True},
        "nvidia": {"SystemdCgroup": True, "BinaryName": WRAPPER},
    }


@pytest.mark.parametrize(("folder", "systemd"), [(None, True), ("kubepods.slice", True), ("kubepods", False)])
def test_containerd_2_with_no_file_gets_the_cgroup_driver_that_the_kubelet_uses(folder, systemd):
    node = Node("kubeadm-containerd-2")
    node.files |= {f"/sys/fs/cgroup/{folder}/cgroup.procs": None} if folder else {}

    text = written(node.plan())[CONTAINERD]

    assert read_toml(text)["version"] == 3
    defined = runtimes(text, "io.containerd.cri.v1.runtime")["runtimes"]
    assert {name: each["options"]["SystemdCgroup"] for name, each in defined.items()} == dict.fromkeys(
        ("runc", "nvidia"), systemd
    )


def test_crun_is_never_left_with_the_legacy_hook():
    files = written(Node("kubeadm-cri-o").plan())

    assert list(files)[:2] == ["/etc/cdi/nvidia.yaml", HOST_CONFIG]
    assert read_toml(files[HOST_CONFIG])["nvidia-container-runtime"]["mode"] == "cdi"
    assert "--output=/etc/cdi/nvidia.yaml" in files["/etc/systemd/system/gputui-cdi-refresh.service"]
    nvidia = read_toml(files["/etc/crio/crio.conf.d/99-nvidia.conf"])["crio"]["runtime"]["runtimes"]["nvidia"]
    assert (nvidia["runtime_path"], nvidia["monitor_path"]) == (WRAPPER, "/usr/libexec/crio/conmon")


def test_the_toolkit_is_told_where_cri_o_keeps_runc():
    node = Node("kubeadm-cri-o")
    del node.files["/usr/bin/crun"], node.probes["oci-runtime-version"]
    assert node.item("toolkit").commands == ("dnf install -y runc",)

    node.files["/usr/libexec/crio/runc"] = None
    settings = read_toml(written(node.plan())[HOST_CONFIG])["nvidia-container-runtime"]
    assert settings == {"mode": "auto", "runtimes": ["/usr/libexec/crio/runc", "runc", "crun"]}


def test_generated_configs_are_changed_at_their_source():
    for name in ("k3s", "rke2"):
        assert list(written(Node(name).plan()).values()) == ["default-runtime: nvidia\n"]
    plan = Node("microk8s").plan()
    (template,) = written(plan).values()
    assert runtimes(template)["default_runtime_name"] == "nvidia-container-runtime"
    assert "${RUNTIME_TYPE}" in template
    assert steps(plan, "ControlService")[0].interrupts == ("kube-system/coredns",)


def test_keeping_the_default_runtime_takes_a_runtime_class():
    plan = Node().plan(keep_default_runtime=True)
    assert "default_runtime_name" not in runtimes(written(plan)[CONTAINERD])
    assert plugin_pod(plan)["runtimeClassName"] == "nvidia"

    found_by_k3s = Node("k3s").plan(keep_default_runtime=True)
    assert not any(step.on_host for step in found_by_k3s.steps)
    assert plugin_pod(found_by_k3s)["runtimeClassName"] == "nvidia"


@pytest.mark.parametrize(
    ("name", "socket", "config"),
    [
        ("kubeadm-containerd-2", None, None),
        ("kubeadm-cri-o", None, None),
        ("k3s", "/run/k3s/containerd/containerd.sock", "/var/lib/rancher/k3s/agent/etc/containerd/config.toml"),
        ("rke2", "/run/k3s/containerd/containerd.sock", "/var/lib/rancher/rke2/agent/etc/containerd/config.toml"),
        (
            "microk8s",
            "/var/snap/microk8s/common/run/containerd.sock",
            "/var/snap/microk8s/current/args/containerd-template.toml",
        ),
    ],
)
def test_the_operators_values_fit_the_distribution_and_spare_the_hosts_driver(name, socket, config):
    plan = Node(name).without("toolkit").plan(install="operator")

    (chart,) = steps(plan, "InstallChart")
    assert (chart.values["driver"], chart.values["toolkit"]["enabled"]) == ({"enabled": False}, True)
    variables = {each["name"]: each["value"] for each in chart.values["toolkit"].get("env", [])}
    assert (variables.get("CONTAINERD_SOCKET"), variables.get("CONTAINERD_CONFIG")) == (socket, config)
    assert ("RUNTIME_CONFIG_SOURCE" in variables) == (name == "microk8s")
    assert (written(plan), created(plan)) == ({}, {})


def test_the_operators_values_follow_the_cluster():
    node = Node().beside("Node", "cpu-1")
    node.beside(
        "Pod", "nfd", spec={"nodeName": "cpu-1", "containers": [{"name": "a", "image": "x/node-feature-discovery:v1"}]}
    )
    node.object["spec"] = {"taints": [{"key": "team", "value": "vision", "effect": "NoSchedule"}]}

    values = node.checklist(install="operator", registry="mirror.local/a", time_slices=3).helm_values

    assert (values["toolkit"]["enabled"], values["cdi"]["enabled"], values["nfd"]["enabled"]) == (False, False, False)
    assert "team" in [each["key"] for each in values["daemonsets"]["tolerations"]]
    assert values["driver"]["manager"]["repository"] == "mirror.local/a/nvidia/cloud-native"
    assert "replicas: 3" in values["devicePlugin"]["config"]["data"][values["devicePlugin"]["config"]["default"]]


def test_without_helm_the_values_and_the_command_are_given(tmp_path):
    found = Node("k3s").checklist(helm=False, install="operator")

    assert (found.state, found.current.id) == ("by-hand", "plugin")
    write, install = found.current.commands
    subprocess.run(["sh", "-c", write], cwd=tmp_path, check=True)
    assert yaml.safe_load((tmp_path / "gpu-operator-values.yaml").read_text()) == found.helm_values
    assert install.startswith("helm install gpu-operator") and install.endswith("--kube-context=k3s")


def test_a_driver_container_is_recommended_only_where_it_can_work():
    def approach(node):
        found = node.beside("Node", "cpu-1").checklist().approach
        return found.install, found.driver

    assert approach(Node().without("driver", "toolkit")) == ("operator", "container")
    assert Node().without("driver", "toolkit").checklist().approach.install == "plugin"
    locked, old, unloaded = (Node().without("driver", "toolkit") for _ in range(3))
    locked.files["/sys/kernel/security/lockdown"] = "none [integrity] confidentiality\n"
    old.files[f"{SLOT}/uevent"] = "PCI_ID=10DE:1DB4\n"
    unloaded.files["/usr/lib64/libnvidia-ml.so.550.54"] = None
    for node in (Node(), locked, old, unloaded, Node("kubeadm-containerd-2").without("driver", "toolkit")):
        assert approach(node) == ("plugin", "host")
        assert "A driver container will not do" in node.blocker(driver="container")


@pytest.mark.parametrize(
    ("system", "driver", "toolkit"),
    [
        ("Ubuntu 24.04.3 LTS", "ubuntu-drivers install --gpgpu nvidia:580-server-open", "apt-get install -y"),
        ("Debian GNU/Linux 12 (bookworm)", "/repos/debian12/x86_64/cuda-keyring", "apt-get install -y"),
        ("Rocky Linux 9.6 (Blue Onyx)", "dnf module install -y nvidia-driver:580-open", "dnf install -y --best"),
        ("Red Hat Enterprise Linux 10.0 (Coughlan)", "/rhel10/x86_64/cuda-rhel10.repo", "dnf install -y --best"),
    ],
)
def test_a_bare_node_gets_the_commands_for_its_system(system, driver, toolkit):
    node = Node().without("driver", "toolkit").running(system)

    commands = script(node.checklist())

    assert driver in commands
    assert f"{toolkit} nvidia-container-toolkit" in commands
    assert commands.splitlines()[-1].startswith("# ") and commands.count("reboot") == 1
    subprocess.run(["bash", "-n"], input=commands, text=True, check=True)
    assert node.blocker().startswith("Driver: not installed")


def test_a_system_that_is_not_known_gets_no_commands_and_its_name_stays_text():
    node = Node().without("driver")
    node.files["/etc/os-release"] = 'ID=debian\nVERSION_ID="$(reboot)"\nPRETTY_NAME="\x1b[2JOdd"\n'

    item = node.item("driver")

    assert (item.state, item.commands) == ("by-hand", ())
    assert item.next.endswith("package manager of Odd.")


def test_what_stands_in_the_drivers_way_is_named():
    node = Node().without("driver").running("Debian GNU/Linux 12 (bookworm)")
    node.files |= {f"{SLOT}/uevent": "DRIVER=nouveau\n", "/sys/kernel/security/lockdown": "none [integrity]\n"}
    commands = script(node.checklist())
    assert commands.index("blacklist nouveau") < commands.index("nvidia-open") < commands.index("mokutil --import")

    del node.files[f"{SLOT}/vendor"]
    assert node.checklist().current.found == "no NVIDIA GPU on the PCI bus"


def test_an_nvswitch_host_needs_the_fabric_manager_of_its_driver():
    node = Node()
    assert "fabric-manager" not in [item.id for item in node.checklist().items]
    node.files |= {"/sys/bus/pci/devices/07/vendor": "0x10de", "/sys/bus/pci/devices/07/class": "0x068000"}

    assert node.checklist().current.commands[0] == "apt-get install -y 'nvidia-fabricmanager-570=570.133.20-*'"


def test_joining_follows_the_plugin_that_is_there():
    node = Node().with_plugin(runtimeClassName="nvidia", nodeSelector={"accelerator": "nvidia"})
    node.object["spec"] = {"taints": [{"key": "team", "effect": "NoSchedule"}]}

    plan = node.plan()

    assert list(created(plan)) == ["RuntimeClass"]
    assert "default_runtime_name" not in runtimes(written(plan)[CONTAINERD])
    assert [step.edits[0].path[-1] for step in steps(plan, "PatchObject")] == ["accelerator", "tolerations"]
    # That plugin declares no devices, so the node must.
    assert 'mode = "cdi"' in written(plan)[HOST_CONFIG]
    assert "two plugins would fight" in node.blocker(install="operator")


def test_joining_an_operator_keeps_its_driver_container_off_the_hosts_driver():
    plan = Node().beside("ClusterPolicy", "cluster-policy").plan()

    (patch,) = steps(plan, "PatchObject")
    assert {edit.path[-1]: edit.after for edit in patch.edits} == {
        "feature.node.kubernetes.io/pci-10de.present": "true",
        "nvidia.com/gpu.deploy.driver": "false",
    }
    assert (written(plan), created(plan), steps(plan, "InstallChart")) == ({}, {}, [])


def test_a_known_bad_pair_is_not_made():
    assert "plugin 0.18.0 with toolkit 1.18.0" in Node("rke2").with_plugin("v0.18.0").blocker()
    assert "plugin 0.20.0 with toolkit 1.18.0" in Node("rke2").blocker(install="operator")


def test_nothing_is_installed_where_a_plugin_could_be_hiding():
    unlisted = Node()
    unlisted.capture["listed"].remove("DaemonSet")
    status = {"allocatable": {"nvidia.com/gpu": "4"}, "conditions": [{"type": "Ready", "status": "True"}]}
    unrecognised = Node().beside("Node", "gpu-2", status=status)

    assert (unlisted.checklist().state, unrecognised.checklist().state) == ("not-seen", "by-hand")
    assert "DaemonSet" in unlisted.blocker()
    assert "does not recognise" in unrecognised.blocker()


def test_a_toolkit_config_that_cannot_be_edited_blocks_the_setup_but_not_the_diagnosis():
    node = Node("kubeadm-cri-o")
    node.files[HOST_CONFIG] = 'nvidia-container-runtime = "odd"\n'

    assert "is not a table" in node.blocker()
    assert [finding.cause for finding in assess(node.fleet).diagnosis.problems] == ["plugin-missing"]


def test_gpus_that_are_split_already_are_not_offered_whole():
    node = Node()
    node.host["nvml"]["gpus"][0]["mig_enabled"] = True

    assert {"name": "MIG_STRATEGY", "value": "mixed"} in plugin_pod(node.plan())["containers"][0]["env"]
    assert "split by MIG" in node.blocker(time_slices=2)


def check(capture, *arguments):
    return CliRunner().invoke(main, ["setup", "--check", "--from", str(capture), *arguments])


def test_the_check_is_json_in_order_with_a_reason_for_each_item():
    result = check(CAPTURES / "k3s.yaml", "-o", "json")

    found = json.loads(result.stdout)
    assert (result.exit_code, found["version"], found["node"], found["state"]) == (1, 1, "gpu-1", "to-do")
    assert " ".join(item["id"] for item in found["items"]) == (
        "node approach gpu modules driver toolkit runtime cdi runtime-class placement plugin allocatable "
        "smoke-pod sharing"
    )
    assert all(item["found"] and item["why"] for item in found["items"])


@pytest.mark.parametrize(
    "capture", sorted(CAPTURES.parents[1].glob("diagnosis/cases/*/*.expect.yaml")), ids=lambda p: p.name
)
def test_a_node_is_ready_exactly_where_the_diagnosis_finds_it_healthy(capture):
    document = yaml.load(Path(str(capture).replace(".expect", "")).read_text(), yaml.CSafeLoader)
    assessment = assess(Fleet(from_capture(document, capture.name)))

    for name, verdict in assessment.verdicts.items():
        found = review(assessment, name, Choices(), helm_found=True)
        if verdict.state != "healthy" or capture.parent.name == "healthy":
            assert (found.state == "ready") == (verdict.state == "healthy"), (name, found.current)


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--registry", "https://mirror.local"], "--registry takes HOST"),
        (["--chart", "/no/such/chart"], "there is no file or folder"),
        (["--chart=--post-renderer=x://y"], "--chart takes"),
        (["--mig-profile", "big"], "such as 1g.10gb"),
        (["--time-slices", "1"], "not in the range"),
        (["--time-slices", "2", "--mig-profile", "1g.5gb"], "not both"),
        (["--install", "plugin", "--driver", "container"], "only the GPU Operator"),
        (["--node", "gpu-9"], "there is no node gpu-9"),
        (["--yes"], "--check changes nothing"),
    ],
)
def test_bad_usage_names_its_cause(arguments, complaint):
    result = check(CAPTURES / "k3s.yaml", *arguments)

    assert (result.exit_code, complaint in result.output) == (2, True), result.output
