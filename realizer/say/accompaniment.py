"""Beats, nods and brows for a clause that has no tags, by the rules of the text binding."""

import re

from realizer.lexicon.lexicon import Lexicon
from realizer.lexicon.text import Rule
from realizer.say.clause import Clause, Mark

LEAD = 14
"""Characters of speech in which a hand can get ready for a stroke."""

_APART = 32
"""Characters between two behaviors of one kind: about two seconds."""
_WORD = re.compile(r"\w+(?:['’]\w+)?")


def accompany(clause: Clause, lexicon: Lexicon, *, first: bool) -> list[Mark]:
    """Earlier rules choose first, and each takes the longest words first.

    Speech waits for none of it, so the `first` clause of an utterance has no gesture on its opening words.
    """
    words = list(_WORD.finditer(clause.text))
    longest_first = sorted(words, key=lambda word: -len(word[0]))
    marks: list[Mark] = []
    for rule in lexicon.text.rules:
        for word in (word for word in longest_first if _holds(rule, word, clause, last=word is words[-1])):
            for meaning in lexicon.meanings[rule.tag.lower()]:
                near = any(m.meaning.kind == meaning.kind and abs(m.place - word.start()) < _APART for m in marks)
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
