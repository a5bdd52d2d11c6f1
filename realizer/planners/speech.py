"""`<speech>`: it cannot stretch, so any one of its points places all of it."""

from collections.abc import Sequence
from itertools import pairwise

from realizer.bml.model import Behavior
from realizer.planners.planner import Context, Planner
from realizer.player.cue import Act
from realizer.player.voice import Speech
from realizer.timing.claims import Claim
from realizer.timing.clock import micros
from realizer.timing.phases import Phase, Phrase, Role


class SpeechPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.utterance = context.utterances[behavior.text].result()
        self._act = Speech(self.utterance, context.lexicon.visemes)
        marks = [self.utterance.time_at(mark.offset) for mark in behavior.marks]
        times = [micros(time) for time in (0.0, *marks, self.utterance.duration)]
        phases = tuple(Phase(Role.FIXED, *[late - early] * 3) for early, late in pairwise(times))
        self.phrase = Phrase(("start", *(mark.id for mark in behavior.marks), "end"), phases)
        if self.utterance.words:
            self.claim = Claim((frozenset(["voice"]),), "start", "start", "end")

    def split_at(self, time: float) -> tuple[str, str]:
        """The text that has been heard `time` [s] into the speech, and the rest. Half a word counts as heard."""
        text, words = self.utterance.text, self.utterance.words
        unheard = next((word for word in words if (word.start + word.end) / 2 > time), None)
        cut = len(text) if unheard is None else 0 if unheard is words[0] else unheard.offset
        return text[:cut], text[cut:]

    def build(self, parts: frozenset[str]) -> Sequence[Act]:
        return [self._act]
