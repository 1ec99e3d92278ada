"""The shape of a playbook, and its validation. docs/playbooks.md describes the format."""

import re
from collections.abc import Collection, Iterator
from typing import Annotated, Literal

import msgspec

from gputui.diagnosis.facts import CLUSTER_FACTS, FACTS
from gputui.diagnosis.findings import Confidence, Severity, Status
from gputui.diagnosis.signatures import mistake_in
from gputui.diagnosis.texts import TEXTS
from gputui.stack.chain import LINKS

PLACEHOLDER = re.compile(r"\{([a-z0-9-]+)\}")
Name = Annotated[str, msgspec.Meta(pattern=r"^[a-z][a-z0-9-]*$")]


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Signature(_Strict, frozen=True):
    texts: tuple[str, ...] = msgspec.field(name="in")
    match: str | tuple[str, ...]
    # What comes before this pattern's last occurrence is history.
    cleared_by: str = ""

    @property
    def pattern(self) -> str:
        return self.match if isinstance(self.match, str) else "|".join(f"(?:{each})" for each in self.match)


class Conditional(_Strict, frozen=True, kw_only=True):
    when: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


class Rule(Conditional, frozen=True):
    confidence: Confidence
    severity: Severity = "critical"
    summary: str = ""
    # Among findings that are equally uncertain, the higher goes first.
    rank: int = 0


class Offer(Conditional, frozen=True):
    id: str
    status: Status
    reason: str


class NextStep(Conditional, frozen=True):
    do: str


class Playbook(_Strict, frozen=True):
    cause: Name
    link: str
    summary: str
    what: str
    look_alikes: str = ""
    decided_by: str = "Run gputui on the node, against the live cluster."
    prevent: str = ""
    signatures: dict[Name, Signature] = {}
    rules: tuple[Rule, ...] = ()
    cluster_rules: tuple[Rule, ...] = ()
    # What a signature means in text that stands alone: that it decides, or its rank among the candidates.
    in_text: dict[str, Literal["decisive"] | int] = {}
    unless: tuple[str, ...] = ()
    show: tuple[str, ...] = ()
    explains: tuple[str, ...] = ()
    remedies: tuple[Offer, ...] = ()
    next_steps: tuple[NextStep, ...] = ()


def joined(key: str) -> tuple[str, ...]:
    """The names in a key of `in_text`, which must all hold."""
    return tuple(name.strip() for name in key.split("+"))


def pattern_mistakes(book: Playbook) -> Iterator[str]:
    for name, signature in book.signatures.items():
        if why := mistake_in(signature.pattern):
            yield f"signatures.{name}.match: {why}"
        if why := signature.cleared_by and mistake_in(signature.cleared_by):
            yield f"signatures.{name}.cleared_by: {why}"


def mistakes(book: Playbook, shared: Collection[str], remedies: Collection[str]) -> Iterator[str]:
    if book.link not in LINKS:
        yield f"link: {book.link!r} is not one of {', '.join(LINKS)}"
    for name, signature in book.signatures.items():
        if name in FACTS:
            yield f"signatures.{name}: a fact has that name"
        if unknown := set(signature.texts) - set(TEXTS):
            yield f"signatures.{name}.in: {min(unknown)!r} is not one of {', '.join(TEXTS)}"
    used = {"unless": book.unless, "show": book.show, "in_text": sum(map(joined, book.in_text), ())}
    used["summary"] = tuple(PLACEHOLDER.findall(book.summary))
    for field in ("rules", "cluster_rules", "remedies", "next_steps"):
        for index, entry in enumerate(getattr(book, field)):
            text = getattr(entry, "summary", "") + getattr(entry, "do", "") + getattr(entry, "reason", "")
            used[f"{field}[{index}]"] = (*entry.when, *entry.unless, *PLACEHOLDER.findall(text))
            if isinstance(entry, Rule) and not entry.when:
                yield f"{field}[{index}].when: must name at least one fact or signature"
            if isinstance(entry, Offer) and entry.id not in remedies:
                yield f"{field}[{index}].id: {entry.id!r} is not a remedy"
    for field, names in used.items():
        for name in names:
            if field.startswith("cluster_rules"):
                yield from [] if name in CLUSTER_FACTS else [f"{field}: {name!r} is not a fact about the cluster"]
            elif not (name in FACTS or name in book.signatures or name in shared):
                yield f"{field}: {name!r} is neither a fact nor a signature"
