"""Runs the installed gputui on the lab's node."""

import json
import shlex
from contextlib import contextmanager

from tests.lab.layout import HOLD, KUBECONFIGS, REPO


def gputui(lab, *arguments, status=0, **options):
    done = lab.run(["gputui", *arguments], timeout=400, **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


def fix(lab, *arguments, status=0, **options):
    return gputui(lab, *fix_arguments(lab, *arguments), status=status, **options)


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


def bound_to_shipped_roles(lab, user):
    """Applies deploy/, and returns the environment of `viewer` or `repairer`."""
    lab.kubectl("apply", "--filename", str(REPO / "deploy"))
    lab.wait_for(
        lambda: (
            lab.kubectl("auth", "can-i", "list", "nodes", "--as=x", "--as-group=gputui-viewers", check=False) == "yes\n"
        ),
        "the roles to take effect",
    )
    return {"KUBECONFIG": f"{KUBECONFIGS}/{user}.conf"}


def module(name, *arguments):
    """The command line of one of the lab's own programs."""
    return ["env", f"PYTHONPATH={REPO}", "python", "-m", f"tests.lab.{name}", *arguments]


def fix_arguments(lab, *arguments):
    return ["fix", *arguments, "--node", lab.node, "--yes"]


def kill_at(lab, point, *arguments, **options):
    done = lab.run(module("interrupter", "kill", point, *arguments), **options)
    assert f"killed {point}" in done.stdout, done.stdout + done.stderr


@contextmanager
def held_at(lab, point, *arguments, **options):
    """Runs gputui as far as the point. Yields a function that lets it go on, and returns its output."""
    with lab.background(module("interrupter", "hold", point, *arguments), **options) as process:
        lab.wait_for(lambda: lab.exists(HOLD) or process.poll() is not None, f"gputui to reach {point}")
        assert process.poll() is None, process.stdout.read()

        def finish(status=0, meanwhile=lambda: None):
            lab.run(["rm", HOLD], check=True)
            meanwhile()
            output = process.communicate(timeout=400)[0]
            assert process.returncode == status, output
            assert "Traceback" not in output
            return output

        yield finish


def host_files(lab):
    folders = "/etc/cdi /etc/containerd /etc/nvidia-container-runtime"
    script = f"find {folders} -printf '%p %m %U:%G %l\\n' -type f -exec sha256sum {{}} ';' | sort"
    return lab.run(["sh", "-c", script], check=True).stdout


def leftovers(lab):
    """Locks, helper pods, notes of a cordon, timers, scripts, drafts, and runs that still ask for attention."""
    ours = lab.kubectl(
        "get", "leases,pods,jobs", "-A", "-l", "app.kubernetes.io/managed-by=gputui", "-o", "name"
    ).split()
    notes = [key for key in lab.get("node", lab.node)["metadata"]["annotations"] if key == "gputui/cordon-reason"]
    files = lab.run(["find", "/etc", "/run/cdi", "/run/gputui", "-path", "*gputui*", "!", "-type", "d"]).stdout.split()
    timers = ["timer"] if timer_is_armed(lab) else []
    return ours + notes + files + timers + [r["id"] for r in runs(lab) if r["state"] in ("interrupted", "stopped")]


def timer_is_armed(lab):
    return lab.run(["systemctl", "is-active", "gputui-revert.timer"]).returncode == 0


class Terminal:
    """An 80x24 tmux window on the node. As over SSH, a shell runs in it, and closing it hangs up on the shell."""

    def __init__(self, lab):
        self._lab = lab

    def tmux(self, *arguments):
        return self._lab.run(["tmux", "-u", *arguments]).stdout

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def enter(self, line):
        self.tmux("send-keys", "-l", line)
        self.press("Enter")

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_for(self, text, timeout=120):
        def shown():
            return screen if text in (screen := self.screen()) else None

        return self._lab.wait_for(shown, f"the screen to show {text!r}", timeout)

    def hang_up(self):
        self.tmux("kill-server")
        self._lab.wait_for(lambda: not self.tmux("list-sessions"), "the terminal to close")


@contextmanager
def terminal(lab, argv, become=()):
    """Types the command into a new shell, which `become` may start as another user."""
    window = Terminal(lab)
    window.tmux("new-session", "-d", "-x", "80", "-y", "24", *become, "env", "PS1=ready> ", "bash", "--norc")
    try:
        window.wait_for("ready>")
        window.enter(f"{shlex.join(map(str, argv))}; echo status:$?")
        yield window
    finally:
        print(window.screen())
        window.hang_up()


def kubeconfig(lab, path, cluster=None, user=None, context="lab"):
    """Writes the admin's kubeconfig with some fields of its cluster replaced, or with another user."""
    config = json.loads(lab.read(f"{KUBECONFIGS}/admin.conf"))
    config["clusters"][0]["cluster"] |= cluster or {}
    config["users"][0]["user"] = user or config["users"][0]["user"]
    config["current-context"] = config["contexts"][0]["name"] = context
    lab.write(path, json.dumps(config))
    return {"KUBECONFIG": path}


def token(lab, user):
    return json.loads(lab.read(f"{KUBECONFIGS}/{user}.conf"))["users"][0]["user"]["token"]
