"""Commands and file replacement, on files of the test's own."""

import os
import subprocess
import time

import pytest

from gputui.errors import GputuiError
from gputui.evidence.host import MISSING_PROGRAM, TIMED_OUT
from gputui.sources.file_scripts import store_command
from gputui.sources.host import File
from gputui.sources.local_host import LocalHost


def own_file(content, **fields):
    return File(content, uid=os.getuid(), gid=os.getgid(), **fields)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\r\n\0no newline", b"x" * 300_000], ids=["empty", "bytes", "large"])
def test_a_file_is_stored_and_loaded_exactly(tmp_path, content):
    host, path = LocalHost(), str(tmp_path / "new folder" / "-it's $(here)")
    host.store(path, own_file(content, mode=0o640))

    loaded = host.load(path)

    assert (loaded.content, loaded.mode) == (content, 0o640)
    host.store(path, None)
    assert (host.load(path), list((tmp_path / "new folder").iterdir())) == (None, [])


@pytest.mark.parametrize("sent", [0, 77])
def test_content_cut_short_by_a_kill_never_replaces_the_file(tmp_path, sent):
    path = tmp_path / "config.toml"
    path.write_text("original")
    command, content = store_command(str(path), own_file(b"new line\n" * 100))

    assert subprocess.run(command, input=content[:sent], capture_output=True, check=False).returncode == 1
    assert (path.read_text(), list(tmp_path.iterdir())) == ("original", [path])


def test_only_regular_files_are_loaded(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("nowhere")
    for name, why in [("pipe", "not a regular file"), ("link", "dangling link")]:
        with pytest.raises(GputuiError, match=why):
            LocalHost().load(str(tmp_path / name))


def test_a_hung_command_is_ended_with_its_children(tmp_path):
    probe = LocalHost().run(["sh", "-c", f"(sleep 1; touch {tmp_path}/late) & sleep 60"], timeout=0.2)
    time.sleep(1.2)
    assert (probe.exit, list(tmp_path.iterdir())) == (TIMED_OUT, [])


def test_a_missing_program_is_a_status_and_not_an_exception(tmp_path):
    assert LocalHost().run([str(tmp_path / "absent")]).exit == MISSING_PROGRAM
