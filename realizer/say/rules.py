"""Behaviors that go with the words of a clause, by the rules of the text binding."""

import re
from collections.abc import Collection
from zlib import crc32

from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.rules import Rule
from realizer.say.behaviors import LEAD
from realizer.say.clause import Clause, Mark

_WORD = re.compile(r"\w+(?:['’]\w+)?")


class BehaviorGenerator:
    """For one utterance, in the `language` of its voice. `targets` are the ids of the world's, as they are now."""

    def __init__(self, lexicon: Lexicon, language: str, targets: Collection[str]) -> None:
        self._lexicon, self._language, self._targets = lexicon, language, targets
        self._has_spoken = False

    def marks(self, clause: Clause, *, beats: bool = True) -> list[Mark]:
        """All marks of the next clause, its own included. Without `beats`, only those that follow from a meaning."""
        first, self._has_spoken = not self._has_spoken, self._has_spoken or clause.has_words
        return clause.marks or (accompany(clause, self._lexicon, first=first) if beats else [])


def accompany(clause: Clause, lexicon: Lexicon, *, first: bool) -> list[Mark]:
    """Automatic behaviors for a clause. Earlier rules choose first, and each takes the longest words first.

    Speech waits for none of it, so the `first` clause of an utterance has no gesture on its opening words. A rule's
    tags are used in turn, from one that the text decides.
    """
    words = list(_WORD.finditer(clause.text))
    longest_first = sorted(words, key=lambda word: -len(word[0]))
    marks, first_tag = list[Mark](), crc32(clause.text.encode(errors="replace"))
    for rule in lexicon.text.rules:
        for word in longest_first:
            if not _holds(rule, word, clause, last=word is words[-1]):
                continue
            for meaning in lexicon.meanings[rule.tags[(first_tag + len(marks)) % len(rule.tags)].lower()]:
                near = any(m.meaning.kind == meaning.kind and abs(m.place - word.start()) < rule.apart for m in marks)
                if not near and not (first and word.start() < LEAD and meaning.kind == "gesture"):
                    marks.append(Mark(word.start(), meaning, rule.amount, automatic=True))
    return sorted(marks, key=lambda mark: mark.place)


def _holds(rule: Rule, word: re.Match[str], clause: Clause, *, last: bool) -> bool:
    return (
        len(word[0]) >= rule.letters
        and (not rule.words or word[0].lower().replace("’", "'") in rule.words)
        and (not rule.ending or (last and not set(rule.ending).isdisjoint(clause.text[word.end() :])))
        and (not rule.emphasized or word.start() in clause.emphases)
    )
