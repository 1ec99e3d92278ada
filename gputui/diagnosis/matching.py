"""Applies playbooks to one node."""

import re
from dataclasses import dataclass

from gputui.diagnosis.facts import FACTS
from gputui.diagnosis.findings import Advice, Finding, NodeState
from gputui.diagnosis.playbook import PLACEHOLDER, Conditional, Playbook
from gputui.diagnosis.texts import TEXTS, search
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import plain
from gputui.stack.chain import LINKS, Chain, Link, State, chain_of
from gputui.stack.node import NodeView

_MOST_CLUES = 10


@dataclass(frozen=True)
class Verdict:
    view: NodeView
    state: NodeState
    chain: Chain
    findings: tuple[Finding, ...]


def _shown(clues: list[Clue] | tuple[Clue, ...]) -> tuple[Clue, ...]:
    distinct = {clue.text: clue for clue in reversed(clues)}
    kept = [clue for clue in dict.fromkeys(clues) if distinct[clue.text] == clue]
    return tuple(Clue(plain(clue.source), plain(clue.text)) for clue in kept[:_MOST_CLUES])


class _Matcher:
    def __init__(self, view: NodeView) -> None:
        self.view = view
        self.facts: dict[str, list[Clue]] = {}
        self.texts = {name: text(view) for name, text in TEXTS.items()}

    def clues(self, book: Playbook, name: str) -> list[Clue]:
        if signature := book.signatures.get(name):
            texts = [text for each in signature.texts for text in self.texts[each]]
            return search(re.compile(signature.match), texts) if texts else []
        if name not in self.facts:
            self.facts[name] = FACTS[name](self.view)
        return self.facts[name]

    def holds(self, book: Playbook, entry: Conditional) -> bool:
        return all(self.clues(book, name) for name in entry.when) and not any(
            self.clues(book, name) for name in entry.unless
        )

    def fill(self, book: Playbook, text: str) -> str:
        return plain(PLACEHOLDER.sub(lambda m: next((c.text for c in self.clues(book, m[1])), "unknown"), text))

    def match(self, book: Playbook) -> tuple[Finding, bool] | None:
        """The finding, and whether it goes before others that are as uncertain."""
        rule = next((rule for rule in book.rules if self.holds(book, rule)), None)
        if rule is None or any(self.clues(book, name) for name in book.unless):
            return None
        advice: dict[str, Advice] = {}
        for offer in book.remedies:
            if offer.id not in advice and self.holds(book, offer):
                # A guess about the cause recommends nothing.
                guess = rule.confidence == "possible" and offer.status == "recommended"
                status = "possible" if guess else offer.status
                advice[offer.id] = Advice(offer.id, status, self.fill(book, offer.reason))
        finding = Finding(
            book.cause,
            (self.view.name,),
            rule.severity,
            rule.confidence,
            self.fill(book, rule.summary or book.summary),
            _shown([clue for name in rule.when + book.show for clue in self.clues(book, name)]),
            tuple(advice.values()),
            tuple(self.fill(book, step.do) for step in book.next_steps if self.holds(book, step)),
        )
        return finding, rule.likeliest


def _root_causes(findings: list[Finding], books: dict[str, Playbook]) -> list[Finding]:
    """Drops what a firmer finding explains, and guesses beside a firm finding on the same link."""
    firm = [books[f.cause] for f in findings if f.confidence != "possible" and f.severity != "info"]

    def explained(finding: Finding) -> bool:
        link = books[finding.cause].link
        others = [book for book in firm if book.cause != finding.cause]
        return any(
            {finding.cause, link} & set(book.explains) or (finding.confidence == "possible" and book.link == link)
            for book in others
        )

    return [finding for finding in findings if not explained(finding)]


def judge(view: NodeView, books: dict[str, Playbook]) -> Verdict:
    matcher = _Matcher(view)
    matches = sorted(filter(None, map(matcher.match, books.values())), key=lambda match: not match[1])
    findings = _root_causes([finding for finding, _ in matches], books)
    chain = chain_of(view)

    def height(finding: Finding) -> int:
        return LINKS.index(books[finding.cause].link)

    broken = next((name for name in LINKS if chain[name].state is State.BROKEN), None)
    problems = [finding for finding in findings if finding.severity != "info"]
    if broken and not any(height(finding) <= LINKS.index(broken) for finding in problems):
        findings = [f for f in findings if f.confidence == "confirmed"]
        findings.insert(0, unexplained(view.name, broken, chain[broken], books["unexplained"]))
    for finding in problems:
        link = books[finding.cause].link
        if finding in findings and finding.confidence != "possible" and chain[link].state is not State.BROKEN:
            chain[link] = Link(State.BROKEN, finding.cause, finding.evidence)

    state: NodeState
    if broken or problems:
        state = "broken"
    elif any(link.state is State.WAITING for link in chain.values()):
        state = "in-progress"
    else:
        state = "healthy" if chain["plugin"].state is State.OK and view.ready else "unknown"
    return Verdict(view, state, chain, tuple(findings))


def unexplained(node: str, name: str, link: Link, book: Playbook) -> Finding:
    summary = plain(f"No playbook explains why the {name} link is broken ({link.detail}).")
    steps = tuple(step.do for step in book.next_steps)
    return Finding(book.cause, (node,), "critical", "confirmed", summary, _shown(link.clues), (), steps)
