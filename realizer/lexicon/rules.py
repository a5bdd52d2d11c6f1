"""The `<Rule>`s of a text binding: which behaviors go with which words."""

from dataclasses import dataclass

from realizer.base.xml import Element

_APART = 32
"""About two seconds of speech."""


@dataclass(frozen=True, slots=True)
class Rule:
    """A rule for automatic behavior: it puts one of its `tags` on a word of which all its conditions hold."""

    tags: tuple[str, ...]
    amount: float
    apart: int
    """The least number of characters to another behavior of the same kind."""
    words: frozenset[str]
    letters: int
    """The least."""
    ending: str
    """The word is the last of a clause that ends in one of these characters."""
    emphasized: bool


def read_rule(element: Element) -> Rule:
    element.allow("tag", "tags", "amount", "apart", "words", "letters", "ending", "emphasized")
    if not 0 <= (amount := element.number("amount", 0.5)) <= 1:
        raise element.error("the amount of a <Rule> must lie from 0 to 1")
    if (apart := element.number("apart", _APART)) < 1:
        raise element.error("the behaviors of a <Rule> must be at least 1 character apart")
    return Rule(
        tags=tuple(element.string("tags", "").split() or [element.string("tag")]),
        amount=amount,
        apart=int(apart),
        words=frozenset(element.string("words", "").lower().split()),
        letters=int(element.number("letters", 0)),
        ending=element.string("ending", ""),
        emphasized=element.flag("emphasized", False),
    )
