"""Logs, names and labels stay text, on every screen and in every command."""

import json
import re

from tests.lab import scenarios
from tests.lab.commands import fix, gputui, kubeconfig, roll_back, terminal
from tests.lab.standins import kernel

MARKUP = "[/][b]x[@click=app.quit]"
SHELL = "$(touch /tmp/ran)`touch /tmp/ran`';touch /tmp/ran;'"
ESCAPES = "\x1b]0;taken\x07\x1b]52;c;dGFrZW4=\x07\x1b[2J\x9b2J\u202e\r"
HOSTILE = f"{MARKUP}{ESCAPES}{SHELL} token=hunter2 "

APPEND_TO_LOGS = f"""
import glob, sys
text = sys.stdin.buffer.read() + b"\\xff\\xfe"
for path in glob.glob("/var/log/pods/*plugin*/*/*.log"):
    with open(path, "ab") as log:
        for line in (b"A" * 2_000_000, b"E0102 XidCriticalError: Xid=79 " + text):
            log.write(b"2027-01-01T00:00:00.000000000Z stderr F " + line + b"\\n")
with open("{kernel.LOG}", "ab") as log:
    log.write(b"2027-01-01T00:00:00,000000+00:00 NVRM: Xid (PCI:0000:31:00): 79, " + text.replace(b"\\r", b"") + b"\\n")
"""


def assert_only_text(output):
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]|hunter2", output)
    assert max(map(len, output.splitlines())) < 10_000


def test_hostile_text_stays_text(lab):
    scenarios.xid_79(lab)
    lab.run(["python", "-c", APPEND_TO_LOGS], HOSTILE, check=True)
    lab.kubectl("annotate", "node", lab.node, f"gputui/cordon-reason={HOSTILE}")
    lab.write(f"/etc/cdi/{MARKUP.replace('/', '')}\x1b[2J$(touch ran).yaml", "kind: nvidia.com/gpu\n")
    env = kubeconfig(lab, "/tmp/hostile", context=HOSTILE) | {"USER": HOSTILE}

    outputs = [gputui(lab, "diagnose", "-o", form, status=1, env=env) for form in ("text", "markdown", "json")]
    outputs += [fix(lab, "restart-plugin", status=3, env=env), fix(lab, "quarantine-node", env=env)]
    outputs += [gputui(lab, "history", "-o", form) for form in ("text", "json")]
    outputs += [roll_back(lab, env=env), gputui(lab, "fix", HOSTILE, "--node", HOSTILE, status=2)]
    for output in outputs:
        assert_only_text(output)
    assert MARKUP in outputs[0]
    assert json.loads(outputs[2])["findings"]

    with terminal(lab, ["gputui", "--kubeconfig", env["KUBECONFIG"]]) as app:
        app.tmux("set", "-g", "set-clipboard", "on", ";", "pipe-pane", "cat >/tmp/raw")
        assert MARKUP in app.wait_for("→ quarantine-node")
        for keys, shown in [
            (["Enter"], "Evidence"),
            (["n"], "Stack"),
            (["l"], "XidCriticalError: Xid=79 [/][b]x"),
            (["Escape"], "Stack"),
            (["r"], "Choose a remedy"),
            (["Enter"], "Cordon gpu-1"),
            (["Tab", "Enter"], "✔ FIXED"),
            (["h"], "History"),
            (["Down"], "Rollback at"),
        ]:
            app.press(*keys)
            assert MARKUP in app.wait_for(shown)
        raw = lab.read("/tmp/raw")
        assert "Evidence" in raw
        assert re.findall(".{0,30}(?:\x1b]0;|\x1b]52|hunter2|[\u202e\x9b]).{0,30}", raw) == []
    assert not lab.exists("/tmp/ran")
    assert not lab.exists("/root/ran")
