"""What the user may decide about a setup. Everything else follows from evidence."""

import re
import shlex
from typing import Literal

from msgspec import Struct

from gputui.errors import GputuiError

REMEDY = "set-up-node"
_REGISTRY = re.compile(r"[a-zA-Z0-9](?:[a-zA-Z0-9.-]*[a-zA-Z0-9])?(?::\d{1,5})?(?:/[a-z0-9][a-z0-9._-]*)*", re.ASCII)


class Choices(Struct, frozen=True, omit_defaults=True):
    """The names are those of the command's options."""

    install: Literal["auto", "plugin", "operator"] = "auto"
    driver: Literal["auto", "host", "container"] = "auto"
    keep_default_runtime: bool = False
    registry: str = ""
    chart: str = ""
    time_slices: int = 0
    mig_profile: str = ""

    def validated(self) -> "Choices":
        if self.registry and not _REGISTRY.fullmatch(self.registry):
            raise GputuiError(f"--registry takes HOST[:PORT][/PATH], as in mirror.local:5000, not {self.registry!r}")
        if self.chart.startswith("-"):
            raise GputuiError(f"--chart takes a file, a folder or an oci:// address, not {self.chart!r}")
        if self.mig_profile and not re.fullmatch(r"\dg\.\d{1,3}gb", self.mig_profile, re.ASCII):
            raise GputuiError(f"--mig-profile takes a profile such as 1g.10gb, not {self.mig_profile!r}")
        if self.time_slices and self.mig_profile:
            raise GputuiError("give --time-slices or --mig-profile, not both")
        if (self.install, self.driver) == ("plugin", "container"):
            raise GputuiError("only the GPU Operator runs a driver container; drop --install plugin")
        return self

    def mirrored(self, name: str) -> str:
        """An image or repository, with the prefix in place of its registry."""
        return f"{self.registry}/{name.partition('/')[2]}" if self.registry else name

    def command(self, node: str) -> str:
        """What continues this setup, also after a reboot."""
        words, defaults = ["gputui", "setup", "--node", node], Choices()
        for name in self.__struct_fields__:
            if (value := getattr(self, name)) != getattr(defaults, name):
                words += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
        return shlex.join(words)
