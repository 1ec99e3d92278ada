"""Loads and validates playbooks. docs/playbooks.md describes the format."""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import msgspec
import yaml

from gputui.diagnosis.facts import FACTS
from gputui.diagnosis.findings import Confidence, Severity, Status
from gputui.diagnosis.texts import TEXTS
from gputui.errors import GputuiError
from gputui.stack.chain import LINKS

PLACEHOLDER = re.compile(r"\{([a-z-]+)\}")


class _Strict(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    pass


class Signature(_Strict, frozen=True):
    texts: tuple[str, ...] = msgspec.field(name="in")
    match: str


class Conditional(_Strict, frozen=True, kw_only=True):
    when: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()


class Rule(Conditional, frozen=True):
    confidence: Confidence
    severity: Severity = "critical"
    summary: str = ""
    likeliest: bool = False


class Offer(Conditional, frozen=True):
    id: str
    status: Status
    reason: str


class NextStep(Conditional, frozen=True):
    do: str


class Playbook(_Strict, frozen=True):
    cause: str
    link: str
    summary: str
    what: str
    look_alikes: str = ""
    decided_by: str = ""
    signatures: dict[str, Signature] = {}
    rules: tuple[Rule, ...] = ()
    unless: tuple[str, ...] = ()
    show: tuple[str, ...] = ()
    explains: tuple[str, ...] = ()
    remedies: tuple[Offer, ...] = ()
    next_steps: tuple[NextStep, ...] = ()


def _mistakes(book: Playbook) -> Iterator[str]:
    if book.link not in LINKS:
        yield f"link: {book.link!r} is not one of {', '.join(LINKS)}"
    for name, signature in book.signatures.items():
        if unknown := set(signature.texts) - set(TEXTS):
            yield f"signatures.{name}.in: {min(unknown)!r} is not one of {', '.join(TEXTS)}"
        try:
            re.compile(signature.match)
        except re.error as error:
            yield f"signatures.{name}.match: {error}"
    used = {"unless": book.unless, "show": book.show, "summary": tuple(PLACEHOLDER.findall(book.summary))}
    for field in ("rules", "remedies", "next_steps"):
        for index, entry in enumerate(getattr(book, field)):
            text = getattr(entry, "summary", "") + getattr(entry, "do", "") + getattr(entry, "reason", "")
            used[f"{field}[{index}]"] = (*entry.when, *entry.unless, *PLACEHOLDER.findall(text))
    for field, names in used.items():
        for name in set(names) - set(FACTS) - set(book.signatures):
            yield f"{field}: {name!r} is neither a fact nor one of this playbook's signatures"
    yield from (f"rules[{index}].when: must not be empty" for index, r in enumerate(book.rules) if not r.when)


def load_playbook(path: Path) -> Playbook:
    try:
        book = msgspec.convert(yaml.load(path.read_bytes(), yaml.CSafeLoader), Playbook)
    except (OSError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise GputuiError(f"playbook {path}: {error}") from None
    if mistake := next(_mistakes(book), None):
        raise GputuiError(f"playbook {path}: {mistake}")
    return book


@cache
def builtin_playbooks() -> dict[str, Playbook]:
    package = Path(__file__).parents[1]
    # A wheel carries them inside the package; a checkout has them beside it.
    folder = package / "playbooks" if (package / "playbooks").is_dir() else package.parent / "playbooks"
    books = [load_playbook(path) for path in sorted(folder.glob("*.yaml"))]
    return {book.cause: book for book in sorted(books, key=lambda book: LINKS.index(book.link))}
