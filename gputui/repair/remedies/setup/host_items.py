"""The checklist's items from the PCI bus to CDI."""

import shlex

from gputui.diagnosis.facts.driver import gpu_owned_by_other_module, uvm_not_loaded
from gputui.evidence.text import count, some
from gputui.repair.remedies.engine import ConfigureRuntime
from gputui.repair.remedies.setup import packages
from gputui.repair.remedies.setup.approach import has_own_driver
from gputui.repair.remedies.setup.item import Answer, by_hand
from gputui.repair.remedies.setup.needs import Needs
from gputui.stack import device_access, known_issues, operator
from gputui.stack.cdi import GPU_KIND
from gputui.stack.driver import FABRIC_MANAGER
from gputui.stack.gpu_faults import gpu_faults
from gputui.stack.mig_profiles import gpu_models
from gputui.stack.roles import Role
from gputui.stack.system import needs_signed_modules
from gputui.stack.toolkit import RUNC_OFF_PATH
from gputui.stack.versions import dotted

_LEFT_ALONE = "Setup leaves a node alone that has served GPUs. This previews the change."
_OPEN_DRIVERS = {"nouveau": ["nouveau"], "NovaCore": ["nova_core", "nova"], "nova_core": ["nova_core", "nova"]}


def _unseen(needs: Needs, what: str) -> Answer:
    if needs.works:
        return Answer("done", "not read, but the node offers its GPUs")
    return Answer("not-seen", f"{what} could not be read", f"Pass --via, or run gputui as root on {needs.view.name}.")


def _by_operator(needs: Needs, role: Role, then: str) -> Answer:
    pod = needs.view.pod(role)
    if pod and pod.ready:
        return Answer("done", f"from the operator's {role.value} pod")
    return (
        Answer("done", "the node offers its GPUs") if needs.works else Answer("waiting", "left to the operator", then)
    )


def _packages(needs: Needs, found: str, what: str, commands: list[str]) -> Answer:
    distribution = needs.view.engine.distribution
    if distribution.configured_by and not commands:
        return by_hand(found, f"On {distribution.name}, it comes from {distribution.configured_by}.")
    if not commands:
        return by_hand(found, f"Install {what} with the package manager of {needs.system.name}.")
    busy = any(not pod.finished for pod in needs.view.gpu_pods)
    return by_hand(found, f"Install {what}." + " Drain the node first: it runs GPU pods." * busy, commands)


def gpu(needs: Needs) -> Answer:
    view, on_bus = needs.view, needs.view.driver.pci_gpus
    if faults := gpu_faults(view):
        return by_hand(faults[0].text, "A GPU is faulty.", [shlex.join(["gputui", "diagnose", "--node", view.name])])
    if on_bus or view.host.gpus:
        return Answer("done", f"{needs.gpus} × {some(gpu_models(view) or ['NVIDIA GPU'])}")
    if on_bus is None:
        return _unseen(needs, "the PCI bus")
    advice = "Check the card's seat and power, or in a virtual machine, that the GPU is passed through."
    return by_hand("no NVIDIA GPU on the PCI bus", advice, ["lspci -d 10de:"])


def modules(needs: Needs) -> Answer:
    view = needs.view
    if view.driver.modules is None:
        return _unseen(needs, "the loaded modules")
    owners = {view.driver.pci_driver(each) for each in view.driver.pci_gpus or ()}
    if taken := gpu_owned_by_other_module(view):
        found = f"{taken[0].source} {taken[0].text}"
        if names := sorted({name for owner in owners for name in _OPEN_DRIVERS.get(owner or "", ())}):
            return by_hand(found, "Keep that module from loading.", packages.block_modules(needs.system, names))
        advice = "Remove the GPU's id from the kernel's command line and from /etc/modprobe.d, then reboot."
        return by_hand(found, advice, ["grep -ri -e vfio -e pci.stub /proc/cmdline /etc/modprobe.d"])
    signed = {True: "on", False: "off", None: "not seen"}[needs_signed_modules(view.host)]
    return Answer("done", f"no other module holds a GPU; Secure Boot is {signed}")


def _installed_but_failing(needs: Needs) -> Answer:
    view, system, driver = needs.view, needs.system, needs.view.driver
    if mismatch := driver.mismatch():
        return by_hand(mismatch[-1].text, "Reboot, to load the module that is installed.", [packages.REBOOT])
    if driver.loaded:
        smi = view.host.probes.get("nvidia-smi")
        found = f"{driver.version or 'a module'} is loaded, but {smi.complaint if smi else 'its GPUs do not answer'}"
        return by_hand(found, "Find out why.", [shlex.join(["gputui", "diagnose", "--node", view.name])])
    advice = "Load it, or reboot. If it fails, `dkms status` and `dmesg` say why."
    if needs_signed_modules(view.host):
        key = "/var/lib/shim-signed/mok/MOK.der" if system.family == "ubuntu" else "/var/lib/dkms/mok.pub"
        advice += f" If its key is rejected, run `mokutil --import {key}` and confirm that at the next boot's console."
    return by_hand(f"{some(list(driver.libraries()) or ['one'])} is installed, but not loaded", advice, ["nvidia-smi"])


def driver(needs: Needs) -> Answer:
    view, found = needs.view, needs.view.driver
    if needs.approach.driver == "container":
        return _by_operator(needs, Role.DRIVER, "Its driver pod builds and loads one, which takes some minutes.")
    if operator.host_driver(view) and operator.driver_container_expected(view) and not (needs.works or needs.labels):
        fix = shlex.join(["gputui", "fix", "disable-driver-container", "--node", view.name])
        if operator.advancing_work(view):
            return Answer("waiting", "the operator is looking at the host's driver", f"If it does not give way: {fix}")
        return by_hand("the host has one, and the operator would replace it", "Keep the operator's away.", [fix])
    if found.working():
        if uvm_not_loaded(view) and not needs.works:
            load = ["echo nvidia-uvm > /etc/modules-load.d/nvidia-uvm.conf", "nvidia-modprobe -u -c 0"]
            return by_hand("nvidia-uvm is not loaded", "Load it, now and at every boot: CUDA needs it.", load)
        return Answer("done", f"{found.version or 'loaded'} on the host")
    if found.loaded is None or (found.loaded and (needs.works or "nvidia-smi" not in view.host.probes)):
        return _unseen(needs, "the driver")
    if has_own_driver(view):
        return _installed_but_failing(needs)
    signed = bool(needs_signed_modules(view.host))
    commands = packages.driver(needs.system, not found.predates_open_modules, signed)
    enrols = any("mokutil" in each for each in commands)
    what = "NVIDIA's driver" + ", and confirm its key at the console during the reboot" * enrols
    return _packages(needs, "not installed", what, commands)


def fabric_manager(needs: Needs) -> Answer | None:
    view = needs.view
    if not view.driver.nvswitches:
        return None
    if needs.approach.driver == "container":
        return _by_operator(needs, Role.DRIVER, "Its driver pod runs one.")
    if view.host.output("services") is None:
        return Answer("not-seen", "systemd could not be asked", f"Check that {FABRIC_MANAGER} is active.")
    state, enable = view.engine.units.get(FABRIC_MANAGER), f"systemctl enable --now {FABRIC_MANAGER}"
    if state == "active":
        return Answer("done", f"active, for {count(len(view.driver.nvswitches), 'NVSwitch device')}")
    if state:
        return by_hand(f"installed, but {state}", "Start it. It must have exactly the driver's version.", [enable])
    if view.driver.version is None:
        return Answer("waiting", "not installed", "It must match the driver, so that comes first.")
    commands = packages.fabric_manager(needs.system, view.driver.version)
    return _packages(needs, "not installed", f"Fabric Manager {view.driver.version}", commands and [*commands, enable])


def toolkit(needs: Needs) -> Answer:
    view, found = needs.view, needs.view.toolkit
    if needs.approach.toolkit == "container":
        return _by_operator(needs, Role.TOOLKIT, "Its toolkit pod installs one.")
    if not needs.needs_nvidia_runtime or (needs.approach.install == "other" and not found.wrapper):
        return Answer("not-needed", "the plugin does without")
    if not found.wrapper:
        if view.host.exists("/usr/bin/nvidia-container-runtime") is None or needs.works:
            return _unseen(needs, "the toolkit")
        return _packages(needs, "not installed", "the toolkit", packages.toolkit(needs.system))
    version = f"{dotted(found.version)} on the host"
    flaw = known_issues.bad_pair(needs.plugin_version, found.version)
    if not needs.new:
        return Answer("at-risk", flaw, "Upgrade the toolkit.") if flaw else Answer("done", version)
    if flaw or found.version is None or (needs.hook_is_unsafe and not needs.new_mode):
        problem = flaw or f"the toolkit {dotted(found.version)} is too old to protect device access"
        return _packages(needs, problem, "a newer toolkit", packages.toolkit(needs.system))
    if found.config is None:
        return by_hand(f"{found.config_path} cannot be read as TOML", "Correct it, or move it away.")
    if needs.lacks_low_level_runtime and not found.find_program(*RUNC_OFF_PATH):
        return _packages(needs, f"{version}, but it finds no runc", "runc", packages.install(needs.system, "runc"))
    if settings := needs.toolkit_settings:
        names = some([path[-1] for path in settings])
        return Answer("to-do", f"{version}, with settings that do not fit", f"gputui corrects {names} in its config.")
    return Answer("done", version)


def runtime(needs: Needs) -> Answer:
    engine, change = needs.view.engine, needs.engine_change
    if needs.approach.toolkit == "container":
        return _by_operator(needs, Role.TOOLKIT, "Its toolkit pod configures the engine, and restarts it.")
    if needs.approach.install == "other" or not needs.needs_nvidia_runtime:
        return Answer("not-needed", "left as it is, for the plugin that is there")
    runtimes = engine.runtimes
    if runtimes is None:
        return _unseen(needs, f"the configuration of {engine.kind or 'the engine'}")
    if change is None and needs.lacks_runtime:
        fix = shlex.join(["gputui", "fix", "configure-runtime", "--node", needs.view.name])
        return Answer("at-risk", "the plugin's next container may not get NVIDIA's runtime", _LEFT_ALONE, (fix,))
    if change is None:
        default = runtimes.is_nvidia(runtimes.default)
        return Answer("done", f"{runtimes.nvidia} is {'the default' if default else 'a'} runtime of {engine.kind}")
    found = f"{engine.kind} has no NVIDIA runtime"
    if not isinstance(change, ConfigureRuntime):
        found = "its cgroup driver is not the kubelet's"
    elif runtimes.nvidia:
        found = f"{engine.kind} has {runtimes.nvidia}, and its default is {runtimes.default}"
    if how := engine.distribution.configured_by:
        return by_hand(found, f"On {engine.distribution.name}, add it through {how}.")
    result = f"pods that name {needs.handler} get it" if needs.handler else "NVIDIA's is its default runtime"
    return Answer("to-do", found, f"gputui configures and restarts {engine.unit or engine.kind}, so that {result}.")


def cdi(needs: Needs) -> Answer:
    view, mode = needs.view, needs.view.toolkit.mode
    if needs.approach.toolkit == "container":
        return _by_operator(needs, Role.TOOLKIT, "It declares the devices through CDI or its plugin.")
    if needs.approach.install == "other" or not needs.needs_nvidia_runtime:
        return Answer("not-needed", "left as it is, for the plugin that is there")
    if not view.host_seen:
        return _unseen(needs, "the toolkit's mode")
    if not (view.toolkit.wrapper and mode):
        return Answer("done", "the node offers its GPUs") if needs.works else Answer("waiting", "needs the toolkit")
    changes = {
        f"sets the toolkit's mode to {needs.new_mode}": needs.new_mode,
        "writes a CDI spec" + " that is renewed at every boot" * (needs.new_mode == "cdi"): needs.wants_spec,
        "links the devices under /dev/char": needs.wants_links,
    }
    reads_spec = mode == "cdi" and view.toolkit.default_kind == GPU_KIND
    flaws = view.cdi.conflicts() + view.cdi.outdated() + view.cdi.missing() * reads_spec
    hook = "the legacy hook alone would grant the GPUs" if needs.hook_is_unsafe else "the plugin declares the devices"
    found = flaws[0].text if needs.wants_spec and flaws else hook if mode == "legacy" else f"injected in {mode} mode"
    if needs.wants_links and not (needs.new_mode or needs.wants_spec):
        found = device_access.links_wanted(view)[0].text
    if wanted := [text for text, needed in changes.items() if needed]:
        return Answer("to-do", found, f"gputui {', and '.join(wanted)}.")
    if flaws and reads_spec:
        fix = shlex.join(["gputui", "fix", "regenerate-cdi", "--node", view.name])
        return by_hand(f"{flaws[0].source}: {flaws[0].text}", "This node needs a repair, not a setup.", [fix])
    if needs.hook_is_unsafe and not needs.new:
        fix = shlex.join(["gputui", "fix", "protect-device-access", "--node", view.name])
        return Answer("at-risk", "the legacy hook alone grants the GPUs", _LEFT_ALONE, (fix,))
    if needs.hook_is_unsafe:
        return Answer("waiting", found, "A newer toolkit comes first.")
    if mode == "legacy":
        return Answer("not-needed", found, "That protects them too, and leaves no spec to go stale.")
    return Answer("done", found)
