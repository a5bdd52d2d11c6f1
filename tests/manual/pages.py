"""The pages of the manual, read as Markdown."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = ["README.md", "CONTRIBUTING.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]


@dataclass
class Example:
    language: str
    text: str
    place: str
    output: str | None = None
    """What the page says that it prints: the `output` fence after it, in which `...` stands for anything."""

    @property
    def file(self):
        """The name that a comment in its first line gives it."""
        comment = re.match(r"(?:#|<!--) ([\w/]+\.\w+)(?: -->)?\n", self.text)
        return comment and comment[1]


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse((ROOT / page).read_text("utf-8"))


def _inline(page):
    return [child for token in _tokens(page) for child in token.children or ()]


def examples(page):
    found = []
    for fence in (token for token in _tokens(page) if token.type == "fence"):
        if fence.info == "output":
            found[-1].output = fence.content
        else:
            found.append(Example(fence.info, fence.content, f"{page}:{fence.map[0] + 1}"))
    return found


def links(page):
    return [link for token in _inline(page) if (link := token.attrGet("href") or token.attrGet("src"))]


def code_spans(page):
    return [token.content for token in _inline(page) if token.type == "code_inline"]


def anchors(page):
    """Those that GitHub gives the headings."""
    tokens = _tokens(page)
    headings = (tokens[n + 1].content for n, token in enumerate(tokens) if token.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
