"""Shared fixtures and settings. In CI, a skipped test is a failed one."""

import itertools
import os
from pathlib import Path

import pytest
from hypothesis import settings

from gputui import config
from gputui.session import Session
from tests.simulated import Demo

# The developer's own cluster, config and site playbooks must not take part.
os.environ["XDG_CONFIG_HOME"] = os.environ["KUBECONFIG"] = os.devnull
os.environ.pop("SUDO_USER", None)
config.SYSTEM_FILE = Path(os.devnull, "config.toml")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


@pytest.fixture
def demo(tmp_path):
    """Makes a simulated cluster for a scenario."""
    folders = (tmp_path / f"state-{number}" for number in itertools.count())
    return lambda scenario, **options: Demo(scenario, next(folders), **options)


@pytest.fixture
def connected(demo, monkeypatch):
    """Makes a simulated cluster, to which the commands then connect."""

    def make(scenario):
        made = demo(scenario)
        # All commands get the same session.
        made.session.close = made.session.world.collector.remotes.leave_all

        def connect(cluster, kubeconfig, read_only, route, guarded):
            made.session.close()
            made.session.reach.route = route
            return made.session

        monkeypatch.setattr(Session, "connect", connect)
        monkeypatch.setattr("gputui.session.state_folder", lambda: made.session.world.state_folder)
        return made

    return make
