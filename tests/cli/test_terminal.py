"""What a person sees: progress, hints, and output that survives pipes and locales."""

import os
import subprocess
import sys

import pytest

from tests.cli.running import Terminal, gputui
from tests.cli.test_diagnose import CASES

CAPTURE = str(CASES / "core/unhealthy-after-daemon-reload.yaml")
SLOW = """
import click, time
from gputui.cli import options, progress
progress._TICK = 0.01
with click.Context(click.Command("slow")):
    options.give("via", {via!r})
    with progress.working("Reading"):
        {work}
print("done")
"""


def slow(work, via=None):
    return sys.executable, "-c", SLOW.format(work=work, via=via)


def test_progress_counts_on_a_terminal_and_leaves_no_trace():
    terminal = Terminal(*slow("input()"))
    terminal.read_until("\rReading... ")
    terminal.type("\n")

    *_, blank, last = terminal.finish().removesuffix("\r\n").split("\r")
    assert (set(blank), last) == ({" "}, "done")


def test_progress_stays_out_of_pipes_and_dumb_terminals():
    piped = subprocess.run(slow("time.sleep(0.1)"), capture_output=True, text=True)

    assert (piped.stdout, piped.stderr) == ("done\n", "")
    assert Terminal(*slow("time.sleep(0.1)"), term="dumb").finish() == "done\r\n"


def test_progress_is_not_drawn_over_a_prompt():
    quiet = "import termios; mode = termios.tcgetattr(0); mode[3] &= ~termios.ECHO; termios.tcsetattr(0, 0, mode)"
    *python, script = slow("time.sleep(0.1)")

    assert Terminal(*python, quiet + script).finish() == "done\r\n"
    assert Terminal(*slow("time.sleep(0.1)", via="ssh")).finish() == "Reading...\r\ndone\r\n"


def test_pasting_says_how_to_end():
    terminal = Terminal(sys.executable, "-m", "gputui", "diagnose", "--from", "-")
    terminal.read_until("Ctrl-D")
    terminal.type("Failed to initialize NVML: Driver/library version mismatch\n\x04")

    assert "driver-library-mismatch" in terminal.finish()


@pytest.mark.parametrize("variables", [{"LC_ALL": "C", "PYTHONUTF8": "0"}, {"PYTHONIOENCODING": "latin-1"}])
def test_output_is_plain_in_any_locale(variables):
    line = "✖ \x1b[31mFailed to initialize NVML: Driver/library version mismatch".encode()
    command = [sys.executable, "-m", "gputui", "diagnose", "--from", "-"]

    done = subprocess.run(command, input=line, capture_output=True, env=os.environ | variables | {"NO_COLOR": "1"})

    assert (done.returncode, done.stderr) == (1, b"")
    assert b"version mismatch" in done.stdout and b"\x1b" not in done.stdout


def test_a_closed_pipe_is_neither_a_traceback_nor_health():
    reading, writing = os.pipe()
    os.close(reading)

    done = subprocess.run(
        [sys.executable, "-m", "gputui", "diagnose", "--from", CAPTURE], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)

    assert (done.returncode, done.stderr) == (1, b"")


def test_help_loads_nothing_heavy():
    script = (
        "import sys; from gputui.cli.main import main; main(['--help'], standalone_mode=False); print(*sys.modules)"
    )

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()

    assert "gputui.cli.fix" in loaded
    assert not {"msgspec", "yaml", "tomlkit", "logging", "textual", "kubernetes"} & set(loaded)


@pytest.mark.parametrize(
    ("arguments", "hint"),
    [
        (("diagnose", "gpu-3"), "write --node NAME"),
        (("fix", "gpu-3"), "gputui fix --node NAME"),
        (("rollback",), "Give `last`"),
        (("explain", "restart-plugin"), "gputui fix restart-plugin --node NAME --dry-run"),
        (("diagnose", "--from", "absent"), "Give --from a capture"),
        (("diagnose", "--from", ""), "Name a file"),
        (("capture", "absent/capture.json"), "name another file"),
    ],
)
def test_an_error_says_what_to_do(connected, arguments, hint):
    connected("daemon-reload")

    assert hint in gputui(*arguments, status=2)


def test_suggested_commands_lead_to_the_same_cluster_by_the_same_way(connected, tmp_path, monkeypatch):
    where = ("--node", "gpu-3", "--via", "pod", "--context", "prod eu")
    connected("stale-cdi")
    # It names the context, and no server.
    (kubeconfig := tmp_path / "kubeconfig").write_text("contexts: [{name: prod eu, context: {cluster: absent}}]")
    monkeypatch.setenv("KUBECONFIG", str(kubeconfig))

    assert "gputui fix regenerate-cdi --node gpu-3 --via pod --context 'prod eu'" in gputui(
        "diagnose", *where, status=1
    )
    assert gputui("fix", *where, "--yes").endswith(" --via pod --context 'prod eu'")
    connected("setup")
    assert gputui("setup", "--check", *where, status=1).endswith("setup --node gpu-3 --via pod --context 'prod eu'")
