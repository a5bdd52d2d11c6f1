"""Behaviors that go with the words of a clause, by the rules of the text binding (after BEAT and NVBG)."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from zlib import crc32

from realizer.lexicon.lexicon import Lexicon, Meaning
from realizer.lexicon.phrases import Word, words_of
from realizer.lexicon.rules import PROPER_TARGET, TARGET, Rule, language_of
from realizer.say.clause import Clause, Mark
from realizer.say.spacing import Spacing

_GOES_ON = ",;:—，、；：،؛"
_NOT_A_LETTER = re.compile(r"[\W_]+")
_WORDS_IN_A_NAME = 6
_WORDS_WITH_EVIDENCE = 9
"""A clause of this many words nearly always has one of its language's commonest."""


class BehaviorGenerator:
    """For one utterance, in the `language` of its voice. `targets` are the ids of the world's, as they are now."""

    def __init__(self, lexicon: Lexicon, language: str, targets: Collection[str]) -> None:
        self._rules, self._meanings, self._targets = lexicon.rules, lexicon.meanings, targets
        self._language, self._spacing = language_of(language), Spacing()
        self._native, self._foreign = (self._rules.keys(f"{prefix}{self._language}") for prefix in ("", "not_"))
        self._is_foreign = False
        self._said: set[str] = set()
        self._shunning: set[Rule] = set()
        """The rules that do not hold for the rest of the sentence."""

    def marks(self, clause: Clause, *, beats: bool = True) -> list[Mark]:
        """All marks of the next clause, its own included. Without `beats`, only those that follow from a meaning.

        Earlier rules choose first, and each takes the longest words first.
        """
        self._spacing.begin(clause)
        if not clause.has_words:
            return clause.marks
        words, marks = words_of(clause.text), list[Mark]()
        targets, first_tag = self._find_targets(clause, words), crc32(clause.text.encode(errors="replace"))
        for rule, index in self._matches(clause, words):
            if beats or not rule.is_beat:
                meanings = self._choice(rule, words[index], targets.get(index), first_tag + len(marks))
                marks += [mark for meaning in meanings if (mark := self._placed(rule, meaning, words, index))]
        return sorted([*clause.marks, *marks], key=lambda mark: mark.place)

    def _matches(self, clause: Clause, words: Sequence[Word]) -> Iterator[tuple[Rule, int]]:
        """Each rule with the index of each word of which all its conditions hold, in the order in which they choose."""
        rules, language, every = self._rules, self._language_of(words), range(1, len(words) - 1)
        found, excepted = defaultdict[Rule, list[tuple[int, range]]](list), defaultdict[Rule, set[int]](set)
        for phrase, first in rules.index.find(words):
            span = range(max(first, 1), min(first + len(phrase.keys), every.stop))
            self._shunning.update(rules.shunned_by.get(phrase, ()))
            for rule in rules.excepted_by.get(phrase, ()):
                excepted[rule].update(span)
            for rule in rules.wanted_by.get(phrase, ()):
                found[rule].append((first + phrase.stressed, span))
        new, in_idioms, emphases = self._new_words(words), set[int](), set(clause.emphases)
        ending = set(clause.text[words[-2].end :])
        for rule in rules.rules:
            if rule.language not in ("", language) or (rule.ending and ending.isdisjoint(rule.ending)):
                continue
            indices: Collection[int] = every
            if rule.words or rule.phrases:
                indices = {index for index, span in found[rule] if index in every and in_idioms.isdisjoint(span)}
                if rule.is_idiom:
                    in_idioms.update(index for _, span in found[rule] for index in span)
            if not indices or rule in self._shunning:
                continue
            for index in sorted(indices, key=lambda index: (-words[index].letters, index)):
                if (
                    words[index].letters >= rule.letters
                    and index not in excepted[rule]
                    and (not rule.ending or index == every[-1])
                    and (not rule.emphasized or words[index].place in emphases)
                    and (not rule.is_new or index in new)
                ):
                    yield rule, index
        if clause.pause and ending.isdisjoint(_GOES_ON):
            self._shunning.clear()

    def _choice(self, rule: Rule, word: Word, target: str | None, turn: int) -> list[Meaning]:
        """A rule's tags are used in turn, but for those that would come again too soon."""
        if rule.aim:
            options = [[Meaning(rule.aim, {"target": target})]] if target else []
        else:
            options = [self._meanings[rule.tags[(turn + n) % len(rule.tags)].lower()] for n in range(len(rule.tags))]
        return next((each for each in options if not self._spacing.repeats(each[0], word.place, rule)), [])

    def _placed(self, rule: Rule, meaning: Meaning, words: Sequence[Word], index: int) -> Mark | None:
        """On the word at `index`, or the first with room that is not too `late`, or at the end of the clause."""
        spacing = self._spacing
        latest = spacing.time(words[index].place) + rule.late
        while index < len(words) and spacing.time(place := words[index].place) <= latest:
            if spacing.has_room(meaning, place, rule):
                spacing.add(mark := Mark(place, meaning, rule.amount, automatic=True), rule)
                return mark
            index += 1
        return None

    def _language_of(self, words: Sequence[Word]) -> str:
        """That of the voice, or none if the words seem to be of another. A clause that gives no hint is as the last."""
        if self._native:
            native = sum(not self._native.isdisjoint(word.keys) for word in words)
            foreign = sum(not self._foreign.isdisjoint(word.keys) for word in words)
            foreign += not native and len(words) - 2 >= _WORDS_WITH_EVIDENCE
            if native != foreign:
                self._is_foreign = foreign > native
        return "" if self._is_foreign else self._language

    def _new_words(self, words: Sequence[Word]) -> set[int]:
        """The indices of those that are said for the first time."""
        new = set()
        for index, word in enumerate(words):
            if word.text not in self._said:
                self._said.add(word.text)
                new.add(index)
        return new

    def _find_targets(self, clause: Clause, words: Sequence[Word]) -> dict[int, str]:
        """By the index of the word at which each one's name begins. Those words get their keys."""
        names, found = _targets_by_letters(tuple(self._targets)), {}
        for first, word in enumerate(words[1:-1], 1):
            letters = ""
            for last in words[first : min(first + _WORDS_IN_A_NAME, len(words) - 1)]:
                if (letters := letters + last.text.replace("_", "")) in names and last.text in last.keys:
                    found[first] = names[letters]
                    is_proper = first > 1 and clause.text[word.place].isupper()
                    word.keys |= {TARGET, PROPER_TARGET} if is_proper else {TARGET}
        return found


@lru_cache(maxsize=16)
def _targets_by_letters(ids: tuple[str, ...]) -> dict[str, str]:
    """So that "the front door" names `front_door` or `frontDoor`."""
    return {_NOT_A_LETTER.sub("", id.lower()): id for id in ids}
