"""The kubeconfig means what it means to kubectl, and its absence is explained."""

import base64

from tests.lab import scenarios, servers
from tests.lab.commands import gputui, kubeconfig, terminal, token
from tests.lab.layout import KUBECONFIGS, NODE_IP

ADMIN = f"{KUBECONFIGS}/admin.conf"
NOBODY_LISTENS = {"server": "https://127.0.0.1:1"}


def test_gputui_reaches_the_cluster_exactly_when_kubectl_does(lab):
    scenarios.healthy(lab)
    proxy = f"http://ada:s%40fe@127.0.0.1:{servers.GATEWAY_PORT}"
    kubeconfig(lab, "/tmp/dead", NOBODY_LISTENS)
    kubeconfig(lab, "/tmp/proxied", {"proxy-url": proxy})
    kubeconfig(lab, "/tmp/dead-proxy", {"proxy-url": "http://127.0.0.1:1"})
    kubeconfig(lab, "/tmp/untrusted", {"certificate-authority": servers.CERTIFICATE})
    kubeconfig(lab, "/tmp/impersonating", user={"token": token(lab, "admin"), "as": "guest"})
    kubeconfig(lab, "/tmp/token-file", user={"tokenFile": "token"})
    lab.write("/tmp/token", token(lab, "admin"))
    lab.write("/tmp/empty", "")
    lab.write("/tmp/elsewhere", "current-context: nowhere\n")
    cases = [
        (True, f"/tmp/empty:/tmp/absent:{ADMIN}:/tmp/dead", [], {}),
        (False, f"/tmp/dead:{ADMIN}", [], {}),
        (False, f"/tmp/elsewhere:{ADMIN}", [], {}),
        (True, f"/tmp/elsewhere:{ADMIN}", ["--context=lab"], {}),
        (True, "/tmp/dead", [f"--kubeconfig={ADMIN}"], {}),
        (True, "/tmp/proxied", [], {}),
        (False, "/tmp/dead-proxy", [], {"NO_PROXY": NODE_IP}),
        (False, ADMIN, [], {"HTTPS_PROXY": "http://127.0.0.1:1"}),
        (True, ADMIN, [], {"HTTPS_PROXY": "http://127.0.0.1:1", "NO_PROXY": "10.0.0.0/8"}),
        (False, "/tmp/untrusted", [], {}),
        (False, "/tmp/impersonating", [], {}),
        (True, "/tmp/token-file", [], {}),
    ]

    with servers.serving(lab):
        for reaches, paths, flags, variables in cases:
            env = {"KUBECONFIG": paths} | variables
            assert (lab.run(["kubectl", "get", "--raw=/api/v1/nodes", *flags], env=env).returncode == 0) == reaches, env
            gputui(lab, *flags, "diagnose", status=0 if reaches else 3, env=env)

    login = base64.b64encode(b"ada:s@fe").decode()
    assert set(lab.read(servers.REQUESTS).splitlines()) == {f"CONNECT {NODE_IP}:443 Basic {login}"}


def test_with_no_kubeconfig_or_no_server_the_host_is_still_shown(lab):
    scenarios.stale_cdi(lab)
    kubeconfig(lab, "/tmp/dead", NOBODY_LISTENS)

    for path, why in [("/tmp/absent", "no kubeconfig at"), ("/tmp/dead", "no answer from")]:
        output = " ".join(gputui(lab, "diagnose", "--kubeconfig", path, status=1).split())
        assert why in output
        assert "cdi-spec-stale" in output
        with terminal(lab, ["gputui", "--kubeconfig", path]) as app:
            for text in ("no cluster", why, "cdi-spec-stale"):
                app.wait_for(text)

    repair = ["fix", "regenerate-cdi", "--node", lab.node, "--yes", "--kubeconfig=/tmp/dead"]
    assert "only this host is locked" in " ".join(gputui(lab, *repair, status=1).split())
    lab.delete_pods(scenarios.STATIC_PLUGIN)
    lab.wait_for_gpus(2)
