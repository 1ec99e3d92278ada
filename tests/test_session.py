"""Which contexts may be changed. None of them is contacted, and this host is neither read nor changed."""

import json

import pytest
from click.testing import CliRunner

from gputui.cli.main import main
from gputui.errors import Blocked
from gputui.session import Session
from gputui.sources.host import Route
from gputui.sources.kube_api import open_cluster


@pytest.fixture
def kubeconfig(tmp_path):
    users = {"works": {"token": "x"}, "broken": {"client-certificate": str(tmp_path / "absent.crt")}}
    contexts = [(f"{stage}-{user}", user) for stage in ("prod", "dev") for user in users]
    config = {
        "current-context": "prod-broken",
        "contexts": [{"name": name, "context": {"cluster": "c", "user": user}} for name, user in contexts],
        "clusters": [{"name": "c", "cluster": {"server": "https://127.0.0.1:1"}}],
        "users": [{"name": name, "user": user} for name, user in users.items()],
    }
    (path := tmp_path / "config").write_text(json.dumps(config))
    return path


def opened(kubeconfig, context=None, guarded=("prod-*",)):
    return Session.connect(open_cluster(str(kubeconfig), context), str(kubeconfig), False, Route(), guarded)


@pytest.mark.parametrize(
    ("context", "read_only"),
    [("prod-works", True), ("prod-broken", True), ("prdo-works", True), ("dev-works", False), ("dev-broken", False)],
)
def test_a_guarded_or_unknown_context_is_read_only_whether_or_not_it_opens(kubeconfig, context, read_only):
    for session in (opened(kubeconfig, context), opened(kubeconfig).switched(context)):
        assert (session.context, session.world.read_only) == (context, read_only)
        assert len(session.contexts) == 4


def test_so_is_the_current_context_and_that_of_an_unreadable_file(kubeconfig):
    assert opened(kubeconfig).read_only
    kubeconfig.write_text("contexts: [")
    assert opened(kubeconfig).read_only
    assert not opened(kubeconfig, guarded=()).read_only
    kubeconfig.unlink()
    assert opened(kubeconfig).read_only
    assert opened(kubeconfig, "prod-works").read_only


@pytest.mark.parametrize(("pattern", "read_only"), [("prod-*", False), ("*", True)])
def test_a_worker_without_any_kubeconfig_is_guarded_only_by_a_pattern_for_all(pattern, read_only):
    assert Session.connect(open_cluster(None, None), None, False, Route(), [pattern]).read_only == read_only


def test_a_mistyped_context_is_an_error_for_a_command_that_changes_things(kubeconfig, tmp_path):
    arguments = ["--kubeconfig", str(kubeconfig), "--context", "prdo-works", "rollback", "last", "--dry-run"]

    done = CliRunner().invoke(main, arguments, env={"XDG_STATE_HOME": str(tmp_path)})

    assert done.exit_code == 2
    assert "it has no context prdo-works" in done.output


def test_a_closed_session_opens_no_more_hosts(demo):
    world = demo("stale-cdi")
    world.session.reach.route = Route("pod")
    world.session.close()

    with pytest.raises(Blocked, match="has left this cluster"):
        world.preview("regenerate-cdi", "gpu-1")
    assert not world.session.world.collector.remotes.hosts
