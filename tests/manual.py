"""The manual's pages, and what is in them."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(DOCS.glob("*.md"))]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

_FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)


def fences(page, *languages):
    """The language, the first line's number and the text of each block of code."""
    text = page.read_text("utf-8")
    found = [(m[1], text.count("\n", 0, m.start(2)) + 1, m[2]) for m in _FENCE.finditer(text)]
    return [fence for fence in found if not languages or fence[0] in languages]


def prose(page):
    return _FENCE.sub("", page.read_text("utf-8"))


def spans(text):
    """Whatever is set as code within a line."""
    return re.findall(r"`([^`]+)`", text)


def section(page, heading):
    """The text under a heading of the second level."""
    return prose(page).split(f"\n## {heading}\n")[1].split("\n## ")[0]


def rows(text):
    """The cells of each row of each table."""
    lines = (line for line in text.splitlines() if line.startswith("|"))
    return [[cell.strip() for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines]


def command_lines(code):
    """The words of each line of a shell script."""
    lines = code.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]
