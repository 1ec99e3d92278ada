"""Settings in the toolkit's config.toml that do not fit the node, each with the value that would."""

from dataclasses import dataclass

from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.node import NodeView

_CLI = "nvidia-container-cli"


@dataclass(frozen=True)
class WrongSetting:
    path: tuple[str, ...]
    right: str | bool
    complaint: str


def wrong_settings(view: NodeView) -> list[WrongSetting]:
    toolkit, driver, found = view.toolkit, view.driver, []
    if not toolkit.config:
        return []
    if toolkit.no_cgroups and toolkit.mode == "legacy":
        found.append(WrongSetting((_CLI, "no-cgroups"), False, "no-cgroups = true"))

    configured = toolkit.driver_root.rstrip("/")
    real = next((root for root in (CONTAINER_ROOT, "") if driver.version in driver.libraries(root)), None)
    if real is not None and configured in ("", CONTAINER_ROOT) and driver.version not in driver.libraries(configured):
        complaint = f'root is "{configured or "/"}", but the driver is under {real or "/"}'
        found.append(WrongSetting((_CLI, "root"), real or "/", complaint))

    # On Ubuntu, ldconfig is a shell script, which the hook cannot run.
    root = configured if real is None else real
    program = next((p for p in (f"{root}/sbin/ldconfig.real", f"{root}/sbin/ldconfig") if view.host.exists(p)), None)
    present = toolkit.ldconfig.removeprefix("@")
    if program and toolkit.ldconfig.startswith("@") and present != program:
        wrapper = f"{present}.real" == program
        if wrapper or view.host.exists(present) is False or present.startswith(CONTAINER_ROOT) != bool(root):
            found.append(WrongSetting((_CLI, "ldconfig"), f"@{program}", f"ldconfig is {present}, not {program}"))

    if view.plugin and "volume-mounts" in view.plugin.list_strategy and not toolkit.accepts_volume_mounts:
        key = "accept-nvidia-visible-devices-as-volume-mounts"
        found.append(WrongSetting((key,), True, f"the plugin passes volume mounts, but {key} is not true"))
    return found
