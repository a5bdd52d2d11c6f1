"""`<bmlt:text>`: words that are shown and not spoken. Unlike speech, they stretch."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from realizer.behaviors.context import PlanningContext
from realizer.bml.delivery import Word
from realizer.bml.model import Behavior
from realizer.speech.text import spoken_tokens
from realizer.timing.pegs import UNKNOWN, is_known, micros
from realizer.timing.phases import Role, phase
from realizer.timing.unit import TimedUnit

_WORD = 0.5
"""The time that a word likes to take [s]."""


class TimedTextUnit(TimedUnit):
    def word_time(self, word: Word) -> int:
        """The words between two points are spread evenly; while the later has no time, at the pace that they like."""
        offsets, into = self.offsets, micros(word.start)
        place = bisect_right(offsets, into) - 1
        early, late = self.times[place : place + 2]
        if not is_known(early):
            return UNKNOWN
        liked = offsets[place + 1] - offsets[place]
        return early + (into - offsets[place]) * (late - early if is_known(late) else liked) // liked


def plan_text(behavior: Behavior, context: PlanningContext) -> TimedUnit:
    tokens = spoken_tokens(behavior.text)
    words = [Word(text, offset, n * _WORD, (n + 1) * _WORD) for n, (text, offset) in enumerate(tokens)]
    offsets = [token.offset for token in tokens]
    counts = [0, *(bisect_left(offsets, mark.offset) for mark in behavior.marks), len(tokens)]
    phases = tuple(phase(Role.STROKE, (late - early) * _WORD) for early, late in pairwise(counts))
    return TimedTextUnit(behavior, ("start", *(mark.id for mark in behavior.marks), "end"), phases, words=words)


PLANNERS = {"bmlt:text": plan_text}
