"""The app on poor terminals, and what it sends to them."""

import os
import pty
import re
import select
import subprocess
import sys

import pytest
from rich.cells import cell_len
from textual.app import App

from gputui.ui.terminal.ascii import is_ascii_only, to_ascii
from gputui.ui.terminal.themes import theme_for
from gputui.ui.widgets.lines import Page
from tests.ui.driving import app_for, play, screen_text, until, wait_for

TOUR = (
    "quarantine-node",
    ["tab", "down", "down", "up", "slash", "3"],
    "1 of 4",
    ["enter", "enter"],
    "NVML",
    ["l"],
    "XidCriticalError",
    ["escape", "v"],
    "Processes",
    ["down", "question_mark"],
    "Keys that apply",
    ["escape", "escape", "f"],
    "Steps",
    ["down", "down", "tab"],
)


@pytest.fixture
def sent(monkeypatch):
    """All that a terminal would get."""
    written = []

    def display(app, _, update):
        if update and not app._batch_count:
            written.append(update.render_segments(app.console))

    monkeypatch.setattr(App, "_display", display)
    return written


def replayed(written):
    """What an 80x24 terminal shows afterwards."""
    lines, x, y = [[" "] * 80 for _ in range(24)], 0, 0
    for row, column, content in re.findall(r"\x1b\[(\d+);(\d+)H|\x1b\[[\d;]*m|([^\x1b]+)", "".join(written)):
        x, y = (int(column) - 1, int(row) - 1) if row else (x, y)
        for character in content:
            if character == "\n":
                x, y = 0, y + 1
            else:
                lines[y][x], x = character, x + 1
    return "\n".join(map("".join, lines))


async def test_the_changes_that_are_sent_add_up_to_the_screen(demo, sent):
    async with app_for(demo("xid")).run_test() as pilot:
        for step in TOUR:
            await play(pilot, step)
            await wait_for(pilot, lambda: replayed(sent) == screen_text(pilot.app))


async def test_an_ascii_locale_gets_only_ascii(demo, sent):
    async with app_for(demo("xid"), LC_ALL="C").run_test(notifications=True) as pilot:
        await play(pilot, "x broken", "+ healthy", *TOUR, ["y"], "copy the preview", ["enter"], "Copied")
    assert "".join(sent).isascii()


async def test_without_colour_the_cursor_still_shows(demo, sent, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with app_for(demo("xid"), NO_COLOR="1").run_test() as pilot:
        await play(pilot, "▌✖ gpu-3", ["tab", "down"], "▌gpu-1", *TOUR)
    codes = {int(code) for codes in re.findall(r"\x1b\[([\d;]+)m", "".join(sent)) for code in codes.split(";")}
    assert {code for code in codes if code >= 30} <= {39, 49}


@pytest.mark.parametrize("content", ["héllo", "日本語 ✔", "e\u0301", "👩‍🔬 x", "\ufffd…"])
def test_stand_ins_keep_the_width(content):
    assert (to_ascii(content).isascii(), len(to_ascii(content))) == (True, cell_len(content))


@pytest.mark.parametrize(
    ("environment", "expected"),
    [
        ({"LC_ALL": "C", "LANG": "en_US.UTF-8"}, True),
        ({"LANG": "POSIX"}, True),
        ({"LANG": "de_DE.ISO-8859-1"}, True),
        ({"LC_ALL": "", "LANG": "en_US.utf8"}, False),
        ({}, False),
    ],
)
def test_the_locale_decides_on_ascii(environment, expected):
    assert is_ascii_only(environment) is expected


@pytest.mark.parametrize(
    ("environment", "theme"),
    [
        ({"TERM": "xterm-256color"}, "dark"),
        ({"TERM": "xterm-256color", "COLORFGBG": "0;15"}, "light"),
        ({"TERM": "xterm-256color", "GPUTUI_THEME": "light"}, "light"),
        ({"TERM": "xterm-256color", "GPUTUI_THEME": "dark", "NO_COLOR": "1"}, "terminal"),
        ({"TERM": "linux"}, "terminal"),
    ],
)
def test_the_terminal_decides_the_theme(environment, theme):
    assert theme_for(environment) == theme


def test_in_a_real_terminal_keys_arrive_and_an_ascii_locale_gets_no_other_byte(tmp_path):
    ours, theirs = pty.openpty()
    environment = {"TERM": "xterm", "LC_ALL": "C", "HOME": str(tmp_path), "COLUMNS": "80", "LINES": "24"}
    argv, written = [sys.executable, "-m", "gputui", "demo", "xid"], b""
    with subprocess.Popen(argv, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as app:
        try:
            # A byte that is not UTF-8, a lone Esc, and an arrow, which also begins with Esc.
            for keys, awaited in [
                (b"", b"quarantine-node"),
                (b"/\xe9z", b"Nothing matches"),
                (b"\x1b", b"quarantine-node"),
                (b"\x1b[B\r", b"Stack"),
            ]:
                start = len(written)
                os.write(ours, keys)
                while awaited not in written[start:]:
                    assert select.select([ours], [], [], 60)[0], written[start:]
                    written += os.read(ours, 65536)
        finally:
            app.kill()
            os.close(ours)
            os.close(theirs)
    assert written.isascii()


async def test_a_panel_grows_with_text_that_arrives_right_after_a_layout(demo):
    async with app_for(demo("xid")).run_test() as pilot:
        await play(pilot, "→ quarantine-node", ["h"], "No repair has been run")
        page = pilot.app.screen.query_one(Page)
        page.show("reading")
        page._clear_arrangement_cache()  # As on a screen that has just opened.
        pilot.app.screen._refresh_layout()
        page.show("first line\nsecond line")
        assert "second line" in await until(pilot, "first line")
