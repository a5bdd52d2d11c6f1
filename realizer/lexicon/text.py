"""Reading `<textbinding>`: what emoji, smileys and stage directions stand for, and what goes with plain words."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from realizer.base.xml import Element

TEXT_ROOT = "textbinding"
_APART = 32
"""About two seconds of speech."""
_VARIANTS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
"""Skin tones and the choice between a picture and a letter make no other sign."""


def sign_key(sign: str) -> str:
    """A sign as it is looked up. Letter case counts only in smileys."""
    sign = _VARIANTS.sub("", sign)
    return sign.lower() if sign.replace("_", "").isalpha() else sign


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


class TextBinding:
    """The `<textbinding>`s of a lexicon. The first wins, sign by sign; rules come from the first that has any."""

    def __init__(self, documents: Iterable[Element]) -> None:
        self.signs: dict[str, tuple[str, ...]] = {}
        """The tags of each; none for a stage direction that is only left unspoken."""
        self.rules: list[Rule] = []
        self.abbreviations: set[str] = set()
        """In lower case, without the full stop."""
        self.uses: list[tuple[str, Element]] = []
        """Every tag, with the element that names it."""
        for root in documents:
            self._read(root)
        self.smileys: dict[str, list[str]] = {}
        """By their first character, the longest first."""
        for sign in sorted(self.signs, key=len, reverse=True):
            if sign.isascii() and not sign[:1].isalpha():
                self.smileys.setdefault(sign[:1], []).append(sign)

    def _read(self, root: Element) -> None:
        root.allow("version")
        root.choice("version", ("1",), "1")
        rules = []
        for element in root.children("Sign", "Rule", "Abbreviations"):
            if element.name == "Sign":
                element.allow("text", "tags")
                tags = tuple(element.string("tags", "").split())
                self.uses += [(tag, element) for tag in tags]
                for sign in element.string("text").split():
                    self.signs.setdefault(sign_key(sign), tags)
            elif element.name == "Rule":
                rules.append(_read_rule(element))
                self.uses += [(tag, element) for tag in rules[-1].tags]
            else:
                element.allow("text")
                self.abbreviations.update(word.rstrip(".") for word in element.string("text").lower().split())
        self.rules = self.rules or rules


def _read_rule(element: Element) -> Rule:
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
