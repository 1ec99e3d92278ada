"""Runs the installed gputui on the lab's node."""

import json
import shlex
import subprocess
import tempfile
from contextlib import contextmanager


def gputui(lab, *arguments, status=0, **options):
    done = lab.run(["gputui", *arguments], timeout=400, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def fix(lab, *arguments, status=0, **options):
    return gputui(lab, "fix", *arguments, "--node", lab.node, "--yes", status=status, **options)


def roll_back(lab, *arguments, status=0, **options):
    return gputui(lab, "rollback", "last", "--yes", *arguments, status=status, **options)


def diagnosis(lab, *arguments, **options):
    return json.loads(lab.run(["gputui", "diagnose", "-o", "json", *arguments], **options).stdout)


def advice(lab):
    """The only cause that is found, and its recommended remedies."""
    (finding,) = [each for each in diagnosis(lab)["findings"] if each["severity"] != "info"]
    return finding["cause"], [each["id"] for each in finding["remedies"] if each["status"] == "recommended"]


def runs(lab, **options):
    return json.loads(lab.run(["gputui", "history", "-o", "json"], check=True, **options).stdout)["runs"]


def plugin_spec(lab):
    (daemonset,) = [each for each in lab.get("daemonsets", "-A")["items"] if "plugin" in each["metadata"]["name"]]
    return daemonset["spec"]


def is_cordoned(lab):
    return lab.get("node", lab.node)["spec"].get("unschedulable", False)


class Terminal:
    """An 80x24 tmux window on a server of its own."""

    def __init__(self, lab, socket):
        self._lab, self._socket = lab, socket

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self._socket, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, text, timeout=120):
        self._lab.wait_for(lambda: text in self.screen(), f"the screen to show {text!r}", timeout)


@contextmanager
def terminal(lab, argv):
    with tempfile.TemporaryDirectory() as folder:
        window = Terminal(lab, f"{folder}/tmux")
        window.tmux("new-session", "-d", "-x", "80", "-y", "24", shlex.join(map(str, lab.argv(argv))))
        try:
            yield window
        finally:
            print(window.screen())
            window.tmux("kill-server")
