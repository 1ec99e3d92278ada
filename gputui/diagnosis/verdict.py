"""Picks one node's root causes from all that match, and says what state the node is in."""

from dataclasses import dataclass
from functools import cached_property

from gputui.diagnosis.findings import Finding, NodeState
from gputui.diagnosis.library import Library
from gputui.diagnosis.matching import Match, match_node, shown
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import plain
from gputui.stack.chain import LINKS, Chain, Link, State, chain_of
from gputui.stack.node import NodeView
from gputui.stack.roles import Role


@dataclass(frozen=True)
class Verdict:
    view: NodeView
    state: NodeState
    chain: Chain
    findings: tuple[Finding, ...]

    @cached_property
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
        # A node that is only degraded does not account for a proven outage.
        outage = (effect.finding.severity, effect.finding.confidence) == ("critical", "confirmed")
        by_link = by_link and not (outage and cause.finding.severity == "warning")
        return by_link or effect.book.cause in cause.book.explains

    return [each for each in matches if not any(explains(cause, each) for cause in firm if cause is not each)]


def _unexplained(view: NodeView, name: str, link: Link, library: Library) -> Finding:
    summary = plain(f"No playbook explains why the {name} link is broken ({link.detail}).")
    steps = tuple(step.do for step in library.books["unexplained"].next_steps)
    return Finding(
        "unexplained", (view.name,) if view.name else (), "critical", "confirmed", summary, shown(link.clues), (), steps
    )


def _accounts_for(match: Match, link: str) -> bool:
    """A node that is only degraded does not explain why something above is broken."""
    below = LINKS.index(match.book.link) < LINKS.index(link) and match.finding.severity == "critical"
    return below or link in (match.book.link, *match.book.explains)


def _failing_helpers(view: NodeView) -> list[Clue]:
    pods = (pod for role, pods in view.stack_pods.items() if role is not Role.VALIDATION_JOB for pod in pods)
    return [clue for pod in pods if not pod.finished for clue in view.failures(pod)]


def judge(view: NodeView, library: Library) -> Verdict:
    matched = match_node(view, library)
    matches = _root_causes(matched, keep_guesses=view.is_text_only)
    problems = [each for each in matches if each.finding.severity != "info"]
    findings = [each.finding for each in matches]
    chain = chain_of(view)
    broken = next((name for name in LINKS if chain[name].state is State.BROKEN), None)
    # What a root cause has absorbed is explained too.
    absorbed = (each for each in matched if each.finding.confidence != "possible" and each.finding.severity != "info")
    if broken and not any(_accounts_for(each, broken) for each in (*problems, *absorbed)):
        findings = [
            _unexplained(view, broken, chain[broken], library),
            *(f for f in findings if f.confidence == "confirmed"),
        ]
    for each in problems:
        firm = each.finding in findings and each.finding.confidence != "possible"
        if firm and chain[each.book.link].state is not State.BROKEN:
            chain[each.book.link] = Link(State.BROKEN, each.finding.cause, each.finding.evidence)

    helpers = [] if broken or problems else _failing_helpers(view)
    if helpers and view.offers_all_gpus:
        summary = "The GPUs are on offer, but one of the stack's other pods is failing."
        findings.append(Finding("unexplained", (view.name,), "warning", "confirmed", summary, shown(helpers)))

    state: NodeState
    if any(finding.severity != "info" for finding in findings):
        state = "broken"
    elif any(link.state is State.WAITING for link in chain.values()):
        state = "in-progress"
    else:
        host_agrees = not (view.host_lost or view.driver.is_in_doubt)
        state = "healthy" if chain["plugin"].state is State.OK and view.ready and host_agrees else "unknown"
    return Verdict(view, state, chain, tuple(findings))


def glance(view: NodeView, library: Library) -> Verdict:
    """While lists are still arriving, only a node that already looks broken is worth the playbooks' time."""
    chain = chain_of(view)
    looks_broken = any(link.state is State.BROKEN for link in chain.values())
    return judge(view, library) if looks_broken else Verdict(view, "unknown", chain, ())
