"""What every transport must do alike. test_transports.py runs this on the lab's node, whose files it then checks."""

import os
import time
from pathlib import Path

import pytest

from gputui.errors import Blocked, GputuiError
from gputui.evidence.host import MISSING_PROGRAM, TIMED_OUT
from gputui.evidence.objects import Node
from gputui.session import Session
from gputui.sources import host_scan
from gputui.sources.host import LARGEST_FILE, File, Route, Survey
from gputui.sources.kube_api import open_cluster
from gputui.sources.local_host import LocalHost
from tests.lab.layout import NODE

ODD = '-it\'s $(touch made) `x` "é" \\ ; *\n'


@pytest.fixture(scope="module", params=["", "ssh", "pod"], ids=["local", "ssh", "pod"])
def session(request):
    connected = Session.connect(open_cluster(None, None), None, False, Route(request.param))
    assert connected.reach.now([NODE], connected.reach.route) == {}
    yield connected
    connected.close()


@pytest.fixture
def host(session):
    found = session.world.at(NODE).host
    assert found.via == session.reach.route.via
    return found


def test_it_is_root_on_that_node(host):
    assert (host.elevate(), host.is_root(), host.identity) == ("granted", True, LocalHost().identity)


def test_a_command_gives_its_status_and_both_outputs(host):
    probe = host.run(["sh", "-c", "printf 'out\\0\\377'; printf err >&2; exit 3"])
    assert (probe.exit, probe.stdout, probe.stderr) == (3, "out\0\ufffd", "err")


def test_arguments_are_never_shell_words(host):
    assert host.run(["printf", "[%s]", ODD, ""]).stdout == f"[{ODD}][]"


def test_a_command_reads_no_input(host):
    assert (host.run(["cat"]).exit, host.run(["echo", "next"]).stdout) == (0, "next\n")


def test_a_missing_program_is_a_status(host):
    assert host.run(["no-such-program"]).exit == MISSING_PROGRAM


def test_a_hung_command_is_ended_with_its_children(host, tmp_path):
    probe = host.run(["sh", "-c", f"(sleep 3; touch {tmp_path}/late) & sleep 600"], timeout=1)
    time.sleep(3.5)
    assert (probe.exit, list(tmp_path.iterdir()), host.run(["true"]).exit) == (TIMED_OUT, [], 0)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\r\n\0no newline", os.urandom(2_000_000)], ids=len)
def test_a_file_is_stored_and_loaded_exactly(host, tmp_path, content):
    path, file = tmp_path / "new folder" / ODD.strip(), File(content, mode=0o640, uid=7, gid=8)

    host.store(str(path), file)

    assert (path.read_bytes(), path.stat().st_mode & 0o777, path.stat().st_gid) == (content, 0o640, 8)
    assert host.load(str(path)) == file
    host.store(str(path), None)
    assert (host.load(str(path)), list(path.parent.iterdir())) == (None, [])


def test_a_link_stays_a_link(host, tmp_path):
    (tmp_path / "real").write_text("old")
    (tmp_path / "link").symlink_to("real")

    host.store(str(tmp_path / "link"), File(b"new", link="real"))

    assert ((tmp_path / "real").read_text(), host.load(str(tmp_path / "link")).link) == ("new", "real")


def test_only_regular_files_are_loaded(host, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(GputuiError, match="not a regular file"):
        host.load(str(tmp_path / "pipe"))


def test_a_survey_tells_absent_from_unread(host, tmp_path):
    (tmp_path / "a/deep").mkdir(parents=True)
    (tmp_path / "a/deep/.hidden").write_bytes(b"no newline \xff")
    (tmp_path / "a" / ODD).write_text("odd\n\n")
    (tmp_path / "a/huge").write_bytes(b"x" * (LARGEST_FILE + 1))
    (tmp_path / "a/dangling").symlink_to("nowhere")
    os.mkfifo(tmp_path / "a/pipe")
    (tmp_path / "noted").write_text("secret")
    (tmp_path / "x.log").write_text("".join(f"{number}\n" for number in range(3000)))
    read = [f"{tmp_path}/a/*", f"{tmp_path}/absent/*", f"{tmp_path}/$(touch {tmp_path}/made) b", "relative/*"]

    seen = host.survey(Survey(read, [f"{tmp_path}/not[e]d"], [f"{tmp_path}/*.log"]))

    assert {path.removeprefix(f"{tmp_path}/"): text for path, text in seen.files.items()} == {
        "a/deep/.hidden": "no newline \ufffd",
        f"a/{ODD}": "odd\n\n",
        "a/huge": None,
        "a/pipe": None,
        "noted": None,
        "x.log": "".join(f"{number}\n" for number in range(1000, 3000)),
    }
    assert (seen.exists(f"{tmp_path}/absent/file"), seen.exists(f"{tmp_path}/made")) == (False, None)
    assert not (tmp_path / "made").exists()


def test_the_lock_keeps_others_out_until_it_is_given_up(host):
    with host.lock(), pytest.raises(Blocked, match="another gputui"), LocalHost().lock():
        pass
    with LocalHost().lock(), pytest.raises(Blocked, match="another gputui"), host.lock():
        pass
    with host.lock():
        assert list(Path("/run/gputui").iterdir()) == []


def test_the_evidence_is_the_same_and_takes_three_round_trips(session, host):
    (node,) = session.world.collector.observe().evidence.all(Node)
    local = host_scan.scan(LocalHost(), node, True, False)
    if host.via:
        session.world.collector.remotes.leave(NODE)
        host = session.world.collector.remotes.reach(NODE, session.reach.route)

    seen = host_scan.scan(host, node, True, False)

    assert not host.via or host.shell.round_trips == 3
    assert (seen.looked_at, seen.files, seen.modified) == (local.looked_at, local.files, local.modified)
    assert {name: p.exit for name, p in seen.probes.items()} == {name: p.exit for name, p in local.probes.items()}
    assert seen.output("nvidia-smi") == local.output("nvidia-smi") is not None
    assert [gpu.uuid for gpu in seen.gpus] == [gpu.uuid for gpu in local.gpus] != []
