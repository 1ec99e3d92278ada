"""The public formats and exit statuses."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from gputui.cli.main import main

CASES = Path(__file__).parents[1] / "diagnosis/cases"


def diagnose(case, *arguments):
    return CliRunner().invoke(main, ["diagnose", "--from", str(CASES / f"{case}.yaml"), *arguments])


@pytest.mark.parametrize(
    ("case", "arguments", "status"),
    [
        ("healthy/operator-just-booted", [], 0),
        ("healthy/operator-just-booted", ["--node", "sin-gpu-22"], 3),
        ("core/unhealthy-after-daemon-reload", [], 1),
        ("core/unhealthy-after-daemon-reload", ["--node", "ml-iad-25"], 0),
        ("core/unhealthy-after-daemon-reload", ["--node", "nowhere"], 2),
        ("core/unhealthy-after-daemon-reload", ["--pod", "inference/ocr-batch-88978d5cd9-vpmck"], 0),
        ("core/unhealthy-after-daemon-reload", ["--pod", "inference/nothing"], 2),
        ("no-such-file", [], 2),
    ],
)
def test_exit_status(case, arguments, status):
    assert diagnose(case, *arguments).exit_code == status


def test_json_has_the_public_fields():
    report = json.loads(diagnose("core/unhealthy-after-daemon-reload", "-o", "json").stdout)

    finding, risk = report["findings"]
    assert (risk["cause"], risk["severity"]) == ("device-access-at-risk", "info")
    assert report["version"] == 1
    assert report["nodes"] == {"ml-iad-24": "broken", "ml-iad-25": "healthy"}
    assert (finding["severity"], finding["confidence"]) == ("critical", "confirmed")
    assert set(finding["evidence"][0]) == {"source", "text"}
    assert set(finding["remedies"][0]) == {"id", "status", "reason"}
    assert "inference/embedder-7d89896df4-zxdm5" in finding["next_steps"][0]


def test_a_pending_pod_is_traced_to_the_broken_node_and_the_holders():
    done = diagnose("core/unhealthy-after-daemon-reload", "--pod", "inference/reranker-775c75fdfb-s5qwb", "-o", "json")

    report = json.loads(done.stdout)
    assert [finding["cause"] for finding in report["findings"]] == ["device-access-lost", "device-access-at-risk"]
    assert report["pod"]["holders"]["ml-iad-25"] == ["inference/ocr-batch-88978d5cd9-vpmck (1)"]


def test_markdown_keeps_outside_text_as_text():
    line = "```\n# [a](b) <img> \x1b]0;title\x07 Failed to initialize NVML: Driver/library version mismatch ```"

    report = CliRunner().invoke(main, ["diagnose", "--from", "-", "-o", "markdown"], input=line).stdout

    assert [each[:4] for each in report.splitlines() if "<img>" in each or "```" in each] == ["    "]
    assert "\x1b" not in report


def test_explain():
    assert "Not to be confused" in CliRunner().invoke(main, ["explain", "crun-denies-devices"]).output
    assert CliRunner().invoke(main, ["explain", "gremlins"]).exit_code == 2
