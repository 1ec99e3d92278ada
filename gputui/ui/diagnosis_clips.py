"""What a diagnosis offers to the clipboard."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_field

from msgspec.structs import replace

from gputui.diagnosis.findings import Finding
from gputui.repair.assessment import Assessment
from gputui.reports import diagnosis as report
from gputui.ui.clipboard import Clip, context_options, in_context
from gputui.ui.link import Link

_NODES_ON_ONE_LINE = 5


def _narrowed(assessment: Assessment, findings: Sequence[Finding]) -> Assessment:
    return replace_field(assessment, diagnosis=replace(assessment.diagnosis, findings=tuple(findings)))


def fix_command(link: Link, finding: Finding | None, nodes: Sequence[str]) -> Iterator[Clip]:
    if finding and (start := report.fix_command(replace(finding, nodes=tuple(nodes)))):
        command = in_context(start, link)
        lines = command.replace(" --node ", " \\\n  --node ") if nodes[_NODES_ON_ONE_LINE:] else command
        yield Clip("the fix command", lambda: lines, command)


def reports(link: Link, name: str, findings: Sequence[Finding] | None = None) -> Iterator[Clip]:
    """A report of an unfinished or stale reading says so, as it would pass for the whole truth once pasted."""
    if not (link.assessment and link.reading):
        return
    assessment = link.assessment if findings is None else _narrowed(link.assessment, findings)
    since = link.reading.stale_since
    caveat = f"STALE since {since:%H:%M:%S}.\n\n" if since else "The scan was not finished.\n\n" * link.reading.scanning
    if findings is not None:
        caveat += "An excerpt: the cluster may have other findings.\n\n"
    yield Clip(name, lambda: caveat + report.as_text(assessment, context_options(link)), "As text")
    yield Clip(f"{name} in Markdown", lambda: caveat + report.as_markdown(assessment), "For a ticket or a chat")
