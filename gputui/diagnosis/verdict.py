"""Picks one node's root causes from all that match, and says what state the node is in."""

from dataclasses import dataclass

from gputui.diagnosis.findings import Finding, NodeState
from gputui.diagnosis.library import Library
from gputui.diagnosis.matching import Match, match_node, shown
from gputui.diagnosis.playbook import Playbook
from gputui.evidence.text import plain
from gputui.stack.chain import LINKS, Chain, Link, State, chain_of
from gputui.stack.node import NodeView


@dataclass(frozen=True)
class Verdict:
    view: NodeView
    state: NodeState
    chain: Chain
    findings: tuple[Finding, ...]

    @property
    def is_unwell(self) -> bool:
        """Whether the node itself, rather than a workload on it, is broken or not there yet."""
        return any(
            link.state in (State.BROKEN, State.WAITING) for name, link in self.chain.items() if name != "workloads"
        )


def _root_causes(matches: list[Match], keep_guesses: bool) -> list[Match]:
    """Drops what a firm finding explains, and the guesses on its link or above."""
    firm = [each for each in matches if each.finding.confidence != "possible" and each.finding.severity != "info"]

    def explains(cause: Match, effect: Match) -> bool:
        if effect.finding.confidence == "possible":
            above = LINKS.index(effect.book.link) >= LINKS.index(cause.book.link)
            return not keep_guesses and (above or effect.book.cause in cause.book.explains)
        # A playbook that names another by its cause overrules that one's claim on its link.
        by_link = effect.book.link in cause.book.explains and cause.book.cause not in effect.book.explains
        return by_link or effect.book.cause in cause.book.explains

    return [each for each in matches if not any(explains(cause, each) for cause in firm if cause is not each)]


def _unexplained(view: NodeView, name: str, link: Link, library: Library) -> Finding:
    summary = plain(f"No playbook explains why the {name} link is broken ({link.detail}).")
    steps = tuple(step.do for step in library.books["unexplained"].next_steps)
    return Finding(
        "unexplained", (view.name,) if view.name else (), "critical", "confirmed", summary, shown(link.clues), (), steps
    )


def _accounts_for(book: Playbook, link: str) -> bool:
    return LINKS.index(book.link) <= LINKS.index(link) or link in book.explains


def judge(view: NodeView, library: Library) -> Verdict:
    matched = match_node(view, library)
    matches = _root_causes(matched, keep_guesses=bool(view.loose and not view.pods))
    problems = [each for each in matches if each.finding.severity != "info"]
    findings = [each.finding for each in matches]
    chain = chain_of(view)
    broken = next((name for name in LINKS if chain[name].state is State.BROKEN), None)
    # What a root cause has absorbed is explained too.
    absorbed = (each for each in matched if each.finding.confidence != "possible" and each.finding.severity != "info")
    if broken and not any(_accounts_for(each.book, broken) for each in (*problems, *absorbed)):
        findings = [
            _unexplained(view, broken, chain[broken], library),
            *(f for f in findings if f.confidence == "confirmed"),
        ]
    for each in problems:
        firm = each.finding in findings and each.finding.confidence != "possible"
        if firm and chain[each.book.link].state is not State.BROKEN:
            chain[each.book.link] = Link(State.BROKEN, each.finding.cause, each.finding.evidence)

    state: NodeState
    if broken or problems:
        state = "broken"
    elif any(link.state is State.WAITING for link in chain.values()):
        state = "in-progress"
    else:
        state = "healthy" if chain["plugin"].state is State.OK and view.ready else "unknown"
    return Verdict(view, state, chain, tuple(findings))
