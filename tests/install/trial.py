"""What any installation must be able to do, away from the checkout."""

import json
import os
import subprocess
from importlib.metadata import version

from tests.cli.running import Terminal
from tests.manual.pages import ROOT

CAPTURE = ROOT / "tests/diagnosis/cases/core/unhealthy-after-daemon-reload.yaml"
# Every module loads, and so does the NVML reader in its own process: a broken one gives ERROR_UNKNOWN.
WHOLE = """
import importlib, pkgutil, gputui
for module in pkgutil.walk_packages(gputui.__path__, "gputui."):
    if module.name != "gputui.__main__":
        importlib.import_module(module.name)
assert "site-packages" in gputui.__file__
from gputui.sources.local_host import LocalHost
assert LocalHost().nvml("/absent/libnvidia-ml.so.1").error == "ERROR_LIBRARY_NOT_FOUND"
"""


def run(*argv, status=0, env=None, cwd="/"):
    done = subprocess.run(argv, capture_output=True, text=True, env=os.environ | (env or {}), cwd=cwd, timeout=1500)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr * bool(status)


def assert_works(gputui, plugin, python):
    """Each is the beginning of a command line."""
    assert run(*gputui, "--version") == f"gputui, version {version('gputui')}\n"
    assert run(*plugin, "--help").startswith("Usage: kubectl gputui ")
    report = json.loads(run(*gputui, "diagnose", "--from", CAPTURE, "-o", "json", status=1))
    assert report["findings"][0]["cause"] == "device-access-lost"
    run(*python, "-I", "-c", WHOLE)

    app = Terminal(*gputui, "demo")
    app.read_until("restart-plugin")
    app.type("q")
    assert "Traceback" not in app.finish()
    assert app.process.returncode == 0
