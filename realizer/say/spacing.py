"""Keeping the behaviors of an utterance apart before it is synthesized. Times are guessed from its text [s]."""

import unicodedata
from bisect import bisect_left, insort
from collections import defaultdict
from functools import lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from realizer.lexicon.lexicon import Meaning
from realizer.lexicon.rules import Room, Rule
from realizer.say.clause import Clause, Mark

_LETTER = 0.05
_SYLLABLES = {"CJK": 0.18, "HANGUL": 0.16, "HIRAGANA": 0.12, "KATAKANA": 0.12, "DIGIT": 0.25}
"""How long a character takes to say, by the first word of its name."""
_LENGTHENING = 0.08
"""Of a clause's last syllable."""
_OPENING = 14
"""A rule with no `room` puts no gesture on this many characters of an utterance."""

_HANDS = "gesture"
_PARTS = dict.fromkeys(("pointing", "pose", "bmlt:procanimationgesture"), _HANDS) | {"ext:faceFacs": "faceLexeme"}
_STROKE, _STATE = Room(0.8, 1.2), Room(0.8, 2.2)
"""What is kept free around a behavior whose rule gives no `room`, or that has no rule."""
_TIME = attrgetter("time")


class _Placed(NamedTuple):
    time: float
    room: Room


class Spacing:
    """What each part of the body has been given so far."""

    def __init__(self) -> None:
        self._times, self._next_start, self._is_opening, self._has_spoken = [0.0], 0.0, True, False
        self._asked, self._placed = defaultdict[str, list[_Placed]](list), defaultdict[str, list[_Placed]](list)
        self._uses = defaultdict[str, list[float]](list)
        """By behavior."""
        self._places = defaultdict[str, list[int]](list)
        """By kind, in this clause."""
        self._reserved, self._has_tags = set[str](), False

    def begin(self, clause: Clause) -> None:
        """Go on to the next clause, and take in its tags. One for the head, face or eyes has that part throughout."""
        start = self._next_start if clause.silence is None else self._times[-1] + clause.silence
        self._times = list(accumulate(map(_duration, clause.text), initial=start))
        self._next_start = self._times[-1] + clause.pause + _LENGTHENING * clause.has_words
        self._is_opening, self._has_spoken = not self._has_spoken, self._has_spoken or clause.has_words
        self._places.clear()
        self._has_tags = bool(clause.marks)
        self._reserved = {_part(mark.meaning) for mark in clause.marks} - {_HANDS}
        for mark in clause.marks:
            room = _STROKE if mark.meaning.kind in ("gesture", "pointing", "head") else _STATE
            placed = _Placed(self.time(mark.place), room)
            insort(self._asked[_part(mark.meaning)], placed, key=_TIME)
            insort(self._uses[_name(mark.meaning)], placed.time)

    def time(self, place: int) -> float:
        """Of a place in the clause, since the start of the utterance."""
        return self._times[min(place, len(self._times) - 1)]

    def repeats(self, meaning: Meaning, place: int, rule: Rule) -> bool:
        """Whether it would come `again` too soon."""
        uses, time = self._uses[_name(meaning)], self.time(place)
        index = bisect_left(uses, time)
        return any(abs(use - time) < rule.again for use in uses[max(index - 1, 0) : index + 1])

    def has_room(self, meaning: Meaning, place: int, rule: Rule) -> bool:
        part, time = _part(meaning), self.time(place)
        minds_tags = rule.room or self._has_tags  # With no room, a rule looks no further than its clause.
        if part in self._reserved or (minds_tags and not _is_clear(self._asked[part], time, rule.room or _STROKE)):
            return False
        if rule.room:
            waits = place == len(self._times) - 1 and rule.late >= rule.room.before  # Words end before it is ready.
            if part == _HANDS and time < rule.room.before and not waits:
                return False
            if not _is_clear(self._placed[part], time, rule.room):
                return False
        elif self._is_opening and place < _OPENING and meaning.kind == _HANDS:
            return False
        places = self._places[meaning.kind]
        index = bisect_left(places, place)
        return all(abs(other - place) >= rule.apart for other in places[max(index - 1, 0) : index + 1])

    def add(self, mark: Mark, rule: Rule) -> None:
        time = self.time(mark.place)
        if rule.room and _part(mark.meaning) == _HANDS:
            time = max(time, rule.room.before)
        insort(self._placed[_part(mark.meaning)], _Placed(time, rule.room or _STROKE), key=_TIME)
        insort(self._uses[_name(mark.meaning)], time)
        insort(self._places[mark.meaning.kind], mark.place)


def _is_clear(others: list[_Placed], time: float, room: Room) -> bool:
    index = bisect_left(others, time, key=_TIME)
    if index and time - others[index - 1].time < others[index - 1].room.after + room.before:
        return False
    return index == len(others) or others[index].time - time >= room.after + others[index].room.before


def _part(meaning: Meaning) -> str:
    return _PARTS.get(meaning.kind, meaning.kind)


def _name(meaning: Meaning) -> str:
    return f"{meaning.kind} {meaning.attributes.get('lexeme') or meaning.attributes.get('target')}"


@lru_cache(maxsize=4096)
def _duration(character: str) -> float:
    return _SYLLABLES.get(unicodedata.name(character, "").partition(" ")[0], _LETTER)
