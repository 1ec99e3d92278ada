"""The documented line makes Tab work in each real shell."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

from tests.cli.running import Terminal
from tests.install.trial import run
from tests.manual.pages import prose


@pytest.fixture
def startup_line(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}:{os.environ['PATH']}")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def of(shell):
        if not shutil.which(shell):
            pytest.skip(f"this needs {shell}: run tests/install/install.sh")
        return re.search(rf"`([^`]*gputui completion {shell}[^`]*)`", prose("install"))[1].replace("\\|", "|")

    return of


@pytest.mark.parametrize(
    ("shell", "file", "first"), [("bash", ".bashrc", ""), ("zsh", ".zshrc", "autoload compinit; compinit -u")]
)
def test_tab(startup_line, tmp_path, shell, file, first):
    (tmp_path / file).write_text(f"{first}\n{startup_line(shell)}\nPS1='ready> '\n")
    terminal = Terminal(shell, "-i")

    terminal.read_until("ready> ")
    terminal.type("gputui explain pod-net\t\nexit\n")

    assert "network plugin fails" in terminal.finish()


def test_fish(startup_line):
    assert run("fish", "-c", f"{startup_line('fish')}; complete -C 'gputui fix regen'").split() == ["regenerate-cdi"]
