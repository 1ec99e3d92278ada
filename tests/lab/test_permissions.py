"""Cluster rights and host rights, and that looking needs neither."""

import json

import yaml

from gputui.repair.remedies import REMEDIES
from tests.lab import accounts, scenarios
from tests.lab.commands import (
    bound_to_shipped_roles,
    diagnosis,
    fix,
    fix_arguments,
    gputui,
    host_files,
    kill_at,
    leftovers,
    roll_back,
    runs,
    terminal,
)
from tests.lab.layout import REPO
from tests.lab.standins import paths


def causes(found):
    return [finding["cause"] for finding in found["findings"] if finding["severity"] != "info"]


def test_looking_and_previewing_write_nothing(lab):
    scenarios.device_access_lost(lab, workload=True)
    before = host_files(lab), lab.read(paths.JOURNAL)

    gputui(lab, "diagnose", status=1)
    for remedy in REMEDIES:
        done = lab.run(["gputui", "fix", remedy, "--node", lab.node, "--dry-run", "--smoke-test"])
        assert done.returncode in (0, 3), done.stdout + done.stderr
    assert "--read-only" in fix(lab, "--read-only", status=3)
    with terminal(lab, ["gputui"]) as app:
        app.wait_for("→ restart-plugin")
        for key, shown in [("l", "log of"), ("Enter", "Evidence"), ("f", "Recreate kube-system"), ("h", "History")]:
            app.press(key)
            app.wait_for(shown)
            app.press("Escape")
            app.wait_for("Nodes")

    tried = {each["objectRef"]["resource"] for each in lab.writes(dry_runs=True)}
    assert {"nodes", "pods", "daemonsets", "leases"} <= tried
    assert (lab.writes(), host_files(lab), lab.read(paths.JOURNAL)) == ([], *before)
    assert not lab.exists("/var/lib/gputui")


def test_those_who_may_only_view_get_the_diagnosis_and_no_fix(lab):
    scenarios.discovery_fails(lab)
    viewer, guest = bound_to_shipped_roles(lab, "viewer"), {"KUBECONFIG": lab.guest_kubeconfig}

    found = diagnosis(lab, env=viewer)
    assert (causes(found), found["not_seen"]) == (["plugin-discovery-fails"], diagnosis(lab)["not_seen"])
    assert "forbidden" in fix(lab, status=3, env=viewer)

    assert "gputui-view" in gputui(lab, "diagnose", status=3, env=guest)
    lab.kubectl("create", "clusterrolebinding", "guest", "--clusterrole=view", "--user=guest")
    lab.wait_for(lambda: causes(diagnosis(lab, env=guest)) == ["plugin-discovery-fails"], "the diagnosis", 30)
    assert "Node" in gputui(lab, "diagnose", status=1, env=guest)
    fix(lab, "pin-plugin-version", status=3, env=guest)
    with terminal(lab, ["gputui", "--kubeconfig", lab.guest_kubeconfig]) as app:
        app.wait_for("plugin-discovery-fails")
        app.wait_for("partial")
    assert lab.writes() == []


def roles_in(file):
    return [each for each in yaml.safe_load_all((REPO / "deploy" / file).read_text()) if "rules" in each]


def each_right_withheld(lab, roles):
    """Yields each resource and verb while the roles lack it."""
    for role, rule in [(each, granted) for each in roles for granted in each["rules"]]:
        for verb in rule["verbs"]:
            others = [each for each in rule["verbs"] if each != verb] or ["none"]
            lab.apply(role | {"rules": [each | {"verbs": others} if each is rule else each for each in role["rules"]]})
            yield *rule["resources"], verb
        lab.apply(role)


def test_every_right_in_the_setup_role_is_needed_and_its_lack_shows_at_preview(lab):
    scenarios.new_node(lab)
    env = bound_to_shipped_roles(lab, "repairer")

    for right in each_right_withheld(lab, roles_in("gputui-setup.yaml")):
        refusal = gputui(lab, "setup", "--yes", "--time-slices", "2", status=3, env=env).rpartition("Blocked:")[2]
        assert "forbidden" in refusal or "you may" in refusal, right
    assert lab.writes() == []

    assert "the smoke pod sees GPU 0" in gputui(lab, "setup", "--yes", "--time-slices", "2", env=env)


def test_every_right_in_the_repair_role_is_needed_and_its_lack_shows_at_preview(lab):
    scenarios.runc_is_default(lab, runtime_class=False)
    lab.apply(scenarios.manifests.metrics_server())
    lab.kubectl("rollout", "status", "-n", "kube-system", "deployment/metrics-server")
    env = bound_to_shipped_roles(lab, "repairer")
    roles = roles_in("gputui-repair.yaml")

    for resource, verb in each_right_withheld(lab, roles):
        remedy = "drain-node" if resource == "pods/eviction" else "set-runtime-class"
        if resource in ("jobs", "pods/exec"):
            refusal = fix(lab, "configure-runtime", "--via", "pod", status=3, env=env).rpartition("Blocked:")[2]
        elif resource != "clusterpolicies":  # This cluster has no operator.
            refusal = fix(lab, remedy, "--smoke-test", status=3, env=env).rpartition("Blocked:")[2]
        else:
            continue
        assert "forbidden" in refusal or "you may" in refusal, (resource, verb)
    # The helper pod was consented to, so its Job was asked for in earnest.
    assert [(each["objectRef"]["resource"], each["responseStatus"]["code"]) for each in lab.writes()] == [("jobs", 403)]

    kill_at(lab, "after step CreateObject", *fix_arguments(lab, "set-runtime-class"), env=env)
    lab.apply(roles[0] | {"rules": [rule for rule in roles[0]["rules"] if rule["resources"] != ["daemonsets"]]})
    assert "forbidden" in gputui(lab, "resume", "last", "--yes", status=3, env=env)


def test_without_root_the_diagnosis_says_what_is_missing_and_the_app_asks_for_sudo(lab):
    scenarios.stale_cdi(lab)
    accounts.add_engineer(lab)
    original = host_files(lab)

    found = json.loads(lab.run([*accounts.BECOME, "gputui", "diagnose", "-o", "json"]).stdout)
    assert causes(found) == ["cdi-spec-stale"]
    assert "not root" in str(found["not_seen"])
    refused = lab.run([*accounts.BECOME, "gputui", *fix_arguments(lab)])
    assert (refused.returncode, "sudo needs your password" in refused.stderr) == (3, True), refused.stderr

    with terminal(lab, ["gputui"], accounts.BECOME) as app:
        app.wait_for("→ regenerate-cdi")
        app.press("f")
        app.wait_for("sudo needs your password")
        app.press("p")
        app.wait_for("Password for ada")
        app.press("C-c")
        app.wait_for("sudo needs your password")
        app.press("p")
        lab.wait_for(lambda: app.screen().rstrip().endswith("Password for ada:"), "the second prompt")
        app.enter(accounts.PASSWORD)
        app.wait_for("--- /etc/cdi/nvidia.yaml")
        app.press("Tab", "Enter")
        app.wait_for("✔ FIXED")
    assert (lab.allocatable(), runs(lab)) == (2, [])

    with terminal(lab, ["gputui", "rollback", "last", "--yes"], accounts.BECOME) as shell:
        shell.wait_for("Password for ada")
        shell.enter(accounts.PASSWORD)
        shell.wait_for("status:0")
    assert (host_files(lab), leftovers(lab)) == (original, [])


def test_a_journal_is_closed_to_other_users(lab):
    scenarios.xid_79(lab)
    accounts.add_engineer(lab)
    lab.run(["sh", "-c", 'umask 0; exec gputui "$@"', "sh", *fix_arguments(lab)], check=True)

    prying = lab.run([*accounts.BECOME, "env", "XDG_STATE_HOME=/var/lib", "gputui", "history"])

    assert (prying.returncode, "Permission denied" in prying.stderr) == (2, True)
    assert "ROLLED BACK" in roll_back(lab)
