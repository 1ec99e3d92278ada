"""Torn writes, a disk that fills at any record, damage, and the journals of earlier releases."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path
from typing import get_args

import pytest

from gputui.errors import Blocked, GputuiError
from gputui.repair.fleet.journal import History
from gputui.repair.journal import Journal, RunWriter
from gputui.repair.steps import AnyStep
from gputui.reports import runs
from tests.faults.wrecks import leftovers
from tests.simulated import CURES

# Written by the release that brought in each version. Never edit these; add a folder.
STORED = Path(__file__).with_name("journals")


def test_a_write_torn_at_any_byte_loses_only_its_own_record(demo):
    world = demo(CURES["quarantine-node"])
    world.fix("quarantine-node")
    (log,) = world.session.journal.runs()
    path = log.folder / "journal.jsonl"
    whole = path.read_bytes()
    first_record = whole.index(b"\n") + 1

    for length in range(len(whole)):
        path.write_bytes(whole[:length])
        assert [each.state for each in world.session.journal.runs()] == ["interrupted"] * (length >= first_record)
        assert len(world.session.journal.unfinished()) == (length >= first_record)

    assert world.execute(world.session.preview_resume("last")).outcome == "fixed"
    assert world.session.journal.find("last").state == "fixed"
    assert Journal(log.folder.parents[1]).open_ids() == []


@pytest.mark.parametrize("remedy", ["use-runc", "set-runtime-class"])
def test_nothing_changes_once_the_disk_is_full(demo, monkeypatch, remedy):
    for room in count():
        world, writes, when_full = demo(CURES[remedy]), count(), []
        original, preview = world.configuration(), world.preview(remedy)

        def write(file, content, room=room, world=world, writes=writes, when_full=when_full, real=os.write):
            if next(writes) < room:
                return real(file, content)
            real(file, content[:10])
            when_full.append(world.configuration())
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

        with monkeypatch.context() as patching:
            patching.setattr(os, "write", write)
            if room == 0:
                with pytest.raises(Blocked, match="No space left on device; nothing was changed"):
                    world.execute(preview)
                assert (world.configuration(), world.session.journal.runs()) == (original, [])
                continue
            result = world.execute(preview)
        if not when_full:
            assert (result.outcome, room > 5) == ("fixed", True)
            return
        objects, *host = when_full[0]
        unlocked = {name: item for name, item in objects.items() if not name.startswith("Lease")}
        assert (result.outcome, world.configuration()) == ("stopped", (unlocked, *host))
        assert world.roll_back().outcome == "rolled back"
        assert (world.configuration(), leftovers(world)) == (original, [])


@pytest.mark.parametrize(("old", "new"), [(b'"version":1', b'"version":2'), (b'"intent"', b"\xff")])
def test_a_damaged_or_newer_journal_is_listed_but_never_acted_on(demo, old, new):
    world = demo(CURES["quarantine-node"])
    world.fix("quarantine-node")
    path = world.session.journal.find("last").folder / "journal.jsonl"
    path.write_bytes(path.read_bytes().replace(old, new))

    assert "unreadable" in runs.as_text(world.session.journal.runs(), path)
    with pytest.raises(GputuiError, match="cannot read the journal"):
        world.roll_back()


def test_a_run_has_one_writer(demo):
    world = demo(CURES["quarantine-node"])
    world.fix("quarantine-node")
    preview = world.session.preview_rollback("last")
    first = RunWriter(world.session.journal.find("last").folder)

    for second in (lambda: RunWriter(first.log.folder), lambda: world.execute(preview)):
        with pytest.raises(Blocked, match="still running"):
            second()
    first.close()


def test_stored_journals_still_open():
    logs = History(STORED / "version-1").runs()

    assert {log.state for log in logs} == {"rolled back", "interrupted"}
    kinds = {type(step) for log in logs for each in log.passes for step in each.plan.steps}
    assert len(kinds) == 14
    assert kinds <= set(get_args(AnyStep))
    assert all(list(runs.story(log)) for log in logs)


def test_a_stored_interrupted_run_can_still_be_undone(demo):
    world = demo(CURES["regenerate-cdi"])
    shutil.copytree(STORED / "version-1", world.session.world.state_folder)
    (log,) = [log for log in world.session.journal.runs() if log.needs_attention]
    write = log.passes[0].attempted[0]
    world.host.store(write.path, write.after)
    node = next(item for item in world.simulation.store.all("Node") if item["metadata"]["name"] == "gpu-3")
    node["metadata"]["uid"] = log.passes[0].plan.node_uid

    assert world.roll_back(log.id).outcome == "rolled back"
    assert b"550.163.01" in world.host.load("/etc/cdi/nvidia.yaml").content


def test_stored_fleet_runs_and_setups_still_open():
    setup, fleet = History(STORED / "version-1-fleet-and-setup").runs()

    assert (setup.state, setup.passes[0].plan.request.setup.time_slices) == ("rolled back", 2)
    assert (fleet.state, list(fleet.latest)) == ("fixed", ["gpu-2", "gpu-1"])
    assert fleet.parts[0].passes[0].plan.route.ssh_to == "ubuntu@{address}"
    assert all(list(runs.story(log)) for log in (setup, fleet))
