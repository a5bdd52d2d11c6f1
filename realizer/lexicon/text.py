"""Reading `<textbinding>`: what emoji, smileys and stage directions stand for, and what goes with plain words."""

import re
from collections.abc import Iterable

from realizer.base.xml import Element
from realizer.lexicon.accents import AccentRule, read_accent_rule
from realizer.lexicon.rules import Rule, read_rule

TEXT_ROOT = "textbinding"
_VARIANTS = re.compile("[\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
"""Skin tones and the choice between a picture and a letter make no other sign."""


def sign_key(sign: str) -> str:
    """A sign as it is looked up. Letter case counts only in smileys."""
    sign = _VARIANTS.sub("", sign)
    return sign.lower() if sign.replace("_", "").isalpha() else sign


class TextBinding:
    """The `<textbinding>`s of a lexicon. The first wins, sign by sign; rules come from the first that has any."""

    def __init__(self, documents: Iterable[Element]) -> None:
        self.signs: dict[str, tuple[str, ...]] = {}
        """The tags of each; none for a stage direction that is only left unspoken."""
        self.rules: list[Rule] = []
        self.accents: list[AccentRule] = []
        self.abbreviations: set[str] = set()
        """Besides the built-in ones; in lower case, without the full stop."""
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
        rules, accents = [], []
        for element in root.children("Sign", "Rule", "Accent", "Abbreviations"):
            if element.name == "Sign":
                element.allow("text", "tags")
                tags = tuple(element.string("tags", "").split())
                self.uses += [(tag, element) for tag in tags]
                for sign in element.string("text").split():
                    self.signs.setdefault(sign_key(sign), tags)
            elif element.name == "Rule":
                rules.append(read_rule(element))
                self.uses += [(tag, element) for tag in rules[-1].tags]
            elif element.name == "Accent":
                accents.append(read_accent_rule(element))
                self.uses += [(tag, element) for tag in accents[-1].tags]
            else:
                element.allow("text")
                self.abbreviations.update(word.rstrip(".") for word in element.string("text").lower().split())
        self.rules, self.accents = self.rules or rules, self.accents or accents
