"""Applies playbooks to one node, or to the cluster as a whole."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from gputui.diagnosis.facts import CLUSTER_FACTS, FACTS
from gputui.diagnosis.findings import Advice, Finding
from gputui.diagnosis.library import Library
from gputui.diagnosis.playbook import PLACEHOLDER, Conditional, Playbook, Rule
from gputui.diagnosis.signatures import quote
from gputui.diagnosis.texts import text_of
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
        self._texts: dict[str, list[Clue]] = {}
        self._scanned: dict[str, tuple[bytes, set[str]]] = {}

    def _scan(self, text: str) -> tuple[bytes, set[str]]:
        if text not in self._scanned:
            encoded = text.encode(errors="replace")
            self._scanned[text] = encoded, self._library.patterns.occurring(encoded)
        return self._scanned[text]

    def __call__(self, book: Playbook, name: str) -> list[Clue]:
        signature = self._library.signature(book, name)
        if signature is None:
            if name not in self._facts:
                self._facts[name] = FACTS[name](self._view)
            return self._facts[name]
        clues: list[Clue] = []
        for where in signature.texts:
            if where not in self._texts:
                self._texts[where] = text_of(self._view, where)
            for text in self._texts[where]:
                encoded, occurring = self._scan(text.text)
                if occurring and len(clues) < 3 and signature.pattern in occurring:
                    clues += quote(signature.pattern, text.source, encoded)
        return clues


def _rules_for_text(book: Playbook) -> list[Rule]:
    weights = sorted(book.in_text.items(), key=lambda entry: -100 if entry[1] == "decisive" else -entry[1])
    return [
        Rule(when=(name,), confidence="likely")
        if weight == "decisive"
        else Rule(when=(name,), confidence="possible", rank=weight)
        for name, weight in weights
    ]


def match_node(view: NodeView, library: Library) -> list[Match]:
    lookup, text_only = _NodeLookup(view, library), bool(view.loose and not view.pods)
    nodes = (view.name,) if view.name else ()
    matches = []
    for book in library.books.values():
        # On text alone, a playbook that says what its signatures mean there is taken at its word.
        by_facts = (rule for rule in book.rules if not any(library.signature(book, name) for name in rule.when))
        rules = [*by_facts, *_rules_for_text(book)] if text_only and book.in_text else book.rules
        matches.append(_match(book, rules, lookup, nodes, text_only))
    return sorted(filter(None, matches), key=lambda match: -match.rank)


def match_cluster(situation: Situation, library: Library) -> list[Match]:
    def lookup(book: Playbook, name: str) -> list[Clue]:
        return situation.fleet.once(name, lambda: CLUSTER_FACTS[name](situation)) if name in CLUSTER_FACTS else []

    return list(filter(None, (_match(book, book.cluster_rules, lookup, (), False) for book in library.books.values())))
