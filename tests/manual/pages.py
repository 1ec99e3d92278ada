"""The README and the manual, and the commands in them."""

import re
import shlex
from pathlib import Path

ROOT = Path(__file__).parents[2]
PAGES = {path.stem: path for path in (ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md")))}


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", PAGES[page].read_text())


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", PAGES[page].read_text())


def command_lines(page, *programs):
    """The words of each line in the page's shell blocks that runs one of the programs."""
    lines = (shlex.split(line, comments=True) for block in blocks(page, "sh") for line in block.splitlines())
    return [words for words in lines if words and words[0] in programs]
