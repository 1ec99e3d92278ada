"""What an engine's files mean, and edits to them."""

import pytest
import tomlkit

from gputui.errors import Blocked
from gputui.evidence.host import HostEvidence
from gputui.evidence.objects import Metadata, Node, NodeInfo, NodeStatus
from gputui.repair import config_edits
from gputui.stack.engine import Engine

MAIN, DROP_IN = "/etc/containerd/config.toml", "/etc/containerd/conf.d/a.toml"
CRI = 'plugins."io.containerd.grpc.v1.cri"'
WRAPPER = "/usr/bin/nvidia-container-runtime"
WITH_NVIDIA = f"""version = 2
imports = ["conf.d/*.toml"]
[{CRI}.containerd]
default_runtime_name = "nvidia"
[{CRI}.containerd.runtimes.nvidia.options]
BinaryName = "{WRAPPER}"
"""


def engine(runtime, files, looked_at=("/etc/*",)):
    return Engine(Node(Metadata(), status=NodeStatus(node_info=NodeInfo(runtime))), HostEvidence(looked_at, files))


@pytest.mark.parametrize(("version", "default"), [("1.7.27", "runc"), ("2.0.5", "nvidia")])
def test_before_containerd_2_an_import_replaces_the_whole_section(version, default):
    files = {MAIN: WITH_NVIDIA, DROP_IN: f'version = 2\n[{CRI}]\nsandbox_image = "pause"\n'}

    assert engine(f"containerd://{version}", files).on_disk.default == default


def test_a_config_that_was_not_seen_or_cannot_be_parsed_proves_nothing():
    assert engine("containerd://1.7.27", {}).on_disk.default == "runc"
    assert engine("containerd://1.7.27", {}, looked_at=()).on_disk is None
    assert engine("containerd://1.7.27", {MAIN: "[[["}).on_disk is None


@pytest.mark.parametrize(
    "text",
    [
        None,
        "version = 2\n",
        'version = 3\n[plugins."io.containerd.grpc.v1.cri"]\nstream_server_port = "0"\n',
        f'\ufeff# Ours\r\nversion = 2 # keep\r\n[{CRI}.containerd.runtimes.runc]\r\nruntime_type = "x"\r\n',
        f"version = 2\n[{CRI}.containerd.runtimes.runc.options]\nSystemdCgroup = true\n[debug]\n[{CRI}.cni]\n",
    ],
    ids=["no file", "bare", "version 3", "windows", "split tables"],
)
def test_adding_the_runtime_to_containerd_keeps_the_rest(text):
    before = engine("containerd://2.0.5", {MAIN: text} if text else {})
    runtime = config_edits.NewRuntime("nvidia", WRAPPER, make_default=True)

    edited = config_edits.containerd_with(text, runtime, before.containerd_files, before.version)

    after = engine("containerd://2.0.5", {MAIN: edited}).on_disk
    assert (after.default, after.handlers["nvidia"]) == ("nvidia", WRAPPER)
    assert "runc" in after.handlers
    assert ("nvidia" in after.on_systemd) == ("SystemdCgroup" in (text or ""))
    assert [line for line in (text or "").splitlines(keepends=True) if line not in edited] == []
    assert "\r" not in (text or "") or "\n" not in edited.replace("\r\n", "")


def test_a_layout_that_would_be_edited_wrongly_is_refused():
    text = f"version = 2\n{CRI}.containerd.runtimes.runc = {{ options = {{ SystemdCgroup = true }} }}\n"
    before = engine("containerd://2.0.5", {MAIN: text})
    runtime = config_edits.NewRuntime("nvidia", WRAPPER, make_default=True)

    with pytest.raises(Blocked, match="cannot be edited safely"):
        config_edits.containerd_with(text, runtime, before.containerd_files, before.version)


def test_putting_runc_first_keeps_comments():
    text = '[nvidia-container-runtime]\n# Why crun\nruntimes = [\n  "crun", # fast\n]\nmode = "auto"  # keep\n'

    edited = config_edits.with_runtime_first(text, "/usr/bin/runc", ["crun"])

    assert tomlkit.parse(edited)["nvidia-container-runtime"]["runtimes"] == ["/usr/bin/runc", "crun"]
    assert all(line in edited for line in text.splitlines())


def test_a_new_crio_runtime_gets_the_monitor_of_the_others():
    others = [{"crio": {"runtime": {"runtimes": {"crun": {"monitor_path": "/usr/libexec/crio/conmon"}}}}}]

    edited = config_edits.crio_with(None, config_edits.NewRuntime("nvidia", WRAPPER, make_default=True), others)

    assert engine("cri-o://1.30.1", {"/etc/crio/crio.conf.d/99-nvidia.conf": edited}).on_disk.default == "nvidia"
    assert 'monitor_path = "/usr/libexec/crio/conmon"' in edited
