"""The oldest and the newest supported Python."""

import re

import pytest

from tests.manual.pages import ROOT

SUPPORTED = re.findall(r"Programming Language :: Python :: (3\.\d+)", (ROOT / "pyproject.toml").read_text())


@pytest.fixture
def pythons():
    found = {version: ROOT / f".pythons/{version}/bin/python3" for version in (SUPPORTED[0], SUPPORTED[-1])}
    if not all(path.exists() for path in found.values()):
        pytest.skip(f"this needs Python {' and '.join(found)}: run tests/install/install.sh")
    return found
