"""Loads the built-in playbooks, and the site's own."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import TypeVar

import msgspec
import yaml

from gputui.diagnosis.facts import FACTS
from gputui.diagnosis.playbook import Playbook, Signature, mistakes, pattern_mistakes
from gputui.diagnosis.signatures import PatternSet
from gputui.errors import GputuiError
from gputui.stack.chain import LINKS

LARGEST_PLAYBOOK = 1024 * 1024
Shape = TypeVar("Shape")


def builtin_folder() -> Path:
    """A wheel carries the playbooks inside the package; a checkout has them beside it."""
    package = Path(__file__).parents[1]
    return package / "playbooks" if (package / "playbooks").is_dir() else package.parent / "playbooks"


def playbook_files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.y*ml") if path.suffix in (".yaml", ".yml"))


def _read(path: Path, shape: type[Shape]) -> Shape:
    try:
        if path.stat().st_size > LARGEST_PLAYBOOK:
            raise GputuiError(f"{path}: a playbook may have {LARGEST_PLAYBOOK >> 20} MiB at most")
        return msgspec.convert(yaml.load(path.read_bytes(), yaml.CSafeLoader), shape)
    except (OSError, ValueError, yaml.YAMLError, msgspec.ValidationError) as error:
        raise GputuiError(f"{path}: {' '.join(str(error).split())}") from None


class Library:
    def __init__(self, remedies: Collection[str], site_files: Iterable[Path] = ()) -> None:
        """A site's playbook replaces the built-in one of its cause. A broken one is noted in `errors`."""
        self._remedies = remedies
        self.shared = _read(builtin_folder() / "shared/signatures.yaml", dict[str, Signature])
        # The tests check the built-in playbooks, which spares every start the time.
        books = [_read(path, Playbook) for path in playbook_files(builtin_folder())]
        self.errors: list[str] = []
        for path in site_files:
            try:
                books.append(self.checked(path))
            except GputuiError as error:
                self.errors.append(str(error))
        by_cause = {book.cause: book for book in books}
        self.books = {book.cause: book for book in sorted(by_cause.values(), key=lambda b: LINKS.index(b.link))}
        # For each fact or signature, the causes with a rule that starts with it. "" stands for any signature.
        self.opened_by: dict[str, set[str]] = defaultdict(set)
        for book in self.books.values():
            for name in (rule.when[0] for rule in book.rules):
                self.opened_by[name if name in FACTS else ""].add(book.cause)
        signatures = (*self.shared.values(), *(s for book in self.books.values() for s in book.signatures.values()))
        self.all_patterns = [pattern for each in signatures for pattern in (each.pattern, each.cleared_by) if pattern]
        self.patterns = PatternSet(self.all_patterns)

    def checked(self, path: Path) -> Playbook:
        book = _read(path, Playbook)
        if found := [*mistakes(book, self.shared, self._remedies), *pattern_mistakes(book)]:
            raise GputuiError(f"{path}: {'; '.join(found)}")
        return book

    def signature(self, book: Playbook, name: str) -> Signature | None:
        return book.signatures.get(name) or self.shared.get(name)
