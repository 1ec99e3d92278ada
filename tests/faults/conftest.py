"""Fixtures for tests that copy simulated worlds."""

import itertools

import pytest


@pytest.fixture
def folders(tmp_path):
    return (tmp_path / f"copy-{number}" for number in itertools.count())
