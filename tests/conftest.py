"""Shared fixtures and settings. In CI, a skipped test is a failed one."""

import itertools
import os

import pytest
from hypothesis import settings

from tests.simulated import Demo

# The developer's own site playbooks must not take part.
os.environ["XDG_CONFIG_HOME"] = os.devnull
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
