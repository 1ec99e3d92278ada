"""The single file, on a node with no network, no pip and no packages."""

import platform
import shutil
import stat
import subprocess

import pytest

from tests.install.trial import assert_works, run
from tests.manual.pages import ROOT

AIR_GAP = ("unshare", "--user", "--map-root-user", "--net", "--mount")
# The arguments: a Python's prefix, and the folder that stands in for /var/cache.
BARE_NODE = """
for folder in "$1"/lib/python3*/site-packages "$1"/lib/python3*/ensurepip; do mount -t tmpfs none "$folder"; done
mount --bind "$2" /var/cache
PATH=$1/bin:/usr/bin:/bin
shift 2
exec "$@"
"""


@pytest.fixture
def launcher(tmp_path):
    """Its refusals come before it needs the archive."""

    def refusal(cpu=None, pythons="3.11"):
        text = (ROOT / "scripts/single_file/launcher.sh").read_text()
        (tmp_path / "gputui").write_text(text.replace("@CPU@", cpu or platform.machine()).replace("@PYTHONS@", pythons))
        return run("sh", tmp_path / "gputui", status=2, env={"GPUTUI_CACHE": str(tmp_path / "cache")})

    return refusal


def test_one_file_runs_on_the_oldest_and_the_newest_python(pythons, tmp_path):
    if not shutil.which("unshare") or subprocess.run([*AIR_GAP, "true"]).returncode:
        pytest.skip("this needs user namespaces, to take the network away")
    file, plugin, home = tmp_path / "gputui", tmp_path / "kubectl-gputui", tmp_path / "home"
    chosen = (f"--python={version}" for version in pythons)
    run(ROOT / "scripts/single-file", *chosen, "--cpu", platform.machine(), "--output", file)
    plugin.symlink_to(file)
    home.mkdir()
    # pex would obey this, and anyone may have left one in /tmp.
    (tmp_path / ".pexrc").write_text("PEX_PYTHON=/absent/python\n")

    for version, python in pythons.items():
        (caches := tmp_path / version).mkdir()
        node = (*AIR_GAP, "env", f"HOME={home}", "sh", "-ec", BARE_NODE, "sh", python.parents[1], caches)
        run(*node, file, "--version")
        (build,) = (path for path in (caches / "gputui").iterdir() if path.is_symlink())
        unpacked = f"{build.readlink()}/bin/python"

        assert run(*node, unpacked, "--version").startswith(f"Python {version}.")
        assert_works([*node, file], [*node, plugin], [*node, unpacked])
        assert stat.S_IMODE((caches / "gputui").stat().st_mode) == 0o700
        assert not (home / ".cache/gputui").exists()


def test_a_node_that_does_not_fit_is_told_what_it_needs(launcher):
    assert f"scripts/single-file --cpu {platform.machine()}" in launcher(cpu="riscv")
    assert "needs one of Python 3.99" in launcher(pythons="3.99")


@pytest.mark.parametrize("flaw", ["open to others", "a link"])
def test_a_cache_that_others_could_change_is_refused(launcher, tmp_path, flaw):
    if flaw == "a link":
        (tmp_path / "elsewhere").mkdir(0o700)
        (tmp_path / "cache").symlink_to("elsewhere")
    else:
        (tmp_path / "cache").mkdir()
        (tmp_path / "cache").chmod(0o777)

    assert "is not a private folder of yours; set GPUTUI_CACHE" in launcher()


def test_a_failed_unpacking_leaves_nothing(launcher, tmp_path):
    assert "cannot unpack" in launcher(pythons=" ".join(f"3.{minor}" for minor in range(6, 30)))
    assert list((tmp_path / "cache").iterdir()) == []
