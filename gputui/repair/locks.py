"""One repair at a time for a node or a cluster-wide object, across engineers."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, timedelta

import msgspec

from gputui.errors import Blocked, GputuiError
from gputui.evidence.objects import Ref
from gputui.repair.edits import Edit, json_patch
from gputui.repair.journal import Journal
from gputui.repair.plan import Check, Plan
from gputui.repair.steps.objects import PatchObject, unless_changed
from gputui.repair.world import World
from gputui.sources.cluster import OURS, ClusterError, Json

LEASE_NAMESPACE = "kube-system"
LEASE_SECONDS = 60
_RENEW_EVERY = 10


def _leases(plans: Sequence[Plan]) -> dict[Ref, Ref]:
    """Each lease, and what it protects. A rollback takes its repair's too, which a killed run has left behind."""
    patched = {step.ref for plan in plans for step in plan.steps if isinstance(step, PatchObject)}
    leases = {}
    for target in sorted({Ref("Node", plans[0].request.node), *patched}, key=str):
        name = "-".join(filter(None, ("gputui", target.kind.lower(), target.namespace, target.name)))
        short = name if len(name) <= 253 else f"gputui-{hashlib.sha256(name.encode()).hexdigest()}"
        leases[Ref("Lease", short, LEASE_NAMESPACE)] = target
    return leases


def _spec(world: World, holder: str) -> Json:
    now = f"{world.clock.now():%Y-%m-%dT%H:%M:%S.%fZ}"
    return {"holderIdentity": holder, "leaseDurationSeconds": LEASE_SECONDS, "renewTime": now}


def _body(world: World, ref: Ref, holder: str) -> Json:
    return {"metadata": {"name": ref.name, "namespace": ref.namespace, "labels": OURS}, "spec": _spec(world, holder)}


def holder_name(world: World, run: str) -> str:
    return f"{world.who} run {run}"


def _held_by_other(world: World, lease: Json | None, target: Ref, own_run: str | None) -> str | None:
    spec = lease.get("spec", {}) if lease else {}
    holder = spec.get("holderIdentity")
    if not holder or not spec.get("renewTime"):
        return None
    lasts = timedelta(seconds=spec.get("leaseDurationSeconds") or LEASE_SECONDS)
    left = msgspec.convert(spec["renewTime"], datetime) + lasts - world.clock.now()
    run = holder.rpartition(" ")[2]
    if holder == holder_name(world, run):
        # A run in our own journal that no process holds has been killed.
        with suppress(GputuiError):
            if run == own_run or not Journal(world.state_folder).find(run).running:
                return None
    if left <= timedelta(0):
        return None
    return f"{target} is being repaired by {holder}; if that has died, its lock ends in {left.seconds + 1} s"


def check_locks(world: World, plans: Sequence[Plan], own_run: str | None) -> Check:
    name = "Nobody else is repairing"
    try:
        for ref, target in _leases(plans).items():
            lease = world.cluster.get(ref)
            if why := _held_by_other(world, lease, target, own_run):
                return Check(name, "blocked", why)
            if lease is None:
                world.cluster.create(ref, _body(world, ref, world.who), dry_run=True)
            if refused := [verb for verb in ("patch", "delete") if not world.cluster.may(verb, ref)]:
                return Check(name, "blocked", f"you may not {refused[0]} leases in {LEASE_NAMESPACE}")
    except ClusterError as error:
        return Check(name, "blocked", str(error))
    return Check(name, "passed", "")


class _Leases:
    def __init__(self, world: World, plans: Sequence[Plan], run: str) -> None:
        self.world, self.run, self.holder = world, run, holder_name(world, run)
        self.wanted = _leases(plans)

    def take(self) -> None:
        """Also renews."""
        cluster = self.world.cluster
        for ref, target in self.wanted.items():
            lease = cluster.get(ref)
            if why := _held_by_other(self.world, lease, target, self.run):
                raise Blocked(why)
            try:
                if lease is None:
                    cluster.create(ref, _body(self.world, ref, self.holder))
                else:
                    renewal = json_patch(lease, [Edit(("spec",), _spec(self.world, self.holder))])
                    cluster.patch(ref, unless_changed(lease, renewal))
            except ClusterError as error:
                if error.status == 409:
                    raise Blocked(f"someone else has just started to repair {target}") from None
                raise

    def release(self) -> None:
        for ref in self.wanted:
            with suppress(ClusterError):  # It then expires.
                lease = self.world.cluster.get(ref)
                if lease and lease["spec"].get("holderIdentity") == self.holder:
                    self.world.cluster.delete(ref, lease["metadata"]["uid"])


@contextmanager
def leased(world: World, plans: Sequence[Plan], run: str, on_loss: Callable[[str], None]) -> Iterator[None]:
    leases, ended = _Leases(world, plans, run), threading.Event()

    def renew() -> None:
        while not ended.wait(_RENEW_EVERY):
            try:
                with suppress(ClusterError):
                    leases.take()
            except Blocked as lost:
                on_loss(str(lost))
                return

    renewer = threading.Thread(target=renew, daemon=True)
    renewer.start()
    try:
        leases.take()
        yield
    finally:
        ended.set()
        renewer.join()
        leases.release()
