"""The manual's commands work, on the demo's cluster, and its links lead somewhere."""

import re
from itertools import takewhile
from pathlib import Path
from urllib.parse import unquote

import click
import pytest
from click.testing import CliRunner

from gputui import config
from gputui.cli import tui
from gputui.cli.main import main
from gputui.evidence.objects import Pod, Ref
from tests.cli.running import gputui
from tests.manual.pages import PAGES, ROOT, blocks, command_lines, prose

SCENARIOS = {"fleet": "bad-image", "remote": "bad-image", "setup": "setup-join"}
# These report what is wrong by their status. Every other command must succeed.
REPORTING = {"diagnose", "--check"}
every_page = pytest.mark.parametrize("page", PAGES)


def options_of(command):
    return {name for each in command.get_params(click.Context(main)) for name in each.opts if name[0] == "-"}


@pytest.mark.parametrize("page", [page for page in PAGES if command_lines(page, "gputui")])
def test_the_commands_run_in_their_order(page, connected, tmp_path, monkeypatch):
    world = connected(SCENARIOS.get(page, "stale-cdi"))
    for node in world.simulation.machines:
        world.edit(Ref("Node", node), ("metadata", "labels", "pool"), "a100")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(tui, "open_app", lambda connect, setup=None: connect().diagnose())
    # It reads in real threads, so the virtual clock would race them.
    monkeypatch.setattr(world.session, "_keep_reading", lambda fleet, node, seconds: fleet)
    gputui("capture", "capture.json")
    # The demo's pods have a suffix.
    pods = {pod.full_name.rpartition("-")[0]: pod.full_name for pod in world.session.observe().all(Pod)}

    for _, *words in command_lines(page, "gputui"):
        arguments = [pods.get(word, word) for word in takewhile(lambda word: word != ">", words)]
        done = CliRunner().invoke(main, arguments, input="y\n", catch_exceptions=False)
        assert done.exit_code in ((0, 1) if REPORTING & set(words) else (0,)), f"{words}\n{done.output}"


@every_page
def test_commands_in_the_text_exist_with_their_options(page):
    for mention in re.findall(r"`(?:sudo |kubectl )?gputui ([^`]+)`", prose(page)):
        name = mention.split()[0]
        command = main if name[0] in "-[" else main.commands[name]
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", mention)) <= options_of(command), mention


def test_every_command_and_option_is_documented():
    manual = "".join(path.read_text() for path in PAGES.values())

    for name, command in main.commands.items():
        assert f"`gputui {name}" in prose("commands")
        for option in (each for each in command.params if isinstance(each, click.Option)):
            assert any(re.search(rf"(?<![\w-]){flag}(?![\w-])", manual) for flag in option.opts), option.opts


def test_the_scripts_and_manifests_exist():
    named = (word for page in PAGES for block in blocks(page, "sh") for word in block.split())
    paths = {word for word in named if word.startswith(("scripts/", "deploy/", "tests/"))}

    assert paths and [path for path in paths if not (ROOT / path).exists()] == []


def test_the_example_configs_set_everything(tmp_path, monkeypatch):
    monkeypatch.setattr(config, "SYSTEM_FILE", tmp_path / "config.toml")

    for example in (*blocks("config", "toml"), main.commands["config"].help.partition("\b")[2]):
        config.SYSTEM_FILE.write_text(example)
        shown = gputui("config")
        assert all(f"{name} = " in shown for name in config.Config.__struct_fields__)


@every_page
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https:)([^)]+)\)", prose(page)):
        name, _, anchor = unquote(target).partition("#")
        path = PAGES[page].parent / name if name else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings], target


def test_the_readme_leads_to_every_page():
    assert {Path(each).stem for each in re.findall(r"docs/[\w-]+\.md", prose("README"))} == {
        path.stem for path in ROOT.glob("docs/*.md")
    }
