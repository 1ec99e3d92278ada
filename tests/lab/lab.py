"""A running lab, as tests drive it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar

from . import manifests
from .layout import AUDIT_LOG, KUBECONFIGS, LOGS, NODE, NODE_ENV, REPO
from .standins.paths import ENTER

T = TypeVar("T")
Object = dict[str, Any]


class LabError(AssertionError):
    pass


def enter_argv(pid: int, argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> list[str]:
    """Runs `argv` as root of the lab whose first process is `pid`. No variable of the caller's goes in."""
    variables = {**NODE_ENV, "TERM": "xterm-256color", **(env or {})}
    namespaces = ["--user", "--mount", "--net", "--pid", "--uts", "--ipc"]
    clean_env = ["/usr/bin/env", "-i", *(f"{name}={value}" for name, value in variables.items())]
    return ["nsenter", f"--target={pid}", *namespaces, *clean_env, str(ENTER), *map(str, argv)]


class Lab:
    """Use as a context manager. It starts with a host driver, the toolkit and no device plugin."""

    node = NODE
    guest_kubeconfig = f"{KUBECONFIGS}/guest.conf"

    def __enter__(self) -> "Lab":
        # The lab sees the checkout read-only, and would compile gputui anew at each command, as no install does.
        subprocess.run([sys.executable, "-m", "compileall", "-q", REPO / "gputui"], env=NODE_ENV, check=True)
        self._boot_log = tempfile.TemporaryFile("w+")
        # The lab lives while this end of its standard input is open, so it cannot outlive us.
        self._sandbox = subprocess.Popen(
            [sys.executable, "-m", "tests.lab.boot.sandbox"],
            cwd=REPO,
            env=NODE_ENV,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._boot_log,
            text=True,
            start_new_session=True,
        )
        try:
            self._wait_for_boot()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._sandbox.communicate(timeout=60)
        self._boot_log.close()

    def _wait_for_boot(self) -> None:
        pid, ready = (self._sandbox.stdout.readline().strip() for _ in range(2))
        if ready != "ready":
            self._boot_log.seek(0)
            raise LabError(f"the lab did not boot:\n{self._boot_log.read()}")
        self.pid = int(pid)

        def takes_pods() -> bool:
            found = self.get(
                f"node/{NODE}", "serviceaccount/default", "configmap/kube-root-ca.crt", "--ignore-not-found"
            )
            items = found.get("items", [])
            return len(items) == 3 and not items[0]["spec"].get("taints")

        try:
            self.wait_for(takes_pods, "the node to take pods")
        except LabError as error:
            raise LabError(f"{error}\n{self.describe()}") from None

    # The node

    def argv(self, argv: Sequence[str | Path], env: Mapping[str, str] | None = None) -> list[str]:
        """The whole command line that runs `argv` on the node, for tmux or a pty."""
        return enter_argv(self.pid, argv, env)

    def run(
        self,
        argv: Sequence[str | Path],
        input: str | None = None,
        timeout: float = 180,
        env: Mapping[str, str] | None = None,
        check: bool = False,
    ) -> subprocess.CompletedProcess[str]:
        """Runs a command on the node, as its root and the cluster's `admin`."""
        pipe = subprocess.PIPE
        with subprocess.Popen(
            self.argv(argv, env),
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            errors="backslashreplace",
            start_new_session=True,
        ) as process:
            try:
                stdout, stderr = process.communicate(input, timeout)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                raise LabError(f"{argv} ran past {timeout} s:\n{''.join(process.communicate())}") from None
        if check and process.returncode:
            raise LabError(f"{argv} exited {process.returncode}:\n{stdout}{stderr}")
        return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)

    @contextlib.contextmanager
    def background(
        self, argv: Sequence[str | Path], env: Mapping[str, str] | None = None
    ) -> Iterator[subprocess.Popen[str]]:
        """A command on the node, with both its outputs in one pipe. It is killed if it outlasts the block."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(self.argv(argv, env), text=True, start_new_session=True, **pipes) as process:
            try:
                yield process
            finally:
                if process.poll() is None:
                    os.killpg(process.pid, signal.SIGKILL)

    def read(self, path: str | Path) -> str:
        return self.run(["cat", path], check=True).stdout

    def write(self, path: str | Path, text: str) -> None:
        self.run(["sh", "-c", 'mkdir -p "$(dirname "$1")" && cat > "$1"', "sh", path], text, check=True)

    def exists(self, path: str | Path) -> bool:
        return self.run(["test", "-e", path]).returncode == 0

    # The cluster

    def kubectl(self, *args: str, input: str | None = None, check: bool = True) -> str:
        """kubectl's output. It runs as a user of its own, so `writes` does not list what it does."""
        argv = ["kubectl", f"--kubeconfig={KUBECONFIGS}/lab.conf", *args]
        return self.run(argv, input, check=check).stdout

    def get(self, *args: str) -> Object:
        """`kubectl get ARGS`, parsed."""
        return json.loads(self.kubectl("get", *args, "--output=json") or "{}")

    def apply(self, *objects: Object | str) -> None:
        """Applies objects, each a dict or YAML text."""
        documents = [item if isinstance(item, str) else json.dumps(item) for item in objects]
        text = "".join(f"---\n{document}\n" for document in documents)
        self.kubectl("apply", "--validate=false", "--filename=-", input=text)

    def pods(self, selector: str = "") -> list[Object]:
        """The pods of every namespace that match a label selector and are not being deleted."""
        found = self.get("pods", "--all-namespaces", f"--selector={selector}")["items"]
        return [pod for pod in found if "deletionTimestamp" not in pod["metadata"]]

    def logs(self, selector: str, container: str | None = None) -> str:
        """The logs of the matching pods; empty where there are none yet."""
        which = [f"--container={container}"] if container else []
        names = [(pod["metadata"]["namespace"], pod["metadata"]["name"]) for pod in self.pods(selector)]
        return "".join(self.kubectl("logs", "-n", *name, *which, check=False) for name in names)

    def delete_pods(self, selector: str) -> None:
        self.kubectl("delete", "pods", "--all-namespaces", f"--selector={selector}")

    def writes(self, dry_runs: bool = False) -> list[Object]:
        """The audit events of the write requests that `run` commands have sent, refused ones included."""
        events = [json.loads(line) for line in self.read(AUDIT_LOG).splitlines()]
        return [event for event in events if dry_runs or not _is_dry_run(event)]

    def allocatable(self) -> int:
        return int(self.get("node", NODE)["status"]["allocatable"].get(manifests.GPU, 0))

    def wait_for(self, predicate: Callable[[], T], what: str, timeout: float = 120) -> T:
        """Polls until `predicate` returns something true, and returns that."""
        deadline = time.monotonic() + timeout
        while not (result := predicate()):
            if time.monotonic() > deadline:
                raise LabError(f"waited {timeout} s for {what}")
            time.sleep(0.4)
        return result

    def wait_for_gpus(self, count: int, timeout: float = 120) -> None:
        self.wait_for(lambda: self.allocatable() == count, f"{count} allocatable GPUs", timeout)

    def run_gpu_pod(self, runtime_class: str | None = None, timeout: float = 120) -> str:
        """Asserts that a new pod gets one GPU and sees it through NVML. Returns its `nvidia-smi -L`."""
        name = f"gpu-check-{uuid.uuid4().hex[:5]}"
        self.apply(manifests.gpu_check_pod(name, runtime_class))

        def ended() -> Object | None:
            status = self.get("pod", name)["status"]
            return status if status["phase"] in ("Succeeded", "Failed") else None

        status = self.wait_for(ended, f"pod {name} to run", timeout)
        output = self.kubectl("logs", name, check=False)
        self.kubectl("delete", "pod", name)
        if status["phase"] != "Succeeded" or output.count("UUID: GPU-") != 1:
            raise LabError(f"pod {name} did not see exactly one GPU:\n{output}\n{json.dumps(status, indent=2)}")
        return output

    def describe(self) -> str:
        """What someone needs to understand a failed test."""
        script = f"""
            kubectl get nodes --show-labels
            kubectl get node {NODE} -o jsonpath='{{.status.allocatable}}{{"\\n"}}'
            kubectl get pods -A
            kubectl get events -A --field-selector type=Warning --sort-by .lastTimestamp | tail -n 20
            tail -v -n 12 /var/log/pods/*/*/*.log
            tail -n 8 {LOGS}/journal {LOGS}/kubelet.log {LOGS}/containerd.log
        """
        with contextlib.suppress(LabError):
            return self.run(["sh", "-c", f"({script}) 2>&1 | cut -c -500"], timeout=30).stdout
        return "The lab does not answer."


def _is_dry_run(event: Object) -> bool:
    body = event.get("requestObject")
    options = body.get("deleteOptions", body) if isinstance(body, dict) else {}
    return "dryRun=" in event["requestURI"] or bool(options.get("dryRun"))
