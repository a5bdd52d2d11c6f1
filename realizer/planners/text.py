"""`<bmlt:text>`: words that are shown and not spoken. Unlike speech, they stretch."""

from bisect import bisect_left, bisect_right
from itertools import pairwise

from realizer.bml.model import Behavior
from realizer.planners.context import Context
from realizer.planners.planner import Planner
from realizer.speech.text import spoken_tokens
from realizer.speech.timed_speech import Word
from realizer.timing.clock import UNKNOWN, is_known, micros
from realizer.timing.phases import Phase, Phrase, Role

_WORD = 0.5
"""The time that a word likes to take [s]."""


class TextPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        tokens = spoken_tokens(behavior.text)
        self.words = [Word(text, offset, n * _WORD, (n + 1) * _WORD) for n, (text, offset) in enumerate(tokens)]
        offsets = [token.offset for token in tokens]
        counts = [0, *(bisect_left(offsets, mark.offset) for mark in behavior.marks), len(tokens)]
        phases = tuple(Phase.lasting(Role.STROKE, (late - early) * _WORD) for early, late in pairwise(counts))
        self.phrase = Phrase(("start", *(mark.id for mark in behavior.marks), "end"), phases)

    def word_time(self, word: Word) -> int:
        """The words between two points are spread evenly; while the later has no time, at the pace that they like."""
        offsets, into = self.phrase.offsets, micros(word.start)
        place = bisect_right(offsets, into) - 1
        early, late = self.slot.times[place : place + 2]
        if not is_known(early):
            return UNKNOWN
        liked = offsets[place + 1] - offsets[place]
        return early + (into - offsets[place]) * (late - early if is_known(late) else liked) // liked
