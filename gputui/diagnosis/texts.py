"""The bodies of text in which a playbook's signatures are searched. Each describes the present only."""

import re
from collections.abc import Callable

from gputui.evidence.snapshot import Clue, LogKey
from gputui.evidence.text import lines_matching
from gputui.stack.node import NodeView
from gputui.stack.roles import Role

Text = Callable[[NodeView], list[Clue]]


def search(pattern: re.Pattern[str], texts: list[Clue]) -> list[Clue]:
    return [Clue(text.source, line) for text in texts for line in lines_matching(pattern, text.text)][:3]


def _of_unwell(*roles: Role) -> Text:
    def text(view: NodeView) -> list[Clue]:
        pods = (pod for role in roles for pod in view.stack_pods.get(role, []))
        unwell = (p for p in pods if view.failures(p) or not (p.ready or p.status.phase == "Succeeded"))
        return [clue for pod in unwell if not pod.metadata.deletion_timestamp for clue in view.said_by(pod)]

    return text


def _plugin(view: NodeView) -> list[Clue]:
    plugin = view.plugin
    if plugin is None or view.is_bystander:
        return []
    log = Clue(str(LogKey.of(plugin.pod, plugin.container.name)), plugin.session)
    return [log, *view.failures(plugin.pod), *view.warnings(plugin.pod)]


def _workloads(view: NodeView) -> list[Clue]:
    return [clue for pod in view.gpu_pods if not view.is_history(pod) for clue in view.said_by(pod)]


TEXTS: dict[str, Text] = {
    "driver": _of_unwell(Role.DRIVER),
    "toolkit": _of_unwell(Role.TOOLKIT),
    "plugin": _plugin,
    "validator": _of_unwell(Role.VALIDATOR, Role.VALIDATION_JOB),
    "workloads": _workloads,
}
