"""The remedy that replaces the host's CDI spec."""

from collections.abc import Iterator

from gputui.repair import guards, proofs
from gputui.repair.plan import Check, Plan
from gputui.repair.remedies.base import Draft, Remedy, Site, recreate_unready, rewrite
from gputui.repair.steps.base import Step
from gputui.stack import operator
from gputui.stack.cdi import GPU_KIND, parse_spec
from gputui.stack.chain import troubled_workloads
from gputui.stack.driver import CONTAINER_ROOT
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


def spec_path(view: NodeView) -> str:
    """A spec that outlasts a reboot if there is one, as the refresh service writes its own anew."""
    lasting = [spec.path for spec in view.cdi.specs if not spec.path.startswith(("/var/run/", "/run/"))]
    paths = lasting or [spec.path for spec in view.cdi.specs]
    return min(
        paths, key=lambda p: (not p.endswith("/nvidia.yaml"), len(p)), default=f"{view.cdi.folders[0]}/nvidia.yaml"
    )


def _naming(view: NodeView) -> list[str]:
    """Keeps the names by which pods ask for devices. Before 1.15, the toolkit takes one strategy only."""
    names = [name for spec in view.cdi.specs for name in spec.devices if name != "all"]
    used = {
        "type-index" if name.startswith(("gpu", "mig")) else "uuid" if name.startswith(("GPU-", "MIG-")) else "index"
        for name in names
    }
    if view.toolkit.version and view.toolkit.version < (1, 15, 0):
        return sorted(used)[-1:] or ["uuid"]
    return sorted(used | {"index", "uuid"}) if "type-index" in used else []


class RegenerateCdi(Remedy):
    id = "regenerate-cdi"
    title = "Write a fresh CDI spec for the node's GPUs"
    proof = "every path and GPU in the spec exists, and the GPUs are allocatable and stay so"
    needs_host = True

    def guards(self, site: Site) -> Iterator[Check]:
        view, toolkit = site.view, site.view.toolkit
        work = operator.work_under_way(view)
        yield guards.require("GPUs are settled", not work, f"{work} is under way, and would outdate the spec")
        yield guards.driver_works(view)
        if view.plugin and not view.plugin.pod.ready:
            yield guards.no_gpu_fault([view])
        if not view.host_seen:
            return
        yield guards.require("Spec folders are readable", view.cdi.all_seen, f"{', '.join(view.cdi.folders)} are not")
        said = [clue.text for pod in view.pods if not pod.ready for clue in view.complaints(pod)]
        said += [clue.text for clues in troubled_workloads(view).values() for clue in clues]
        used = view.cdi.specs or (toolkit.mode == "cdi" and toolkit.default_kind == GPU_KIND)
        why = f"the toolkit is in {toolkit.mode} mode, and nothing asks for {GPU_KIND}"
        yield guards.require("Spec is used", used or any(f"{GPU_KIND}=" in text for text in said), why)
        recent = toolkit.version and toolkit.version >= (1, 12, 0)
        yield guards.require("nvidia-ctk can generate", recent, "it needs nvidia-ctk 1.12 or later")
        other = parse_spec("", view.host.text(spec_path(view)))
        if other and other.kind != GPU_KIND:
            yield Check("File is free", "blocked", f"{spec_path(view)} holds a spec for {other.kind}")

    def consults(self, site: Site) -> list[str]:
        view = site.view
        # An empty --output overrides a variable that makes it write; --mode mends a bug of 1.18.0.
        command = [view.toolkit.ctk, "cdi", "generate", "--output=", "--mode=auto"]
        command.append(f"--format={'json' if spec_path(view).endswith('.json') else 'yaml'}")
        command += [f"--device-name-strategy={strategy}" for strategy in _naming(view)]
        return [*command, f"--driver-root={CONTAINER_ROOT}"] if view.driver.in_container else command

    def draft(self, site: Site) -> Draft:
        view, target = site.view, spec_path(site.view)
        fresh = parse_spec(target, site.consulted)
        usable = fresh and fresh.kind == GPU_KIND and set(fresh.devices) - {"all"}
        check = guards.require("New spec has the GPUs", usable, "nvidia-ctk printed no spec with a GPU in it")
        retired = [spec.path for spec in view.cdi.specs if spec.path != target]
        steps: list[Step] = [rewrite(view, target, site.consulted, f"Write {target}", fragile=bool(retired))]
        steps += [rewrite(view, path, None, f"Retire {path}", fragile=path != retired[-1]) for path in retired]
        notes = ["Running containers are not affected. The journal keeps the old specs."]
        if view.engine.units.get("nvidia-cdi-refresh.service"):
            notes.append("nvidia-cdi-refresh.service writes /var/run/cdi/nvidia.yaml at boot, which then takes over.")
        if fresh and (older := {spec.version for spec in view.cdi.specs} - {fresh.version}):
            notes.append(f"cdiVersion goes from {min(older)} to {fresh.version}, which an old engine may not read.")
        steps += recreate_unready(view, Role.PLUGIN, Role.VALIDATOR, Role.FEATURE_DISCOVERY, Role.EXPORTER)
        return Draft(steps, notes, checks=[check])

    def pending(self, view: NodeView, plan: Plan) -> str | None:
        if flaws := view.cdi.missing() + view.cdi.conflicts() + view.cdi.outdated():
            return f"{flaws[0].source}: {flaws[0].text}"
        return proofs.gpus_back(view, plan) if plan.node_uid else None
