"""Playbooks, for reading."""

from collections.abc import Iterable

from gputui.diagnosis.facts import CLUSTER_FACTS, FACTS
from gputui.diagnosis.playbook import PLACEHOLDER, Playbook
from gputui.reports.layout import table, wrapped


def index(books: dict[str, Playbook]) -> str:
    return table([(book.cause, book.summary) for book in books.values()])


def vocabulary(shared_signatures: Iterable[str]) -> str:
    kinds = {"fact": sorted(FACTS), "cluster fact": sorted(CLUSTER_FACTS), "signature": sorted(shared_signatures)}
    return table([(name, kind) for kind, names in kinds.items() for name in names])


def as_markdown(books: dict[str, Playbook]) -> str:
    lines = [
        "# Causes",
        "",
        "Made from the playbooks by `gputui explain --markdown`. `gputui explain CAUSE` has the rest. The ids are",
        "public, and the links run from the bottom of the stack up.",
        "",
        "| Link | Cause | Meaning | Remedies |",
        "|---|---|---|---|",
    ]
    for book in books.values():
        remedies = ", ".join(dict.fromkeys(f"`{each.id}`" for each in book.remedies if each.status != "blocked"))
        lines.append(f"| {book.link} | `{book.cause}` | {book.summary} | {remedies or 'By hand'} |")
    return "\n".join(lines)


def as_text(book: Playbook) -> str:
    parts = [wrapped(f"{book.cause}: {book.summary}"), wrapped(book.what)]
    if book.look_alikes:
        parts.append("Not to be confused:\n" + wrapped(book.look_alikes, "  "))
    offers = {offer.id: offer for offer in reversed(book.remedies) if offer.status != "blocked"}
    if offers:
        parts.append(
            "\n".join(["Remedies:", *(wrapped(f"{o.id}: {o.reason}", "  - ") for o in reversed(offers.values()))])
        )
    if book.next_steps:
        steps = (wrapped(PLACEHOLDER.sub("...", step.do), "  - ") for step in book.next_steps)
        parts.append("\n".join(["By hand:", *steps]))
    if book.prevent:
        parts.append("To prevent it:\n" + wrapped(book.prevent, "  "))
    return "\n\n".join(parts)
