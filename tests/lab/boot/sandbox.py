"""Builds the node's root filesystem in memory, then starts `init` in it as an unprivileged root.

This is the only code that runs as the machine's root, and it does so in a private mount namespace.
It prints init's process id, by which the lab is entered.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

from ..layout import GPU_COUNT, KUBERNETES_BIN, NODE_ENV, PLAIN_USR, REPO, VENV

FIRST_ID, ID_COUNT = 1_000_000, 65_536
NEWNS, NEWUTS, NEWIPC, NEWUSER, NEWPID, NEWNET = 0x20000, 1 << 26, 1 << 27, 1 << 28, 1 << 29, 1 << 30

# Covered by a private tmpfs, so that the lab leaves not even a folder behind.
STAGE = Path("/dev/shm")
ROOT = STAGE / "root"
WRITABLE_IN_USR = ["bin", "sbin", "lib", "lib/x86_64-linux-gnu", "local", "local/bin"]
REAL_NVIDIA_FILES = ["bin/nvidia-*", "lib/x86_64-linux-gnu/libnvidia-*", "lib/x86_64-linux-gnu/libcuda.*"]
PLAIN_DEVICES = ["null", "zero", "full", "random", "urandom", "tty"]
GPU_DEVICES = ["nvidiactl", "nvidia-uvm", *(f"nvidia{index}" for index in range(GPU_COUNT))]


def unshare(flags: int) -> None:
    if ctypes.CDLL(None, use_errno=True).unshare(flags):
        raise OSError(ctypes.get_errno(), "unshare failed")


def mount(*args: str | Path) -> None:
    subprocess.run(["mount", "--no-mtab", *args], check=True)


def make_folder(path: Path) -> Path:
    if not path.exists():
        make_folder(path.parent)
        path.mkdir()
        os.chown(path, FIRST_ID, FIRST_ID)
    return path


def on_node(path: str | Path) -> Path:
    return ROOT / Path(path).relative_to("/")


def overlay_usr(target: str | Path) -> None:
    layers = STAGE / str(target).replace("/", "_")
    for folder in WRITABLE_IN_USR:
        make_folder(layers / "upper" / folder)
    options = f"lowerdir=/usr,upperdir={layers}/upper,workdir={make_folder(layers / 'work')}"
    mount("-t", "overlay", "-o", options, "overlay", make_folder(on_node(target)))
    for pattern in REAL_NVIDIA_FILES:
        for path in on_node(target).glob(pattern):
            path.unlink()


def shared_folders() -> list[Path]:
    """Bound one by one, because their parents may be closed to the lab's root."""
    in_repo = [path for path in REPO.iterdir() if path.is_dir() and not path.name.startswith(".")]
    python = [VENV, Path(sys.base_prefix), Path(sys.base_prefix).resolve()]
    folders = {*in_repo, *python, KUBERNETES_BIN.parent, Path("/etc/alternatives")}
    return sorted(path for path in folders if path.exists() and not path.is_relative_to("/usr"))


def build_root() -> None:
    mount("-t", "tmpfs", "tmpfs", STAGE)
    mount("-t", "tmpfs", "-o", f"mode=755,uid={FIRST_ID},gid={FIRST_ID}", "tmpfs", make_folder(ROOT))
    overlay_usr("/usr")
    overlay_usr(PLAIN_USR)
    for name in ("bin", "sbin", "lib", "lib64"):
        (ROOT / name).symlink_to(f"usr/{name}")
    for folder in shared_folders():
        mount("--bind", "-o", "ro", folder, make_folder(on_node(folder)))
    for name in PLAIN_DEVICES + GPU_DEVICES:
        device = make_folder(ROOT / "dev") / name
        device.touch()
        mount("--bind", f"/dev/{name}" if name in PLAIN_DEVICES else "/dev/null", device)
    # The kernel lets a user namespace mount these only where it can already see them.
    for folder in ("/proc", "/sys"):
        mount("--rbind", folder, make_folder(on_node(folder)))
    for name in ("ld.so.cache", "os-release"):
        shutil.copy(f"/etc/{name}", make_folder(ROOT / "etc"))


def switch_root() -> None:
    os.chdir(ROOT)
    subprocess.run(["pivot_root", ".", make_folder(ROOT / "old")], check=True)
    subprocess.run(["umount", "--no-mtab", "--lazy", "/old"], check=True)
    Path("/old").rmdir()


def become_mapped_root() -> None:
    """Only a process outside the new user namespace may write its id maps, so a child stays behind."""
    unshared, announce = os.pipe()
    if (mapper := os.fork()) == 0:
        os.close(announce)
        os.read(unshared, 1)
        for name in ("uid_map", "gid_map"):
            Path(f"/proc/{os.getppid()}/{name}").write_text(f"0 {FIRST_ID} {ID_COUNT}")
        os._exit(0)
    unshare(NEWUSER | NEWNS | NEWNET | NEWPID | NEWUTS | NEWIPC)
    os.close(announce)
    os.waitpid(mapper, 0)
    os.setgroups([])
    os.setresgid(0, 0, 0)
    os.setresuid(0, 0, 0)


def main() -> None:
    os.umask(0o022)
    unshare(NEWNS)
    mount("--make-rprivate", "/")
    build_root()
    switch_root()
    become_mapped_root()
    if (init := os.fork()) == 0:
        os.chdir(REPO)
        os.execve(sys.executable, [sys.executable, "-m", "tests.lab.boot.init"], NODE_ENV)
    print(init, flush=True)
    os.close(sys.stdout.fileno())
    os.waitpid(init, 0)
    os._exit(0)


if __name__ == "__main__":
    main()
