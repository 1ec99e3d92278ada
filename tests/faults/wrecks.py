"""What a kill would leave of a simulated run: a copy of the world, on which no `finally` has tidied up."""

import copy
import re
import shutil
import threading
from contextlib import ExitStack
from dataclasses import dataclass

from gputui.demo.cluster import DemoCluster
from gputui.demo.machine import Machine
from gputui.demo.scenarios import world_of
from gputui.demo.stage import LOCAL
from gputui.session import Session
from tests.faults import points
from tests.simulated import Demo


def clone(world, folder):
    """Locks are not copied, as they die with their process."""
    simulation, store = world.simulation, world.simulation.store
    # Stored objects and files are replaced, never changed, so they can be shared.
    shared = [store.objects, store.changes, *(machine.files for machine in simulation.machines.values())]
    memo = {id(each): copy.copy(each) for each in shared}
    for holder in (simulation.cluster, *simulation.machines.values()):
        for value in vars(holder).values():
            if isinstance(value, threading.Condition):
                memo[id(value)] = threading.Condition()
            elif isinstance(value, type(threading.Lock())):
                memo[id(value)] = threading.Lock()
    twin = copy.copy(world)
    twin.simulation = copy.deepcopy(simulation, memo)
    twin.clock, twin.cluster = twin.simulation.clock, twin.simulation.cluster
    twin.host, twin.progress = twin.simulation.machines[LOCAL], []
    if world.session.world.state_folder.exists():
        shutil.copytree(world.session.world.state_folder, folder)
    twin.session = Session(world_of(twin.simulation, folder))
    return twin


@dataclass
class Wreck:
    # Neighbouring points between which nothing happened leave the same wreck.
    points: list[str]
    world: Demo


def _single_writes(reached):
    """Points inside steps, locks and announcements."""
    for verb in ("create", "patch", "delete"):

        def describe(cluster, ref, body, dry_run=False, verb=verb):
            return None if dry_run else f"{verb} {ref}"

        yield points.around(DemoCluster, verb, describe, reached)
    yield points.around(Machine, "store", lambda host, path, file: f"store {path}", reached)


def wrecks_of(world, action, folders):
    """Runs the action to its end. Returns its result, and the wreck of a kill at each point on the way."""
    wrecks, last = [], None

    def reached(point):
        nonlocal last
        journals = [path.stat().st_size for path in world.session.journal.folder.glob("*/*")]
        host = (dict(world.host.files), set(world.host.active), world.host.loaded)
        state = (len(world.simulation.store.changes), journals, host)
        if state != last:
            wrecks.append(Wreck([], clone(world, next(folders))))
        wrecks[-1].points.append(point)
        last = state

    with points.watching(reached), ExitStack() as stack:
        for watcher in _single_writes(reached):
            stack.enter_context(watcher)
        return action(), wrecks


def hands_over(plan):
    """Whether a controller carries the change on, so that no rollback brings the original back."""
    return any(getattr(step, "hands_over", False) for step in plan.steps)


def leftovers(world):
    """Locks, helper pods, timers and their scripts, and runs that still ask for attention."""
    ours = [ref for ref in world.simulation.store.objects if ref.kind != "Event" and ref.name.startswith("gputui")]
    on_host = [name for name in (*world.host.active, *world.host.files) if re.search("gputui-revert|/gputui/", name)]
    return [*map(str, ours), *on_host, *(log.id for log in world.session.journal.runs() if log.needs_attention)]
