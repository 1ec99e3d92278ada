"""The built-in playbooks, and a site's own."""

import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from gputui.cli.main import main
from gputui.diagnosis.facts import CLUSTER_FACTS, FACTS
from gputui.diagnosis.library import Library, builtin_folder, playbook_files
from gputui.repair.assessment import library
from gputui.repair.remedies import REMEDIES
from gputui.stack.chain import LINKS

DOCS = Path(__file__).parents[2] / "docs"
(EXAMPLE,) = re.findall(r"(?s)```yaml\n(cause:.*?)```", (DOCS / "playbooks.md").read_text())


def test_builtin_playbooks_are_valid_and_complete():
    files = playbook_files(builtin_folder())
    checked = Library(REMEDIES, files)

    assert checked.errors == []
    assert set(checked.books) == {path.stem for path in files}
    for book in checked.books.values():
        assert set(book.explains) <= {*checked.books, *LINKS}, book.cause
        assert book.cause == "unexplained" or (book.prevent and (book.remedies or book.next_steps)), book.cause


def test_every_fact_and_remedy_is_used():
    words = set(re.findall(r"[\w-]+", "".join(path.read_text() for path in playbook_files(builtin_folder()))))

    assert {*FACTS, *CLUSTER_FACTS, *REMEDIES} - words == set()


def test_the_names_that_a_playbook_may_use_are_listed():
    listed = dict(
        line.split(maxsplit=1) for line in CliRunner().invoke(main, ["playbooks", "--names"]).output.splitlines()
    )

    assert set(listed) == {*FACTS, *CLUSTER_FACTS, *library().shared}
    assert (listed["just-started"], listed["pods-fit-no-node"]) == ("fact", "cluster fact")


def test_the_docs_list_the_causes_and_remedies():
    assert (DOCS / "causes.md").read_text() == CliRunner().invoke(main, ["explain", "--markdown"]).output
    assert set(re.findall(r"(?m)^\| `([a-z-]+)`", (DOCS / "remedies.md").read_text())) == set(REMEDIES)
    assert f"[{len(library().books)} causes]" in (readme := (DOCS.parent / "README.md").read_text())
    assert f"[{len(REMEDIES)} remedies]" in readme


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    (folder := tmp_path / "gputui/playbooks").mkdir(parents=True)
    library.cache_clear()
    yield folder
    library.cache_clear()


def test_the_documented_playbook_works_beside_a_broken_one(site):
    (site / "disk.yaml").write_bytes(b"\xef\xbb\xbf" + EXAMPLE.replace("\n", "\r\n").encode())
    (site / "broken.yml").write_text(EXAMPLE.replace("link: driver", "link: drivr"))
    capture = Path(__file__).parent / "cases/reports/unexplained-driver-disk-full-oc2.yaml"

    done = CliRunner().invoke(main, ["diagnose", "--from", str(capture)])

    assert "CRITICAL  driver-disk-full" in done.output
    assert "broken.yml: link: 'drivr' is not one of" in " ".join(done.output.split())


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("when: [no-space]", "when: [no-spaec]", "rules[0]: 'no-spaec' is neither a fact nor a signature"),
        ("in: [driver]", "in: [drivers]", "signatures.no-space.in"),
        ("No space left", "(No space left", "signatures.no-space.match: missing )"),
        ("No space left", "x*|No space left", "it matches any text"),
        ("confidence: confirmed", "confidence: sure", "$.rules[0].confidence"),
        ("summary:", "sumary:", "unknown field `sumary`"),
        ("explains: [", "explains: [[", "line"),
    ],
)
def test_a_mistake_is_reported_with_its_file_and_field(site, old, new, complaint):
    (site / "mine.yaml").write_text(EXAMPLE.replace(old, new))

    done = CliRunner().invoke(main, ["playbooks"])

    assert done.exit_code == 1
    assert f"{site}/mine.yaml: " in done.output
    assert complaint in done.output
