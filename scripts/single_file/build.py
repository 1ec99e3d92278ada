"""Packs gputui and the wheels of its dependencies, for each Python, into a pex archive behind `launcher.sh`."""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import click
from packaging import tags

PROJECT = Path(__file__).resolve().parents[2]
PYTHONS = re.findall(r"Programming Language :: Python :: (3\.\d+)", (PROJECT / "pyproject.toml").read_text())
# google-re2 has no wheels for an older one.
GLIBC_MINOR = 28


def describe_node(python: str, cpu: str) -> dict[str, object]:
    """In the format of pex's --complete-platform, so that the node's Python is not needed here."""
    version, abi = tuple(map(int, python.split("."))), f"cp{python.replace('.', '')}"
    systems = [f"manylinux_2_{minor}_{cpu}" for minor in range(GLIBC_MINOR, 4, -1)] + [f"manylinux2014_{cpu}"]
    wheels = (*tags.cpython_tags(version, [abi], systems), *tags.compatible_tags(version, abi, systems))
    markers = {
        "implementation_name": "cpython",
        "implementation_version": f"{python}.0",
        "os_name": "posix",
        "platform_machine": cpu,
        "platform_python_implementation": "CPython",
        "platform_system": "Linux",
        "python_full_version": f"{python}.0",
        "python_version": python,
        "sys_platform": "linux",
    }
    return {"compatible_tags": list(map(str, wheels)), "marker_environment": markers}


def run(module: str, *arguments: str | Path) -> None:
    if subprocess.run([sys.executable, "-m", module, *arguments], check=False).returncode:
        raise click.ClickException(f"{module} failed, and says why above. The build needs a package index.")


def archive(pythons: tuple[str, ...], cpu: str, folder: Path) -> bytes:
    run("pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, PROJECT)
    options = ["--use-pip-config", "--pip-version=latest-compatible", "--no-build", "--include-tools"]
    options += [f"--complete-platform={json.dumps(describe_node(python, cpu))}" for python in pythons]
    # The wheels go in as they are, which saves unpacking and compressing them again.
    options += ["--no-pre-install-wheels", "--no-compress", "--no-emit-warnings"]
    run("pex", *folder.glob("gputui-*.whl"), *options, "--output-file", folder / "gputui.pex")
    return (folder / "gputui.pex").read_bytes()


@click.command()
@click.option("--python", "pythons", type=click.Choice(PYTHONS), multiple=True, default=PYTHONS, help="By default all.")
@click.option("--cpu", type=click.Choice(["x86_64", "aarch64"]), default="x86_64", show_default=True)
@click.option("--output", type=click.Path(dir_okay=False, path_type=Path), help="Instead of dist/gputui-CPU.")
def build(pythons: tuple[str, ...], cpu: str, output: Path | None) -> None:
    """Build one file that runs on a node which has only Python."""
    with tempfile.TemporaryDirectory() as folder:
        packed = archive(pythons, cpu, Path(folder))
    launcher = Path(__file__).with_name("launcher.sh").read_text()
    launcher = launcher.replace("@CPU@", cpu).replace("@PYTHONS@", " ".join(pythons))
    launcher = launcher.replace("@BUILD@", hashlib.sha256(packed).hexdigest()[:16])
    output = output or PROJECT / f"dist/gputui-{cpu}"
    output.parent.mkdir(parents=True, exist_ok=True)
    # A zip file may begin with anything.
    output.write_bytes(launcher.encode() + packed)
    output.chmod(0o755)
    click.echo(f"Built {output}, for Python {', '.join(pythons)} on {cpu}.")


if __name__ == "__main__":
    build(prog_name="scripts/single-file")
