"""The debug log is private, and holds no secrets."""

import logging
import stat

import pytest

from tests.cli.running import gputui


@pytest.fixture
def talkative(connected, monkeypatch):
    session = connected("daemon-reload").session

    def reminders():
        logging.getLogger("gputui.sources.kube_api").debug("GET %s token=%s", "https://ada:s3cret@proxy/api", "s3cret")
        logging.getLogger("urllib3.connectionpool").debug("Cookie s3cret")
        return []

    monkeypatch.setattr(session, "reminders", reminders)


def test_it_has_our_lines_and_the_ending_but_no_secret(talkative, tmp_path):
    log = tmp_path / "debug.log"

    gputui("diagnose", "--debug-log", log, status=1)
    gputui("--debug-log", log, "diagnose", "--node", "gpu-9", status=2)

    text = log.read_text()
    assert stat.S_IMODE(log.stat().st_mode) == 0o600
    assert text.count("GET https://<hidden>@proxy/api") == 1
    assert "ended with status 1" in text and "there is no node gpu-9" in text and "ended with status 2" in text
    assert "s3cret" not in text


@pytest.mark.parametrize("name", ["link", "public", "folder", "absent/log"])
def test_it_goes_only_into_a_private_file(tmp_path, name):
    for file, mode in (("private", 0o600), ("public", 0o644)):
        (tmp_path / file).touch()
        (tmp_path / file).chmod(mode)
    (tmp_path / "link").symlink_to("private")
    (tmp_path / "folder").mkdir()

    assert "Name a new file" in gputui("history", "--debug-log", tmp_path / name, status=2)
    assert (tmp_path / "private").read_text() == (tmp_path / "public").read_text() == ""
