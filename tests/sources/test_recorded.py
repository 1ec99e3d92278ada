"""Every kind of file that `--from` takes, as people really save it."""

import gzip
import io
import json
import shutil
import tarfile
import zipfile
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from gputui.cli.main import main

CASES = Path(__file__).parents[1] / "diagnosis/cases"
RELOAD = (CASES / "core/unhealthy-after-daemon-reload.yaml").read_text()
XID = "NVRM: Xid (PCI:0000:17:00): 79, GPU has fallen off the bus.\n"


def run(source, content=None):
    done = CliRunner().invoke(main, ["diagnose", "--from", str(source), "-o", "json"], input=content)
    assert done.exception is None or isinstance(done.exception, SystemExit), done.exception
    return done


def findings(source="-", content=None):
    found = json.loads(run(source, content).stdout)["findings"]
    return [(each["cause"], each["nodes"]) for each in found if each["severity"] != "info"]


def as_json(text):
    return json.dumps(yaml.safe_load(text), indent="\t", sort_keys=True)


@pytest.mark.parametrize(
    "saved",
    [
        lambda: RELOAD.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda: RELOAD.encode("utf-16"),
        lambda: f"# From the night shift\n---\n{RELOAD}".encode(),
        lambda: RELOAD.replace("'2026-12-29T13:36:08Z'", "2026-12-29T13:36:08Z").encode(),
        lambda: f"me@box:~$ cat capture.yaml\n{RELOAD}me@box:~$ ".encode(),
        lambda: as_json(RELOAD).encode("utf-8-sig"),
        lambda: yaml.safe_dump(yaml.safe_load(RELOAD)).encode(),
        lambda: gzip.compress(RELOAD.encode()),
    ],
    ids=["windows", "utf-16", "comment", "unquoted times", "prompts", "json", "sorted keys", "gzip"],
)
def test_a_capture_reads_alike_however_it_was_saved(saved):
    assert run("-", saved()).stdout == run("-", RELOAD).stdout
    assert findings("-", saved()) == [("device-access-lost", ["ml-iad-24"])]


def archive(*members):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as tar:
        for member in members:
            tar.addfile(member, io.BytesIO(b"x" * member.size))
    return content.getvalue()


def huge_member():
    member = tarfile.TarInfo("gpu_operand_pods.yaml")
    member.size = 2 << 30
    return gzip.compress(member.tobuf() + bytes(1 << 20))


LAUGHS = "kind: GputuiCapture\nl0: &l0 [x]\n" + "".join(f"l{n}: &l{n} [{f'*l{n - 1},' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b"", "is empty"),
        (bytes(5000), "neither text nor an archive"),
        (RELOAD[:3000].encode(), "not valid JSON or YAML"),
        (RELOAD.replace("version: 1", "version: 2", 1).encode(), "capture version 2"),
        (RELOAD.replace("restartCount: 0", "restartCount: many", 1).encode(), "restartCount"),
        (gzip.compress(RELOAD.encode())[:900], "cannot read"),
        (LAUGHS.encode(), "aliases expand"),
        (b"kind: GputuiCapture\nx: " + b"[" * 900 + b"]" * 900, "nested"),
        (archive(tarfile.TarInfo("../gpu_nodes.descr")), "points outside"),
        (archive(tarfile.TarInfo("notes.txt")), "not a must-gather"),
        (huge_member(), "the limit"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_refused_with_its_cause(content, complaint):
    done = run("-", content)

    assert (done.exit_code, done.stdout) == (2, "")
    assert complaint in done.stderr


def test_kubectl_output_is_diagnosed_but_never_called_healthy():
    def listing(case):
        items = yaml.safe_load((CASES / case).read_text())["objects"]
        return yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": items})

    assert findings("-", listing("core/cdi-spec-after-driver-upgrade.yaml")) == [("cdi-spec-stale", ["sjc-gpu-37"])]
    in_two = listing("core/cdi-spec-after-driver-upgrade.yaml") + "apiVersion: v1\nitems: []\nkind: List\n"
    assert findings("-", in_two) == [("cdi-spec-stale", ["sjc-gpu-37"])]
    assert run("-", listing("healthy/operator-microk8s.yaml")).exit_code == 3


def test_one_fault_is_found_anywhere_in_a_long_log():
    noise = "kubelet[1]: synced pod\nNVRM: Xid (PCI:0000:17:00): 13, Graphics Exception\n" * 20_000

    assert findings("-", noise + XID + noise) == [("gpu-fell-off-bus", [])]
    assert run("-", noise).exit_code == 3


BUG_REPORT = """\
____________________________________________

Start of NVIDIA bug report log file.  Please include this file, along with a description of your problem.

uname: Linux gpu-7 5.15.0-142-generic #152 SMP x86_64 GNU/Linux

*** /proc/driver/nvidia/./version
NVRM version: NVIDIA UNIX x86_64 Kernel Module  570.133.20  Sun Apr 13 04:50:56 UTC 2025

*** /var/log/nvidia-installer.log
Kernel module load error: Key was rejected by service

  journalctl -b -1:
NVRM: Xid (PCI:0000:17:00): 48, An uncorrectable double bit error

dmesg:
"""


def test_a_bug_report_names_its_node_and_old_install_failures_are_history():
    assert findings("-", gzip.compress(BUG_REPORT.encode())) == []
    assert findings("-", gzip.compress((BUG_REPORT + XID).encode())) == [("gpu-fell-off-bus", ["gpu-7"])]


def describe(node):
    status, time = node["status"], "Fri, 27 Nov 2026 16:25:20 +0000"
    labels = "\n                    ".join(f"{key}={value}" for key, value in node["metadata"]["labels"].items())
    return f"""\
Name:               {node["metadata"]["name"]}
Labels:             {labels}
Taints:             <none>
Unschedulable:      false
Conditions:
  Type    Status  LastHeartbeatTime  LastTransitionTime  Reason        Message
  Ready   True    {time}   Sun, 22 Nov 2026 01:28:50 +0000   KubeletReady  kubelet is posting ready status
Capacity:
  nvidia.com/gpu:     {status["capacity"]["nvidia.com/gpu"]}
Allocatable:
  nvidia.com/gpu:     {status["allocatable"]["nvidia.com/gpu"]}
System Info:
  Container Runtime Version:  {status["nodeInfo"]["containerRuntimeVersion"]}
Allocated resources:
  Resource           Requests  Limits
  nvidia.com/gpu     1         1
Events:              <none>

"""


@pytest.fixture
def must_gather(tmp_path):
    capture = yaml.safe_load((CASES / "core/driver-upgrade-stops-at-emptydir.yaml").read_text())
    (folder := tmp_path / "nvidia-gpu-operator_20261127_1625").mkdir()
    operands = [each for each in capture["objects"] if "operator" in each["metadata"].get("namespace", "")]
    for kind, file in (("Pod", "gpu_operand_pods.yaml"), ("DaemonSet", "gpu_operand_ds.yaml")):
        items = [each for each in operands if each["kind"] == kind]
        (folder / file).write_text(yaml.safe_dump({"kind": "List", "items": items}))
    nodes = [each for each in capture["objects"] if "nvidia.com/gpu.present" in each["metadata"].get("labels", {})]
    (folder / "gpu_nodes.descr").write_text("".join(map(describe, nodes)))
    for log in capture["logs"]:
        with (folder / f"gpu_operand_pod_{log['pod']}{'.previous' * log['previous']}.log").open("a") as file:
            prefix = f"[pod/{log['pod']}/{log['container']}] 2026-11-27T16:23:48.000000000Z "
            file.writelines(prefix + line for line in log["text"].splitlines(keepends=True))
    return folder


@pytest.mark.parametrize("packing", [None, "gztar", "zip", "xztar"])
def test_must_gather(must_gather, packing):
    source = shutil.make_archive(must_gather, packing, must_gather.parent, must_gather.name) if packing else must_gather

    report = json.loads(run(source).stdout)

    (finding,) = report["findings"]
    assert (finding["cause"], finding["nodes"]) == ("drain-blocked-by-emptydir", ["r29-compute"])
    assert finding["remedies"][0] | {"reason": ""} == {"id": "drain-node", "status": "recommended", "reason": ""}
    assert sorted(report["nodes"].values()) == ["broken", "healthy"]


def test_a_zip_entry_that_escapes_is_refused(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as packed:
        packed.writestr("a/../../gpu_nodes.descr", "")

    assert "points outside" in run(tmp_path / "a.zip").stderr
