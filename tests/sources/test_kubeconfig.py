"""Credential plugins, and kubeconfigs that cannot be used. No server is contacted."""

import json

import pytest

from gputui.errors import GputuiError
from gputui.sources import credential_plugin
from gputui.sources.kubeconfig import connect

SERVER = "https://127.0.0.1:1"


@pytest.fixture
def kubeconfig(tmp_path):
    def write(user, **cluster):
        config = {
            "current-context": "prod",
            "contexts": [{"name": "prod", "context": {"cluster": "c", "user": "u"}}],
            "clusters": [{"name": "c", "cluster": {"server": SERVER} | cluster}],
            "users": [{"name": "u", "user": user}],
        }
        (tmp_path / "config").write_text(json.dumps(config))
        return str(tmp_path / "config")

    return write


@pytest.fixture
def plugin(tmp_path):
    def write(script, **fields):
        (tmp_path / "login").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "login").chmod(0o755)
        return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login"} | fields}

    return write


def test_a_plugin_gets_its_arguments_variables_and_cluster(kubeconfig, plugin, tmp_path):
    script = f'echo "$KUBERNETES_EXEC_INFO" >{tmp_path}/info; printf \'{{"status": {{"token": "%s"}}}}\' "$1-$TEAM"'
    user = plugin(script, args=["first"], env=[{"name": "TEAM", "value": "vision"}], provideClusterInfo=True)

    assert connect(kubeconfig(user), None).headers()["Authorization"] == "Bearer first-vision"
    spec = json.loads((tmp_path / "info").read_text())["spec"]
    assert spec == {"interactive": False, "cluster": {"server": SERVER}}


@pytest.mark.parametrize(
    ("script", "fields", "said"),
    [
        ("echo 'please log in' >&2; exit 1", {}, "failed: please log in"),
        ("echo sesame", {}, "printed no credential$"),
        ("exec sleep 60", {}, "did not answer within"),
        ("", {"command": "./absent", "installHint": "Install\nit."}, "No such file or directory. Install it"),
    ],
)
def test_a_plugin_that_fails_is_named(kubeconfig, plugin, monkeypatch, script, fields, said):
    monkeypatch.setattr(credential_plugin, "PATIENCE", 2)
    with pytest.raises(GputuiError, match=said):
        connect(kubeconfig(plugin(script, **fields)), None)


def test_every_impersonated_group_is_sent(kubeconfig):
    headers = connect(kubeconfig({"token": "t", "as": "ada", "as-groups": ["a", "b"]}), None).headers() | {"X": "y"}
    assert (headers["Impersonate-User"], headers.getlist("Impersonate-Group")) == ("ada", ["a", "b"])


def test_the_environments_proxy_is_not_used_for_this_machine(kubeconfig, monkeypatch):
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("https_proxy", "http://127.0.0.1:2")
    assert connect(kubeconfig({"token": "t"}), None).pool.proxy is None


def test_an_unknown_context_lists_the_known_ones(kubeconfig):
    with pytest.raises(GputuiError, match="no context staging, only prod"):
        connect(kubeconfig({"token": "t"}), "staging")


@pytest.mark.parametrize("text", ["token: sesame: [", "- a list", "contexts: 3\ncurrent-context: a", "users: []"])
def test_a_broken_file_is_an_error_that_quotes_no_secret(tmp_path, text):
    (tmp_path / "config").write_text(text)
    with pytest.raises(GputuiError, match=str(tmp_path)) as raised:
        connect(str(tmp_path / "config"), None)
    assert "sesame" not in str(raised.value)
