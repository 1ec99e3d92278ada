"""The diagnosis of recorded cases."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from gputui.diagnosis.signatures import PatternSet
from gputui.viewing import Recording

CASES = Path(__file__).parent / "cases"
CAPTURES = sorted(CASES.glob("*/*.expect.yaml"))
PASTED = [case for path in sorted(CASES.glob("*.yaml")) for case in yaml.safe_load(path.read_text())]


compiled_once = cache(PatternSet)


@pytest.fixture(autouse=True)
def shared_patterns(monkeypatch):
    """Each recording compiles the same patterns, which takes longer than its diagnosis."""
    monkeypatch.setattr("gputui.viewing.PatternSet", lambda patterns: compiled_once(tuple(patterns)))


def remedies(findings, *statuses):
    return {each.id for finding in findings for each in finding.remedies if each.status in statuses}


@pytest.mark.parametrize("expectation", CAPTURES, ids=lambda path: path.name.partition(".")[0])
def test_capture(expectation):
    expected = yaml.safe_load(expectation.read_text())
    assessment = Recording(str(expectation).replace(".expect", "")).diagnose()
    findings = assessment.diagnosis.problems

    if expected["cause"] is None:
        assert findings == []
        assert assessment.is_conclusive()
        return
    accepted = {expected["cause"], *expected.get("also_accept", [])}
    assert findings[0].cause in accepted
    assert {finding.cause for finding in findings if finding.confidence != "possible"} <= accepted
    assert findings[0].evidence
    if expected.get("nodes"):
        assert {node for finding in findings for node in finding.nodes} == set(expected["nodes"])
    recommended, offered = remedies(findings, "recommended"), remedies(findings, "recommended", "possible")
    assert not expected.get("recommended") or recommended & set(expected["recommended"])
    assert set(expected.get("offered", [])) <= offered
    assert not offered & set(expected.get("never", []))
    assert not recommended & set(expected.get("never_recommended", []))


AS_PEOPLE_PASTE = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "prompt": lambda text: f"root@gpu-1:~# kubectl logs -n gpu-operator x\n{text}\nroot@gpu-1:~# ",
    "colour": lambda text: "\n".join(f"\x1b[31m{line}\x1b[0m" for line in text.split("\n")),
    "unindented": lambda text: "\n".join(line.strip() for line in text.split("\n")),
    "one line": lambda text: " ".join(text.split()),
    "quoted": lambda text: "```\n" + "\n".join(f"  {line}" for line in text.split("\n")) + "\n```",
}


@pytest.mark.parametrize("form", AS_PEOPLE_PASTE)
def test_pasted_text(form, tmp_path):
    wrong = {}
    for case in PASTED:
        path = tmp_path / case["id"]
        path.write_bytes(AS_PEOPLE_PASTE[form](case["text"]).encode())
        findings = Recording(str(path)).diagnose().diagnosis.problems
        causes = [finding.cause for finding in findings]
        found = case["cause"] in causes[: 1 if case.get("decisive") else 4] if case["cause"] else not causes
        if not found or remedies(findings, "recommended") or any(f.confidence == "confirmed" for f in findings):
            wrong[case["id"]] = causes

    assert wrong == {}
