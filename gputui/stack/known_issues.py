"""Versions that are known to fail, alone or together, and those that are known to fit."""

from dataclasses import dataclass

from gputui.stack.versions import Version, dotted


@dataclass(frozen=True)
class Span:
    first: Version
    # None while no release has the fix.
    last: Version | None = None

    def __contains__(self, version: Version | None) -> bool:
        return version is not None and self.first <= version <= (self.last or version)


@dataclass(frozen=True)
class KnownIssue:
    versions: dict[str, Span]
    harm: str

    def affects(self, **present: Version | None) -> bool:
        return all(present.get(name) in span for name, span in self.versions.items())

    def describe(self, **present: Version | None) -> str:
        return f"{' with '.join(f'{name} {dotted(present[name])}' for name in self.versions)} {self.harm}"


_LINKER_BUG = Span((1, 18, 0), (1, 18, 0))
LINKER_CACHE = KnownIssue({"toolkit": _LINKER_BUG}, "hides the driver's libraries in images that lack /etc/ld.so.conf")
DEVICES_NEED_LINKS = KnownIssue(
    {"runc": Span((1, 1, 3), (1, 1, 6))}, "drops even declared devices at a systemd reload, unless /dev/char links them"
)
HOOK_IS_IGNORED = KnownIssue({"crun": Span((1, 18, 0))}, "denies the devices that the legacy hook grants")
BAD_PAIRS = (KnownIssue({"plugin": Span((0, 18, 0)), "toolkit": _LINKER_BUG}, "may fail to load NVML"),)

# From here on, the toolkit's `auto` mode injects through CDI, and gets it right.
AUTOMATIC_CDI: Version = (1, 18, 1)
# From here on, a generated spec names GPUs by index and by UUID, so it serves any plugin.
COMPLETE_SPECS: Version = (1, 15, 0)

# The plugin that the GPU Operator ships with each toolkit, newest first. The last also suits 1.18.0.
_PLUGINS: tuple[tuple[Version, Version], ...] = (
    ((1, 20, 0), (0, 20, 0)),
    ((1, 18, 1), (0, 18, 1)),
    ((0, 0, 0), (0, 17, 4)),
)
OPERATOR: Version = (26, 7, 0)
OPERATORS_PLUGIN: Version = (0, 20, 0)
# The last branch that drives Maxwell, Pascal and Volta as well as today's GPUs.
DRIVER_BRANCH = 580
# The systems that NVIDIA builds driver images for, by ID and release.
DRIVER_IMAGES = {"ubuntu": ("22.04", "24.04", "26.04"), "rhel": ("8", "9", "10")}


def plugin_for(toolkit: Version | None) -> Version:
    return next(plugin for oldest, plugin in _PLUGINS if (toolkit or (0, 0, 0)) >= oldest)


def bad_pair(plugin: Version | None, toolkit: Version | None) -> str | None:
    issue = next((each for each in BAD_PAIRS if each.affects(plugin=plugin, toolkit=toolkit)), None)
    return issue.describe(plugin=plugin, toolkit=toolkit) if issue else None
