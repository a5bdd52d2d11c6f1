"""What a finder makes of text that is not plain. Each finder looks at one offset, and changes nothing."""

from collections.abc import Sequence
from typing import NamedTuple

from realizer.base.xml import Element
from realizer.lexicon.lexicon import Meaning
from realizer.say.source import Source

LONGEST_ADDRESS = 2000
_MOST_NESTED = 8
CODE_WARNING = "a block of code is not read aloud"


class Markup(NamedTuple):
    """Text that is passed over, up to the offset `end`."""

    end: int
    meanings: Sequence[Meaning] | None = None
    """None for what is only layout, and does not part words."""
    unknown_tag: str | None = None
    warning: str | None = None
    emphasizes: bool = False
    later: tuple[int, int] | None = None
    """A stretch further on that is passed over too: the address of a link."""
    verbatim: bool = False
    """Whether all is only text up to that stretch."""
    pause: float | None = None
    """It ends the clause, with this pause [s]."""
    heads_item: bool = False
    reads: Sequence[tuple[str, int]] = ()
    """The characters that are read in its place, each with the offset that it stands for."""
    opens: Element | None = None
    """An element of SSML that gives a style: to what it `reads`, or else until it is closed."""
    closes: str = ""
    """The name of an element."""


def unspoken(source: Source, at: int, closer: str, name: str = "", *, opener: str = "") -> Markup:
    """All up to the end of the pattern `closer`. If that has a `name`, it is missed with a warning.

    Each `opener` on the way needs a closer of its own. If one lacks it, it was a slip, and the answer is still read.
    """
    depth, end, closers, nested = 1, at, list[tuple[int, int]](), 0
    while depth and (found := source.search(f"(?P<opener>{opener})|{closer}" if opener else closer, end)):
        end = found.end()
        if opener and found["opener"]:
            depth, nested = depth + 1, nested + 1
            opener = opener if nested < _MOST_NESTED else ""
        else:
            depth -= 1
            closers.append((depth, end))
    if closers:
        return Markup(min(closers)[1], ())
    warning = f"{name} is missing, so the rest is not read aloud" if name and source.text[at:].strip() else None
    return Markup(len(source.text), (), warning=warning)
