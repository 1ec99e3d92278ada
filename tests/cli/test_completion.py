"""The words that Tab offers. tests/install/ presses it in the real shells."""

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


def test_tab_starts_no_log(tmp_path):
    assert offered(f"diagnose --debug-log {tmp_path}/log --no") == ["--node"]
    assert list(tmp_path.iterdir()) == []
