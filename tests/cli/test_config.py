"""The config never loses a protection quietly, and never reaches further than the user expects."""

import os
from types import SimpleNamespace

import pytest

from gputui import config
from gputui.cli import connecting, routing, tui
from gputui.cli.main import main
from gputui.sources.host import Route
from tests.cli.running import gputui
from tests.cli.test_diagnose import CASES

CLEAN = 'via = "ssh"\nssh_to = "ops@{address}"\nread_only_contexts = ["prod-*"]\n'
CAPTURE = CASES / "healthy/operator-just-booted.yaml"


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    monkeypatch.setattr(config, "SYSTEM_FILE", tmp_path / "system.toml")
    monkeypatch.setattr(routing, "KUBELET_FOLDERS", (tmp_path / "kubelet",))
    (tmp_path / "gputui").mkdir()
    return tmp_path / "gputui/config.toml"


@pytest.fixture
def route_of(connected, monkeypatch):
    world = connected("daemon-reload")
    monkeypatch.setattr(tui, "open_app", lambda connect: connect())

    def run(*arguments, status=1, **options):
        gputui(*arguments, status=status, **options)
        return world.session.reach.route

    return run


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        "# Für alle\n\n" + CLEAN.replace("\n", "  # why\n").replace(" = ", "\t=").replace('"', "'").rstrip(),
        CLEAN.replace('["prod-*"]', '[\n  "prod-*",\n]'),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(own, saved):
    own.write_bytes(saved.encode())

    assert config.load() == config.Config("ssh", "ops@{address}", read_only_contexts=("prod-*",))


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (b'read-only-contexts = ["prod"]', "no setting read-only-contexts; write read_only_contexts"),
        (b'[gputui]\nread_only_contexts = ["prod"]', "no setting gputui; write via or"),
        (b'read_only_contexts = "prod"', "Expected `array`, got `str`"),
        (b'read_only_contexts = ["prod "]', "read_only_contexts[0]"),
        (b"read_only_contexts = [prod]", "line 1"),
        (b'read_only_contexts = ["prod"]\nread_only_contexts = []', "already exists"),
        (b'via = "telnet"', "$.via"),
        (CLEAN.encode("utf-16"), "is not UTF-8"),
    ],
)
def test_a_mistake_stops_live_commands_but_not_recordings(own, connected, content, complaint):
    world = connected("daemon-reload")
    own.write_bytes(content)

    said = gputui("fix", "--node", "gpu-3", "--via", "none", "--yes", status=2)

    assert str(own) in said and complaint in said
    assert world.session.journal.runs() == []
    gputui("diagnose", "--from", CAPTURE)


def test_a_link_to_nowhere_is_not_an_absent_file(own):
    own.symlink_to("unmounted")

    assert "may make contexts read-only" in gputui("config", status=2)


def test_read_only_contexts_add_up_and_are_all_that_sudo_takes_along(own, tmp_path, monkeypatch):
    config.SYSTEM_FILE.write_text('read_only_contexts = ["site"]\nhelper_image = "site"\nhelper_namespace = "site"')
    own.write_text('read_only_contexts = []\nhelper_namespace = "own"')
    (folder := tmp_path / "ada/.config/gputui").mkdir(parents=True)
    (folder / "config.toml").write_text('read_only_contexts = ["ada"]\nhelper_image = "ada"\nvia = "ssh"')
    monkeypatch.setenv("SUDO_USER", "ada")
    monkeypatch.setattr(config.pwd, "getpwnam", lambda name: SimpleNamespace(pw_dir=tmp_path / name))

    assert config.load() == config.Config("none", "", "site", "own", ("site", "ada"))


def test_a_matching_context_gets_a_read_only_session(own, tmp_path):
    kubeconfig = tmp_path / "kubeconfig"
    kubeconfig.write_text(
        "current-context: prod-eu\nclusters: [{name: c, cluster: {server: 'https://127.0.0.1:1'}}]\n"
        "users: [{name: u, user: {token: t}}]\ncontexts: [{name: prod-eu, context: {cluster: c, user: u}}]"
    )
    own.write_text(CLEAN)
    context = main.make_context("gputui", ["--kubeconfig", str(kubeconfig)])

    with context:
        assert connecting.connector()().read_only


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ((), Route("ssh", "ops@{address}")),
        (("--node", "gpu-3"), Route("ssh", "ops@{address}")),
        (("--ssh-to", "me@{node}"), Route("ssh", "me@{node}")),
        (("--via", "ssh"), Route("ssh", "ops@{address}")),
        (("--via", "pod"), Route("pod")),
        (("--via", "none"), Route()),
    ],
)
def test_the_command_line_overrides_the_transport(own, route_of, arguments, expected):
    own.write_text(CLEAN)

    assert route_of("diagnose", *arguments) == expected


def test_a_transport_is_not_used_for_a_recording_or_this_machine(own, route_of, tmp_path, monkeypatch):
    own.write_text(CLEAN)
    (tmp_path / "kubelet").mkdir()
    monkeypatch.setattr(os, "uname", lambda: SimpleNamespace(nodename="GPU-3.example.com"))

    gputui("diagnose", "--from", CAPTURE)
    assert route_of("diagnose") == route_of("diagnose", "--node", "gpu-3") == Route()
    assert route_of(status=0) == Route(ssh_to="ops@{address}")
    assert route_of("diagnose", "--node", "gpu-1", status=0).via == "ssh"


def test_a_rollback_goes_the_way_of_its_run(own, route_of):
    route_of("fix", "quarantine-node", "--node", "gpu-3", "--yes", status=0)
    own.write_text(CLEAN)

    assert route_of("rollback", "last", "--yes", status=0) == Route()


def test_setup_uses_the_transport_only_for_a_named_node(own, route_of):
    own.write_text(CLEAN)

    assert route_of("setup", "--check") == Route()
    assert route_of("setup", "--check", "--node", "gpu-3").via == "ssh"


def test_a_destination_alone_opens_no_host(own, route_of):
    own.write_text('ssh_to = "ops@{address}"')

    assert route_of("diagnose") == Route()


def test_a_configured_pod_is_started_only_on_a_yes_at_a_terminal(own, route_of, monkeypatch):
    own.write_text('via = "pod"\nhelper_image = "mirror/pause"\nhelper_namespace = "ops"')
    without = Route("", "", "mirror/pause", "ops")

    assert route_of("diagnose", "--node", "gpu-3", typed="y\n") == without
    terminal = SimpleNamespace(isatty=lambda: True)
    monkeypatch.setattr(routing, "sys", SimpleNamespace(stdin=terminal, stderr=terminal))
    assert route_of(status=0) == route_of("diagnose", "--node", "gpu-3", typed="\n") == without
    assert route_of("diagnose", "--node", "gpu-3", typed="y\n").via == "pod"
    assert "each node that is read, in demo" in gputui("diagnose", "--node", "gpu-3", typed="n\n", status=1)
