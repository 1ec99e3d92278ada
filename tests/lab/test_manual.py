"""The on-call page, `kubectl gputui`, the config and the debug log, with the installed command on a real cluster."""

import shlex

from tests.lab import accounts, scenarios
from tests.lab.commands import gputui, runs, token
from tests.lab.layout import REPO
from tests.manual.pages import PAGES, command_lines


def test_the_documented_commands_repair_a_real_node(lab):
    scenarios.stale_cdi(lab)
    lab.kubectl("create", "namespace", "gpu-operator")
    lab.run(["ln", "-s", REPO / "deploy", "/tmp/deploy"], check=True)
    # The app has its own test.
    on_call = [words for words in command_lines("on-call", "gputui") if words[1:]]

    for words in (*(words for page in PAGES for words in command_lines(page, "kubectl")), *on_call):
        line = shlex.join(words).replace("'>'", ">").replace("gpu-3", lab.node)
        done = lab.run(["sh", "-c", f"cd /tmp && {line}"], input="y\n", timeout=400)
        assert done.returncode == ("diagnose" in words), f"{line}\n{done.stdout}{done.stderr}"
        assert "Traceback" not in done.stderr

    assert [(run["outcome"], run["state"]) for run in runs(lab)] == [("fixed", "rolled back")]
    assert "cdi-spec-stale" in lab.read("/tmp/incident.md")


def test_a_read_only_context_stays_so_under_sudo(lab):
    accounts.add_engineer(lab)
    lab.run(["mkdir", "-p", f"{accounts.HOME}/.config/gputui"], check=True)
    lab.write(f"{accounts.HOME}/.config/gputui/config.toml", 'read_only_contexts = ["la*"]')
    program = lab.run(["sh", "-c", "command -v gputui"], check=True).stdout.strip()
    drain = ["fix", "drain-node", "--node", lab.node, "--yes", "--kubeconfig", f"{accounts.HOME}/kubeconfig"]

    done = lab.run([*accounts.BECOME, "sudo", "-S", program, *drain], input=f"{accounts.PASSWORD}\n")

    assert (done.returncode, "read_only_contexts" in done.stderr) == (3, True), done.stdout + done.stderr
    assert not lab.get("node", lab.node)["spec"].get("unschedulable")
    gputui(lab, *drain, "--dry-run")


def test_the_debug_log_has_requests_and_commands_but_no_token(lab):
    scenarios.healthy(lab)

    gputui(lab, "diagnose", "--debug-log", "/tmp/gputui.log")

    log = lab.read("/tmp/gputui.log")
    assert "/api/v1/nodes" in log and "dmesg" in log and "ended with status 0" in log
    assert token(lab, "admin") not in log
