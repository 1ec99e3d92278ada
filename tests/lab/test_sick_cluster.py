"""A cluster or a host that misbehaves: no freeze, no traceback, and nothing stale shown as live."""

import base64
import time

from tests.lab import scenarios, servers
from tests.lab.commands import (
    fix,
    fix_arguments,
    gputui,
    held_at,
    host_files,
    kubeconfig,
    leftovers,
    plugin_spec,
    roll_back,
    runs,
    terminal,
    token,
)
from tests.lab.servers import serving
from tests.lab.standins import paths

GATEWAY = {"server": f"http://127.0.0.1:{servers.GATEWAY_PORT}"}


def start_api_server(lab):
    lab.run(["systemctl", "start", "kube-apiserver"], check=True)
    lab.wait_for(lambda: lab.kubectl("get", "--raw=/readyz", check=False) == "ok", "the API server")


def test_the_app_says_stale_while_the_api_server_is_away_and_then_catches_up(lab):
    scenarios.healthy(lab)
    with terminal(lab, ["gputui"]) as app:
        app.wait_for("Nothing is broken")

        lab.run(["systemctl", "stop", "kube-apiserver"], check=True)

        app.wait_for("STALE since")
        assert "Nothing is broken" not in app.wait_for("may no longer be true")
        assert "no answer from" in gputui(lab, "diagnose", status=3)
        lab.run([paths.HARDWARE, "lose-gpu", "1"], check=True)
        start_api_server(lab)
        app.wait_for("● live")
        app.wait_for("1/2 GPUs")


def test_the_app_says_stale_while_etcd_hangs_although_its_watches_go_on(lab):
    scenarios.healthy(lab)
    etcd = lab.run(["pgrep", "--exact", "etcd"], check=True).stdout.strip()
    with terminal(lab, ["gputui"]) as app:
        app.wait_for("Nothing is broken")

        lab.run(["kill", "-STOP", etcd], check=True)
        try:
            assert "Nothing is broken" not in app.wait_for("may no longer be true")
        finally:
            lab.run(["kill", "-CONT", etcd], check=True)
        app.wait_for("● live")


def test_the_app_names_a_missing_right_to_watch(lab):
    scenarios.healthy(lab)
    lab.kubectl("create", "clusterrole", "lister", "--verb=get,list", "--resource=*.*")
    lab.kubectl("create", "clusterrolebinding", "lister", "--clusterrole=lister", "--user=guest")

    with terminal(lab, ["gputui", "--kubeconfig", lab.guest_kubeconfig]) as app:
        assert "STALE" in app.wait_for("Ask for get, list and watch, as")


def test_a_run_waits_out_an_api_restart_or_stops_where_it_can_be_resumed(lab):
    scenarios.discovery_fails(lab)
    original = plugin_spec(lab)

    with held_at(lab, "after step PatchObject", *fix_arguments(lab)) as finish:
        lab.run(["systemctl", "stop", "kube-apiserver"], check=True)
        output = finish(meanwhile=lambda: (time.sleep(2), start_api_server(lab)))
    assert "waiting: no answer from" in output
    assert (lab.allocatable(), leftovers(lab)) == (2, [])
    roll_back(lab)

    scenarios.wait_for_back_off(lab, scenarios.STATIC_PLUGIN)
    with held_at(lab, "after step PatchObject", *fix_arguments(lab, "--timeout=15")) as finish:
        lab.run(["systemctl", "stop", "kube-apiserver"], check=True)
        assert "STOPPED" in finish(status=1)
    start_api_server(lab)
    lab.wait_for(lambda: lab.run(["gputui", "rollback", "last", "--yes"]).returncode == 0, "the rollback")
    assert (plugin_spec(lab), leftovers(lab)) == (original, [])


def test_throttling_a_forgotten_watch_and_a_hung_server(lab):
    scenarios.healthy(lab)
    env = kubeconfig(lab, "/tmp/gateway", GATEWAY)
    with serving(lab) as set_mood, terminal(lab, ["gputui", "--kubeconfig", env["KUBECONFIG"]]) as app:
        app.wait_for("Nothing is broken")

        set_mood("hang")
        with lab.background(["gputui", "diagnose"], env) as waiting:
            app.wait_for("STALE since", timeout=40)
            app.press("h")
            app.wait_for("No repair has been run", timeout=15)
            app.press("Escape")
            assert "timed out" in " ".join(waiting.communicate(timeout=60)[0].split())
            assert waiting.returncode == 3

        set_mood("expire")
        lab.wait_for(lambda: "410" in lab.read(servers.REQUESTS), "the API server to answer 410")
        lab.run([paths.HARDWARE, "lose-gpu", "1"], check=True)
        app.wait_for("1/2 GPUs")
        app.wait_for("● live")

        with held_at(lab, "before step Cordon", *fix_arguments(lab), env=env) as finish:
            set_mood("throttle")
            app.wait_for("STALE since")
            output = finish(meanwhile=lambda: (time.sleep(8), set_mood("")))
        assert "waiting: Too many requests" in output
        app.wait_for("● live")


def test_credentials_are_renewed_and_a_login_that_has_expired_is_named(lab):
    scenarios.xid_79(lab)
    lab.write(
        "/tmp/login", '#!/bin/sh\necho >>/tmp/logins\ncat /tmp/credential || { echo "session expired" >&2; exit 1; }\n'
    )
    lab.run(["chmod", "+x", "/tmp/login"], check=True)
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "./login", "interactiveMode": "IfAvailable"}
    env = kubeconfig(lab, "/tmp/exec", user={"exec": plugin})

    def log_in(secret):
        lab.write(
            "/tmp/credential", f'{{"status": {{"token": "{secret}", "expirationTimestamp": "2020-01-01T00:00:00Z"}}}}'
        )

    assert "session expired" in " ".join(gputui(lab, "diagnose", status=1, env=env).split())
    log_in("revoked")
    assert "Log in again" in " ".join(gputui(lab, "diagnose", status=1, env=env).split())

    log_in(token(lab, "admin"))
    with terminal(lab, ["gputui", "--kubeconfig", env["KUBECONFIG"]]) as app:
        app.wait_for("● live")
        with held_at(lab, "before step Cordon", *fix_arguments(lab), env=env) as finish:
            lab.run(["rm", "/tmp/credential"], check=True)
            app.wait_for("STALE since")
            output = finish(meanwhile=lambda: (time.sleep(4), log_in(token(lab, "admin"))))
        assert "failed: session expired" in output
        app.wait_for("● live")


def test_a_webhook_that_rejects_or_alters_the_patch(lab):
    scenarios.discovery_fails(lab)
    original = plugin_spec(lab)
    with serving(lab) as set_mood:
        authority = base64.b64encode(lab.read(servers.CERTIFICATE).encode()).decode()
        webhook = {
            "name": "freeze.example.com",
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "clientConfig": {"url": f"https://127.0.0.1:{servers.WEBHOOK_PORT}", "caBundle": authority},
            "rules": [
                {"apiGroups": ["apps"], "apiVersions": ["v1"], "resources": ["daemonsets"], "operations": ["UPDATE"]}
            ],
        }
        kind = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "MutatingWebhookConfiguration"}
        lab.apply(kind | {"metadata": {"name": "freeze"}, "webhooks": [webhook]})

        set_mood("reject")
        lab.wait_for(
            lambda: "change freeze" in lab.run(["gputui", *fix_arguments(lab, "--dry-run")]).stderr, "the webhook"
        )
        set_mood("alter")
        assert "does not keep" in fix(lab, "pin-plugin-version", status=3)
        assert lab.writes() == []

        set_mood("alter-unless-dry-run")
        assert "does not keep" in fix(lab, "pin-plugin-version", status=1)
        assert "gputui" not in lab.kubectl("get", "daemonsets", "-A", "--show-managed-fields", "-o", "json")
        set_mood("")
        with held_at(lab, "before step PatchObject", *fix_arguments(lab, "pin-plugin-version")) as finish:
            set_mood("reject")
            assert "change freeze" in finish(status=1)
    assert [run["outcome"] for run in runs(lab)] == ["not fixed", "not fixed"]
    assert (plugin_spec(lab), leftovers(lab)) == (original, [])


def test_a_pod_that_never_terminates_ends_the_run_at_its_deadline(lab):
    scenarios.healthy(lab, workload=True)
    for selector in (scenarios.WORKLOAD, scenarios.STATIC_PLUGIN):
        pod = lab.pods(selector)[0]["metadata"]
        stuck = '{"metadata": {"finalizers": ["example.com/never"]}}'
        lab.kubectl("patch", "pod", "-n", pod["namespace"], pod["name"], "--patch", stuck)

    for remedy in ("drain-node", "restart-plugin"):
        output = fix(lab, remedy, "--timeout=5", "--interrupt-workloads", status=1)
        assert "still terminating" in " ".join(output.partition("NOT FIXED")[2].split())
        assert (lab.get("node", lab.node)["spec"].get("unschedulable"), leftovers(lab)) == (None, [])


def test_a_hung_driver_and_a_hung_command_hold_nothing_up(lab):
    scenarios.healthy(lab)
    lab.write("/tmp/hang", "#!/bin/sh\nexec sleep 1000\n")
    lab.run(["install", "/tmp/hang", "/usr/bin/dmesg"], check=True)
    lab.write(paths.HUNG_DRIVER, "")
    original = host_files(lab)

    with terminal(lab, ["gputui"]) as app:
        app.wait_for("2/2 GPUs", timeout=30)
        done = lab.run(["gputui", "diagnose", "--node", lab.node], timeout=45)
        assert done.returncode in (1, 3), done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        assert "Nothing is broken" not in app.wait_for("● live")
        app.press("q")
        app.wait_for("status:0", timeout=15)
    fix(lab, "restart-plugin", status=3)

    assert (lab.writes(), host_files(lab)) == ([], original)
    assert "nvml_reader" not in lab.run(["ps", "-eo", "args"]).stdout
