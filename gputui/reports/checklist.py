"""The setup checklist as text."""

from collections.abc import Iterator

from gputui.repair.remedies.setup.checklist import Checklist
from gputui.repair.remedies.setup.item import Item
from gputui.repair.remedies.setup.packages import REBOOT
from gputui.reports.layout import wrapped

_INDENT = " " * 13


def headline(checklist: Checklist) -> str:
    states = {
        "ready": "is ready for GPU pods",
        "to-do": "needs changes that gputui can make",
        "by-hand": "needs something done by hand first",
        "waiting": "is on its way",
        "not-seen": "cannot be judged from here",
    }
    return f"{checklist.node} {states[checklist.state]}"


def script(checklist: Checklist) -> str:
    """All that is to be done by hand, fit for pasting into a root shell. A reboot is left to the reader."""
    commands = [each for item in checklist.items if item.state == "by-hand" for each in item.commands]
    reboot = [f"# If all is well, and the node can be spared: {REBOOT}"] * (REBOOT in commands)
    return "\n".join([each for each in commands if each != REBOOT] + reboot)


def _item(item: Item, explained: bool) -> Iterator[str]:
    yield wrapped(f"{item.title}: {item.found}", f"[{item.state.replace('-', ' ')}]".ljust(len(_INDENT)))
    if explained:
        yield wrapped(item.why, _INDENT)
    if item.next and (explained or item.state in ("to-do", "by-hand", "not-seen", "at-risk")):
        yield wrapped(item.next, f"{_INDENT}Next: ", _INDENT)
        yield from (f"{_INDENT}$ {command}" for command in item.commands if item.state != "by-hand")


def items_as_text(checklist: Checklist, explained: bool) -> str:
    return "\n".join(line for item in checklist.items for line in _item(item, explained))


def as_text(checklist: Checklist, explained: bool) -> str:
    lines = [items_as_text(checklist, explained)]
    if checklist.risks:
        lines.append("\nRisks, which `gputui explain` describes:")
        lines += [wrapped(f"{risk.cause}: {risk.summary}", "  - ") for risk in checklist.risks]
    lines.append(f"\n{headline(checklist)}.")
    if commands := script(checklist):
        lines.append(f"Run these as root on {checklist.node}:\n\n{commands}\n")
    if checklist.state in ("by-hand", "to-do"):
        lines.append(f"Continue with: {checklist.continue_with}")
    return "\n".join(lines)
