"""The `lab` fixture: a fresh lab for each test, described in the report if the test fails."""

from collections.abc import Generator, Iterator

import pytest

from tests.lab.lab import Lab
from tests.lab.requirements import why_lab_cannot_run


@pytest.fixture
def lab() -> Iterator[Lab]:
    if reason := why_lab_cannot_run():
        pytest.skip(reason)
    with Lab() as running:
        yield running


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    for item in items:
        if "lab" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.lab)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    running = getattr(item, "funcargs", {}).get("lab") if report.when != "teardown" else None
    if report.failed and running:
        report.sections.append(("The lab", running.describe()))
    return report
