"""`<speech>`: it cannot stretch, so any one of its points places all of it."""

from itertools import pairwise, zip_longest
from math import inf

from realizer.bml.model import Behavior
from realizer.planners.context import Context
from realizer.planners.planner import Planner, seconds_or_never
from realizer.player.cue import Cue
from realizer.player.dials import Dials
from realizer.player.loudspeaker import USUAL_VOLUME
from realizer.player.voice import Speech
from realizer.timing.clock import SECOND, is_known, micros
from realizer.timing.phases import Phase, Phrase, Role
from realizer.timing.slot import Claim


class SpeechPlanner(Planner):
    def prepare(self, behavior: Behavior, context: Context) -> None:
        self.utterance = context.utterances[behavior.text].result()
        self.words, self._visemes = self.utterance.words, context.lexicon.visemes
        self.dials = Dials({"volume": USUAL_VOLUME}, most=100)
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

    def cues(self) -> list[Cue]:
        """One for each stretch between its pauses."""
        slot, cues = self.slot, []
        firsts = sorted({0, *(at for at, _ in slot.pauses)})
        for first, last in zip_longest(firsts, firsts[1:]):
            if is_known(start := slot.time_into(first)):
                end = slot.times[-1] if last is None else start + last - first
                act = Speech(self.utterance, self._visemes, first / SECOND, inf if last is None else last / SECOND)
                cues.append(Cue(act, {"start": start / SECOND, "end": seconds_or_never(end)}, self.dials))
        return cues
