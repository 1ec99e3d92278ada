"""Marks as exhaustive, by their paths, the tests that the everyday run leaves out."""

from fnmatch import fnmatchcase

import pytest

EXHAUSTIVE = ("snapshots/*", "tests/faults/test_crash_matrix.py*", "tests/faults/test_sequences.py*", "tests/install/*")
# The README's picture, and the screen on which a change is approved.
EVERYDAY = ("snapshots/test_flows.py::test_fleet[80x24]", "snapshots/test_flows.py::test_preview[80x24]")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid not in EVERYDAY and any(fnmatchcase(item.nodeid, pattern) for pattern in EXHAUSTIVE):
            item.add_marker(pytest.mark.exhaustive)
