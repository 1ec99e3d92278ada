"""Steps that change objects in the cluster."""

import json
import shlex

from msgspec.structs import replace

from gputui.evidence.objects import Ref
from gputui.repair import edits
from gputui.repair.diffs import object_diff
from gputui.repair.edits import Edit, lookup
from gputui.repair.steps.base import Rebase, Rehearsal, Run, Step, StepFailed
from gputui.repair.world import World
from gputui.sources.cluster import FIELD_MANAGER, OURS, ClusterError, Json, JsonPatch

UNSCHEDULABLE = ("spec", "unschedulable")
CORDON_REASON = ("metadata", "annotations", "gputui/cordon-reason")


def kubectl(verb: str, ref: Ref, *arguments: str) -> str:
    namespace = ("-n", ref.namespace) if ref.namespace else ()
    return shlex.join(("kubectl", *namespace, verb, ref.kind.lower(), ref.name, *arguments))


def unless_changed(current: Json, operations: JsonPatch) -> JsonPatch:
    """Makes the server answer 409 if anyone has written to the object since it was read."""
    version = current["metadata"]["resourceVersion"]
    return [{"op": "replace", "path": "/metadata/resourceVersion", "value": version}, *operations]


def _our_entries(current: Json) -> list[tuple[int, Json]]:
    entries = enumerate(current["metadata"].get("managedFields", []))
    return [(index, entry) for index, entry in entries if entry.get("manager") == FIELD_MANAGER]


class PatchObject(Step, frozen=True, kw_only=True):
    ref: Ref
    uid: str
    edits: tuple[Edit, ...]
    bound: bool = False
    # The fields ask a controller to act. Once it has moved them on, there is nothing to redo or to undo.
    hands_over: bool = False

    @property
    def permanent_effect(self) -> str | None:
        return "What a controller has taken up cannot be called back." if self.hands_over else None

    def _current(self, world: World) -> Json:
        current = world.cluster.get(self.ref)
        if current is None or current["metadata"]["uid"] != self.uid:
            raise StepFailed(f"{self.ref} was deleted or replaced")
        return current

    def _outstanding(self, current: Json) -> list[Edit]:
        if self.hands_over and self.bound:
            return [edit for edit in self.edits if lookup(current, edit.path) == edit.before]
        return [edit for edit in self.edits if lookup(current, edit.path) != edit.after]

    def _check_accepted(self, result: Json) -> None:
        if altered := self._outstanding(result):
            raise StepFailed(f"the API server, or a webhook behind it, does not keep {altered[0].field}")

    def rehearse(self, world: World) -> Rehearsal:
        current = self._current(world)
        changes = tuple(e if self.bound else edits.bind(current, e) for e in self._outstanding(current))
        if not changes:
            return Rehearsal(None)
        operations = edits.json_patch(current, changes)
        result = world.cluster.patch(self.ref, operations, dry_run=True)
        self._check_accepted(result)
        command = kubectl("patch", self.ref, "--type=json", "-p", json.dumps(operations, separators=(",", ":")))
        return Rehearsal(replace(self, edits=changes, bound=True), command, object_diff(str(self.ref), current, result))

    def apply(self, run: Run) -> None:
        def attempt() -> str | None:
            current = self._current(run.world)
            outstanding = self._outstanding(current)
            if moved := [edit for edit in outstanding if lookup(current, edit.path) != edit.before]:
                raise StepFailed(f"someone else changed {moved[0].field} of {self.ref}")
            try:
                if outstanding:
                    operations = unless_changed(current, edits.json_patch(current, outstanding))
                    current = run.world.cluster.patch(self.ref, operations)
                self._disown(run.world, current)
                self._check_accepted(current)
            except ClusterError as error:
                if error.status not in (409, 422) or self._current(run.world) == current:
                    raise
                return f"{self.ref} is being written to"
            return None

        run.wait(attempt)

    def _disown(self, world: World, current: Json) -> None:
        """Server-side apply, as in Helm 4 and Flux, refuses to change a field that another manager owns."""
        if self._must_disown(current):
            removals = [{"op": "remove", "path": f"/metadata/managedFields/{i}"} for i, _ in _our_entries(current)]
            world.cluster.patch(self.ref, unless_changed(current, removals[::-1]))

    def _must_disown(self, current: Json) -> bool:
        """On a node, the entry tells our cordon from a later one."""
        return self.ref.kind != "Node" and 0 < len(_our_entries(current)) < len(current["metadata"]["managedFields"])

    def in_effect(self, world: World) -> bool | None:
        # A controller that has failed again puts the old value back.
        return None if self.hands_over else not self._outstanding(self._current(world))

    def inverse(self) -> Step:
        undone = tuple(Edit(edit.path, edit.before, edit.after, edit.existed) for edit in reversed(self.edits))
        return replace(self, title=f"Restore {self.ref}", edits=undone, temporary=False)

    def _conflict(self, current: Json, edit: Edit) -> str | None:
        now = lookup(current, edit.path)
        if now == edit.before:
            return None
        return f"{self.ref}: {edit.field} is now {'absent' if now is None else json.dumps(now)}"

    def rebase(self, world: World) -> Rebase:
        try:
            current = self._current(world)
        except StepFailed as gone:
            return Rebase(None, (str(gone),))
        judged = [(edit, self._conflict(current, edit)) for edit in self._outstanding(current)]
        left = tuple(edit for edit, conflict in judged if not conflict)
        conflicts = tuple(dict.fromkeys(conflict for _, conflict in judged if conflict))
        return Rebase(replace(self, edits=left) if left or self._must_disown(current) else None, conflicts)


class Cordon(PatchObject, frozen=True, kw_only=True):
    """Records its reason on the node, so that it can tell its own cordon from a later one."""

    def inverse(self) -> Step:
        lifts = any(edit.path == UNSCHEDULABLE for edit in self.edits)
        title = f"Uncordon {self.ref.name}" if lifts else f"Remove the note on {self.ref.name}'s cordon"
        return replace(super().inverse(), title=title)

    def _conflict(self, current: Json, edit: Edit) -> str | None:
        if edit.path != UNSCHEDULABLE or edit.after:
            return super()._conflict(current, edit)
        reason = next((each.before for each in self.edits if each.path == CORDON_REASON), None)
        tracked = "managedFields" in current["metadata"]
        owned = any("f:unschedulable" in e.get("fieldsV1", {}).get("f:spec", {}) for _, e in _our_entries(current))
        if (tracked and not owned) or (reason and lookup(current, CORDON_REASON) != reason):
            return f"{self.ref.name} stays cordoned: the present cordon is not this run's"
        return None


class CreateObject(Step, frozen=True, kw_only=True):
    ref: Ref
    fields: Json
    # An equal object that is there already will do, and a rollback then leaves it.
    reusable: bool = False

    @property
    def body(self) -> Json:
        namespace = {"namespace": self.ref.namespace} if self.ref.namespace else {}
        return {"metadata": {"name": self.ref.name, "labels": OURS} | namespace} | self.fields

    def rehearse(self, world: World) -> Rehearsal:
        if self.reusable and (current := world.cluster.get(self.ref)) and self.fields.items() <= current.items():
            return Rehearsal(None)
        created = world.cluster.create(self.ref, self.body, dry_run=True)
        if not world.cluster.may("delete", self.ref):
            raise StepFailed(f"you may create {self.ref}, but not delete it again")
        manifest = {key: created[key] for key in ("apiVersion", "kind")} | self.body
        command = f"echo {shlex.quote(json.dumps(manifest, separators=(',', ':')))} | kubectl create -f -"
        return Rehearsal(self, command, object_diff(str(self.ref), None, manifest))

    def apply(self, run: Run) -> None:
        if run.world.cluster.get(self.ref) is None:
            run.world.cluster.create(self.ref, self.body)

    def in_effect(self, world: World) -> bool | None:
        return world.cluster.get(self.ref) is not None

    def inverse(self) -> Step:
        return DeleteCreated(title=f"Delete {self.ref}", ref=self.ref)


class DeleteCreated(Step, frozen=True, kw_only=True):
    """Deletes an object only while it carries gputui's label."""

    ref: Ref

    def _ours(self, world: World) -> Json | None:
        current = world.cluster.get(self.ref)
        return current if current and OURS.items() <= current["metadata"].get("labels", {}).items() else None

    def rehearse(self, world: World) -> Rehearsal:
        current = self._ours(world)
        if current is None:
            return Rehearsal(None)
        world.cluster.delete(self.ref, current["metadata"]["uid"], dry_run=True)
        return Rehearsal(self, kubectl("delete", self.ref), object_diff(str(self.ref), current, None))

    def apply(self, run: Run) -> None:
        if current := self._ours(run.world):
            run.world.cluster.delete(self.ref, current["metadata"]["uid"])

    def in_effect(self, world: World) -> bool:
        return self._ours(world) is None
