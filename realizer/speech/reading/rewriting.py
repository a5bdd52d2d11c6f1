"""A text that rules rewrite one after the other, and the parts that their patterns share.

Every repetition in a pattern is bounded, and context is looked for only nearby, so cost is linear in the text.
"""

import re
from collections.abc import Callable, Iterable, Mapping

from realizer.speech.reading.language import Language

Match = re.Match[str]
Words = str | Mapping[str, str] | None
"""What is read for a whole match, or for some of its named groups; None leaves it as it is."""

LETTER = "[0-9A-Z_a-zÀ-ÖØ-öø-žЁ-џ]"
"""Or digit; Latin or Cyrillic. In Chinese and Japanese a number has no space around it."""
START = rf"(?<!{LETTER})(?<![0-9][.,])"
END = rf"(?!{LETTER}|[.,][0-9])"
NUMBER = r"[0-9]{1,15}+(?:[.,][0-9]{1,15}+){0,5}+"

_NEARBY = 40
"""Characters."""
_ODD_PLURALS = re.compile(r"people|men|women|children|feet|staff|fish|sheep|percent|yen|(?:m|b|tr)illion|thousand")
_NO_PLURALS = re.compile(
    r"\w*(?:ss|us|is)|as|was|has|its|does|says|always|perhaps|onwards|afterwards|towards|marks|seems|looks|feels"
    r"|remains|begins|starts|ends|brings|comes|shows|means|series"
)


class Reading:
    """A text on its way from written to spoken."""

    def __init__(self, text: str, language: Language) -> None:
        self.text, self.language = text, language
        self.origins = list(range(len(text)))
        """For each character, the offset in the written text of what it stands for. They never decrease."""
        self.notes: list[str] = []
        """Warnings of what could not be read."""

    def replace(self, pattern: str, rule: str | Callable[[Match, Language], Words]) -> None:
        """Put these words, or those that the rule gives, in the place of each match."""
        changes: list[tuple[int, int, str]] = []
        for match in re.finditer(pattern, self.text):
            words = rule if isinstance(rule, str) else rule(match, self.language)
            if isinstance(words, str):
                changes.append((*match.span(), words))
            elif words:
                changes += sorted((*match.span(name), part) for name, part in words.items() if match[name] is not None)
        self.change(changes)

    def change(self, changes: Iterable[tuple[int, int, str]]) -> None:
        """Put words between pairs of offsets, which are in order. A space at their edge is not doubled."""
        text, parts, origins, done = self.text, list[str](), list[int](), 0
        for start, end, words in changes:
            if words.strip() and not text[start - 1 : start].strip():
                words = words.lstrip()
            if words.strip() and not text[end : end + 1].strip():
                words = words.rstrip()
            parts += text[done:start], words
            # A space belongs to the word before it, which these words do not stand for.
            first = min(start + (text.startswith(" ", start) and end > start + 1), len(text) - 1)
            origins += self.origins[done:start] + [self.origins[first]] * len(words)
            done = end
        if parts:
            self.text, self.origins = "".join(parts) + text[done:], origins + self.origins[done:]


def preceded(match: Match, pattern: str) -> Match | None:
    """The match of `pattern` that ends where this one starts, but for a space. Capitals do not count."""
    return re.search(rf"(?i)(?<!\w)(?:{pattern}) ?\Z", before(match))


def followed(match: Match, pattern: str) -> Match | None:
    """The match of `pattern` that starts where this one ends, but for a space."""
    return re.match(rf" ?(?:{pattern})(?!\w)", after(match))


def before(match: Match) -> str:
    """The text just before it."""
    return match.string[max(match.start() - _NEARBY, 0) : match.start()]


def after(match: Match) -> str:
    """The text just after it."""
    return match.string[match.end() : match.end() + _NEARBY]


def counts_something(match: Match) -> bool:
    """Whether an English plural follows."""
    word = followed(match, r"(?:(?:new|more|other|different|active|daily|monthly|square) )?([a-z]+)")
    return bool(
        word and (_ODD_PLURALS.fullmatch(word[1]) or (word[1][-1] == "s" and not _NO_PLURALS.fullmatch(word[1])))
    )


def is_adjective(match: Match) -> bool:
    """Whether an English amount stands between an article and its noun, as in "a 5 dollar bill"."""
    return bool(preceded(match, "an?") and followed(match, "[A-Za-z]+"))


def in_equation(match: Match) -> bool:
    """Whether it is part of a sum that is asked for or worked out."""
    term = r"(?:[-+−×*/^0-9.,()%$€£ ]|\b[a-z]\b|(?<=[0-9])[a-z]\b)*"
    asked = r"what is|what['’]s|calculate|compute|solve|evaluate|simplify"
    worked_out = re.match(rf"{term}(?:=|equals\b|(?:is|makes|gives|leaves) -?[0-9]+(?! ?\w)|[+×*] )", after(match))
    return bool(worked_out or re.search(rf"(?i)(?:\b(?:{asked}) |[=+×*] ){term}\Z", before(match)))
