"""Choosing the accents of a streamed sound that get a beat, a nod or the brows, by the text binding's rules.

Times count from the sound's first sample [s].
"""

from collections import deque
from collections.abc import Iterator, Mapping
from math import inf
from random import Random
from typing import NamedTuple

from realizer.lexicon.accents import AccentRule
from realizer.lexicon.lexicon import Lexicon
from realizer.say.clause import Mark
from realizer.speech.prosody import Syllable
from realizer.speech.streamed_speech import StreamedSpeech

_GESTURE = "gesture"
_HORIZON, _CHOICE = 1.3, 0.45
"""An accent is chosen this long ahead, as the strongest within so long of the first that would do."""
_PREPARATION, _STROKE, _QUICKEST = 0.45, 0.12, 0.2
"""The least time in which a hand gets ready and makes its stroke; one that is ready does; and head or face do."""
_AFTER_A_STROKE, _LONGEST_WAIT = 0.45, 0.6
"""A hand gets ready again after the first of these, and stays so for the second in a silence."""
_USUAL_ENERGY, _ACCENT = 1.0, 3.0
"""That of an accent which gets the usual size, and by how much an accent is louder than any syllable [dB]."""
_SPEEDS, _WAITING = ("0.7", "0.85", "1", "1.25"), {"speed": "1.25", "otherHand": "0.85"}
"""A beat has one of the first. One that waits has to be quick, and is seen less, so it mostly takes both hands."""
_NOT_AGAIN = 7
"""A tag that is among so many of the latest is avoided."""
_GROWTH, _SIZES, _SIZE_STEP = 0.045, (0.5, 1.3), 0.2
"""For each decibel. Each size is a clip of its own, so there are few."""


class TimedMark(NamedTuple):
    """A behavior whose peak is at `time`. At infinity it is a gesture that gets ready, and waits for an accent."""

    mark: Mark
    time: float
    parameters: Mapping[str, str] = {}
    """If it is a gesture."""


class AccentChooser:
    """If the sound comes only just in time, a hand cannot get to an accent once that is known. It gets ready before."""

    def __init__(self, lexicon: Lexicon, speech: StreamedSpeech) -> None:
        self._lexicon, self._speech = lexicon, speech
        self._rules: dict[str, list[AccentRule]] = {}
        for rule in lexicon.text.accents:
            self._rules.setdefault(lexicon.meanings[rule.tags[0].lower()][0].kind, []).append(rule)
        self._taken = {kind: deque[float](maxlen=8) for kind in self._rules}
        """The times of the latest behaviors of each kind."""
        self._chosen = dict.fromkeys(self._rules, -inf)
        self._tags, self._energy = deque[str](maxlen=_NOT_AGAIN), 0.0
        self._ready_at, self._voice_at = inf, -inf

    def keep_free(self, timed: TimedMark) -> None:
        """A word has a behavior, so the accents near it get none of that kind."""
        if (kind := timed.mark.meaning.kind) in self._taken:
            self._taken[kind].append(timed.time)

    def choose(self, played: float) -> list[TimedMark]:
        """What should be planned now."""
        speech, syllables, chosen = self._speech, self._speech.prosody.syllables, []
        while syllables and syllables[0].time < played - _QUICKEST / 2:
            self._energy += (syllables.popleft().energy - self._energy) / 4
        for kind in self._rules:
            if kind == _GESTURE and self._ready_at < inf:
                continue
            fitting = self._fitting(kind, played + _PREPARATION if kind == _GESTURE else -inf, played + _HORIZON)
            if first := next(fitting, None):
                near = self._fitting(kind, first[0].time, first[0].time + _CHOICE)
                syllable, rule = max(near, key=lambda each: each[0].strength)
                self._note(kind, syllable)
                chosen += self._marks(rule, max(syllable.time, played + _QUICKEST), syllable.energy)
            elif kind == _GESTURE and self._has_to_get_ready(played):
                self._ready_at, self._voice_at = played + _PREPARATION - _STROKE, speech.duration
                chosen += self._marks(self._rules[kind][0], inf, self._energy + _ACCENT)[:1]
        return chosen

    def stroke(self, played: float) -> float | None:
        """For the gesture that waits: the time of its accent, infinity while none has come, or None if none will."""
        speech = self._speech
        if accent := next(self._fitting(_GESTURE, max(played + _STROKE / 3, self._ready_at), inf), None):
            self._ready_at = inf
            self._note(_GESTURE, accent[0])
            return max(accent[0].time, played + _STROKE)
        self._voice_at = speech.duration if speech.prosody.is_in_phrase else self._voice_at
        if speech.is_complete or played > self._voice_at + _LONGEST_WAIT:
            self.stop_waiting()
            return None
        return inf

    def stop_waiting(self) -> None:
        self._ready_at = inf

    def _has_to_get_ready(self, played: float) -> bool:
        speech, latest = self._speech, max(self._taken[_GESTURE], default=-inf)
        is_just_in_time = not speech.is_complete and speech.duration < played + _PREPARATION + _CHOICE
        # Not before the sound is out: a process takes a while to prepare its first gesture.
        return is_just_in_time and speech.prosody.is_in_phrase and played > max(latest + _AFTER_A_STROKE, _STROKE)

    def _fitting(self, kind: str, earliest: float, latest: float) -> Iterator[tuple[Syllable, AccentRule]]:
        """The syllables between these times, each with the first rule that holds of it."""
        for syllable in self._speech.prosody.syllables:
            if syllable.time > latest:
                return
            if syllable.time >= max(earliest, self._chosen[kind]):
                apart = min((abs(syllable.time - time) for time in self._taken[kind]), default=inf)
                rules = (
                    rule for rule in self._rules[kind] if syllable.strength >= rule.strength and apart >= rule.apart
                )
                if rule := next(rules, None):
                    yield syllable, rule

    def _note(self, kind: str, syllable: Syllable) -> None:
        self._chosen[kind] = syllable.time
        self._taken[kind].append(syllable.time)

    def _marks(self, rule: AccentRule, time: float, energy: float) -> list[TimedMark]:
        chance = Random(round(energy, 3))
        self._tags.append(tag := chance.choice([tag for tag in rule.tags if tag not in self._tags] or rule.tags))
        size = min(max(1 + _GROWTH * (energy - _USUAL_ENERGY), _SIZES[0]), _SIZES[1])
        stepped, amount = round(round(size / _SIZE_STEP) * _SIZE_STEP, 1), min(round(rule.amount * size * 20) / 20, 1.0)
        parameters = {"size": str(stepped), "speed": chance.choice(_SPEEDS)} | (_WAITING if time == inf else {})
        meanings = self._lexicon.meanings[tag.lower()]
        return [TimedMark(Mark(0, meaning, amount, automatic=True), time, parameters) for meaning in meanings]
