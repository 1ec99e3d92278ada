"""The documented installers, from a wheel and from a git URL. They need a package index."""

import shutil
import sys
from pathlib import Path

import pytest

from tests.install.trial import assert_works, run
from tests.manual.pages import ROOT, command_lines

TOOLS = Path(sys.executable).parent
DOCUMENTED = {words[0]: words[1:-1] for words in command_lines("install", "pip", "pipx", "uv")}


@pytest.fixture
def repository(tmp_path):
    """The working tree, as it would be if it were committed."""
    copy = tmp_path / "repository"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--no-gpg-sign", "-m.", cwd=copy)
    return copy


@pytest.fixture
def git(repository):
    return f"git+{repository.as_uri()}"


@pytest.fixture
def wheel(repository, tmp_path):
    run(TOOLS / "pip", "wheel", "--no-deps", repository, cwd=tmp_path)
    return next(tmp_path.glob("gputui-*.whl"))


@pytest.mark.parametrize(("source", "installer", "newest"), [
    ("wheel", "pip", False), ("git", "pip", True),
    ("wheel", "pipx", True), ("git", "pipx", False),
    ("wheel", "uv", True), ("git", "uv", False),
])  # fmt: skip
def test_it_installs_and_works(source, installer, newest, pythons, tmp_path, request):
    python, commands = list(pythons.values())[newest], tmp_path / "bin"
    arguments = (*DOCUMENTED[installer], request.getfixturevalue(source))
    # Compiling all of the Kubernetes client would take most of the time.
    env = {"PIP_COMPILE": "0"}

    if installer == "pip":
        run(python, "-m", "venv", tmp_path / "venv")
        commands = tmp_path / "venv/bin"
        run(commands / "pip", *arguments, env=env)
    else:
        env |= {"PIPX_HOME": str(tmp_path / "pipx"), "PIPX_BIN_DIR": str(commands), "PIPX_DEFAULT_BACKEND": "pip"}
        env |= {"PIPX_MAN_DIR": str(tmp_path / "man"), "UV_TOOL_DIR": str(tmp_path / "uv")}
        env |= {"UV_TOOL_BIN_DIR": str(commands), "UV_SYSTEM_CERTS": "1"}
        run(TOOLS / installer, *arguments, "--python", python, env=env)

    installed = (commands / "gputui").resolve().with_name("python")
    assert installed.resolve() == python.resolve()
    assert_works([commands / "gputui"], [commands / "kubectl-gputui"], [installed])
