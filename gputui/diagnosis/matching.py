"""Applies playbooks to one node, or to the cluster as a whole."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from gputui.diagnosis.facts import CLUSTER_FACTS, FACTS
from gputui.diagnosis.findings import Advice, Finding
from gputui.diagnosis.library import Library
from gputui.diagnosis.playbook import PLACEHOLDER, Conditional, Playbook, Rule, joined
from gputui.diagnosis.signatures import end_of_last, quote
from gputui.diagnosis.texts import TEXTS, text_of
from gputui.evidence.snapshot import Clue
from gputui.evidence.text import plain
from gputui.stack.node import NodeView
from gputui.stack.waiting import Situation

_MOST_CLUES = 10
Lookup = Callable[[Playbook, str], list[Clue]]


@dataclass(frozen=True)
class Match:
    finding: Finding
    book: Playbook
    rank: int


def shown(clues: Iterable[Clue]) -> tuple[Clue, ...]:
    """An event often repeats a container's status, word for word behind another prefix."""
    distinct: dict[str, Clue] = {}
    for clue in clues:
        distinct.setdefault(clue.text[-120:], clue)
    return tuple(Clue(plain(clue.source), plain(clue.text)) for clue in list(distinct.values())[:_MOST_CLUES])


def _match(book: Playbook, rules: Iterable[Rule], lookup: Lookup, nodes: tuple[str, ...], guess: bool) -> Match | None:
    def holds(entry: Conditional) -> bool:
        return all(lookup(book, name) for name in entry.when) and not any(lookup(book, name) for name in entry.unless)

    def fill(text: str) -> str:
        return plain(PLACEHOLDER.sub(lambda name: next((c.text for c in lookup(book, name[1])), "unknown"), text))

    rule = next(filter(holds, rules), None)
    if rule is None or any(lookup(book, name) for name in book.unless):
        return None
    # A guess about the cause recommends nothing, and neither does text alone.
    advice: dict[str, Advice] = {}
    for offer in filter(holds, book.remedies):
        doubted = offer.status == "recommended" and (guess or rule.confidence == "possible")
        advice.setdefault(offer.id, Advice(offer.id, "possible" if doubted else offer.status, fill(offer.reason)))
    finding = Finding(
        book.cause,
        nodes,
        rule.severity,
        "likely" if guess and rule.confidence == "confirmed" else rule.confidence,
        fill(rule.summary or book.summary),
        shown(clue for name in rule.when + book.show for clue in lookup(book, name)),
        tuple(advice.values()),
        tuple(fill(step.do) for step in book.next_steps if holds(step)),
    )
    return Match(finding, book, rule.rank)


class _NodeLookup:
    def __init__(self, view: NodeView, library: Library) -> None:
        self._view, self._library = view, library
        self._facts: dict[str, list[Clue]] = {}
        self._texts = {name: text_of(view, name) for name in TEXTS}
        encoded = {text.text: text.text.encode(errors="replace") for texts in self._texts.values() for text in texts}
        self._scanned = {
            text: (content, library.patterns.occurring(content) if content else set())
            for text, content in encoded.items()
        }
        self._any_signature = any(occurring for _, occurring in self._scanned.values())

    def may_hold(self, name: str) -> bool:
        """A quick look, which settles nearly every rule on a healthy node."""
        return bool(self._fact(name)) if name in FACTS else self._any_signature

    def _fact(self, name: str) -> list[Clue]:
        if name not in self._facts:
            self._facts[name] = FACTS[name](self._view)
        return self._facts[name]

    def __call__(self, book: Playbook, name: str) -> list[Clue]:
        signature = self._library.signature(book, name)
        if signature is None:
            return self._fact(name)
        pattern = signature.pattern
        clues: list[Clue] = []
        for text in (text for where in signature.texts for text in self._texts[where]):
            content, occurring = self._scanned[text.text]
            if pattern in occurring and len(clues) < 3:
                cleared = end_of_last(signature.cleared_by, content) if signature.cleared_by in occurring else 0
                clues += quote(pattern, text.source, content, cleared)
        return clues


def _rules_for_text(book: Playbook) -> list[Rule]:
    weights = sorted(book.in_text.items(), key=lambda entry: -100 if entry[1] == "decisive" else -entry[1])
    return [
        Rule(when=joined(key), confidence="likely")
        if weight == "decisive"
        else Rule(when=joined(key), confidence="possible", rank=weight)
        for key, weight in weights
    ]


def match_node(view: NodeView, library: Library) -> list[Match]:
    lookup, text_only = _NodeLookup(view, library), view.is_text_only
    nodes = (view.name,) if view.name else ()
    matches = []
    openers = (name for name in library.opened_by if lookup.may_hold(name))
    causes = library.books if text_only else {cause for name in openers for cause in library.opened_by[name]}
    for book in (book for cause, book in library.books.items() if cause in causes):
        rules: Sequence[Rule] = book.rules
        if text_only and book.in_text:
            # A playbook that says what its signatures mean in text alone is taken at its word.
            rules = [*(rule for rule in rules if all(name in FACTS for name in rule.when)), *_rules_for_text(book)]
        if rules := [rule for rule in rules if lookup.may_hold(rule.when[0])]:
            matches.append(_match(book, rules, lookup, nodes, text_only))
    return sorted(filter(None, matches), key=lambda match: -match.rank)


def match_cluster(situation: Situation, library: Library) -> list[Match]:
    def lookup(book: Playbook, name: str) -> list[Clue]:
        return situation.fleet.once(name, lambda: CLUSTER_FACTS[name](situation)) if name in CLUSTER_FACTS else []

    return list(filter(None, (_match(book, book.cluster_rules, lookup, (), False) for book in library.books.values())))
