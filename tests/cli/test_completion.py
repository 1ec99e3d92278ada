"""The words that Tab offers. tests/install/ presses it in the real shells."""

import json

import pytest
from click.shell_completion import ShellComplete

from gputui.cli.main import main
from tests.cli.running import gputui


def offered(line):
    *words, typed = line.split(" ")
    return [each.value for each in ShellComplete(main, {}, "gputui", "_").get_completions(words, typed)]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("dia", ["diagnose"]),
        ("explain pod-n", ["pod-network-down"]),
        ("fix restart-", ["restart-plugin", "restart-toolkit", "restart-validator"]),
        ("demo setup-", ["setup-bare", "setup-join"]),
        ("diagnose --via ", ["ssh", "pod", "none"]),
    ],
)
def test_words(line, words):
    assert offered(line) == words


def test_runs_come_from_the_journal(connected):
    world = connected("xid")
    gputui("fix", "--node", "gpu-3", "--yes")

    assert offered("rollback ") == ["last", world.session.journal.find("last").id]


def test_contexts_come_from_the_kubeconfig_that_is_named(tmp_path):
    names = ("prod-eu", "prod-us", "staging")
    contexts = [{"name": name, "context": {"cluster": "none"}} for name in names]
    (good := tmp_path / "good").write_text(json.dumps({"contexts": contexts, "clusters": [], "users": []}))
    (bad := tmp_path / "bad").write_text("contexts: [")

    assert offered(f"--kubeconfig {good} diagnose --context prod") == ["prod-eu", "prod-us"]
    assert offered(f"diagnose --kubeconfig {bad} --context ") == []


def test_tab_starts_no_log(tmp_path):
    assert offered(f"diagnose --debug-log {tmp_path}/log --no") == ["--node"]
    assert list(tmp_path.iterdir()) == []
