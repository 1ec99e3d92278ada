"""The `helm` of the machine that gputui runs on, aimed at the same cluster."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from gputui.evidence.host import MISSING_PROGRAM, TIMED_OUT, Probe


class Helm(Protocol):
    @property
    def found(self) -> bool: ...

    def run(self, arguments: Sequence[str], values: str = "", timeout: float = 120) -> Probe:
        """`values` is its standard input. Never raises, as `Host.run`."""


@dataclass(frozen=True)
class LocalHelm:
    kubeconfig: str | None
    context: str

    @property
    def found(self) -> bool:
        return shutil.which("helm") is not None

    def run(self, arguments: Sequence[str], values: str = "", timeout: float = 120) -> Probe:
        argv = ("helm", f"--kube-context={self.context}", *arguments)
        # HELM_KUBEAPISERVER and its like would override the kubeconfig.
        env = {name: value for name, value in os.environ.items() if not name.startswith("HELM_KUBE")}
        env |= {"KUBECONFIG": self.kubeconfig} if self.kubeconfig else {}
        try:
            # In its own session, neither Ctrl-C nor a lost terminal ends it halfway.
            done = subprocess.run(
                argv,
                input=values,
                capture_output=True,
                errors="replace",
                env=env,
                timeout=timeout,
                start_new_session=True,
                check=False,
            )
        except OSError as error:
            return Probe(argv, MISSING_PROGRAM, "", f"helm: {error.strerror}")
        except subprocess.TimeoutExpired:
            return Probe(argv, TIMED_OUT, "", f"helm did not finish within {timeout:g} s")
        return Probe(argv, done.returncode, done.stdout, done.stderr)
