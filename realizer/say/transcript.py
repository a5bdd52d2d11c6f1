"""The words of a streamed sound, which may come before or after it, and when each is spoken.

A word's time is first estimated from the speaker's pace, then aligned, and settled once more sound can no longer
change that. Times count from the sound's first sample [s].
"""

from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np

from realizer.bml.delivery import Word
from realizer.say.clause import Clause, Mark
from realizer.speech.spectrum import FRAME_RATE
from realizer.speech.stream_alignment import Alignment, AlignStream
from realizer.speech.streamed_speech import StreamedSpeech
from realizer.speech.synthesizer import shared_synthesizer
from realizer.speech.text import spoken_tokens
from realizer.speech.timed_speech import as_written

_PACE, _PACES = 0.058, (0.03, 0.12)
"""Seconds of voice for a letter: at first, and at least and at most."""
_UNSURE = 0.4
"""The share by which an estimate may be too short."""
_LETTERS_IN_THE_PACE = 50
_WINDOW, _WINDOW_LETTERS = 10.0, 170
"""The most that is aligned at once."""
_AHEAD, _BETWEEN_ALIGNMENTS, _LEAST_VOICE = 6.0, 0.4, 0.3
_CONTEXT, _CONTEXT_WORDS = 0.8, 6
"""A word is settled when this much voice, and so many words, follow it; or when a pause does."""
_PAUSE, _BREATH = 0.5, 0.2
"""With less voice than the second, a stretch counts as silent."""
_BEFORE_A_WORD, _LIPS_AROUND = 0.05, 0.15


@dataclass(slots=True, eq=False)
class TranscribedWord:
    text: str
    written: str
    """With the unspoken marks that stand apart from it."""
    offset: int
    """In the utterance's text."""
    letters: int
    """A measure of how long it takes to say."""
    start: float = inf
    end: float = inf
    is_settled: bool = False


class _Window(NamedTuple):
    """What is being aligned."""

    words: list[TranscribedWord]
    start: float
    end: float
    is_all: bool


class Transcript:
    """Its words wait in `unspoken`, and the marks on them in `marks`, for the caller to take."""

    def __init__(self, speech: StreamedSpeech, language: str) -> None:
        self.unspoken: deque[TranscribedWord] = deque()
        self.marks: deque[tuple[TranscribedWord, Mark]] = deque()
        self.alignment: Future[Any] | None = None
        """The one that is under way."""
        self._speech, self._language = speech, language
        self._of_clause: list[tuple[int, TranscribedWord]] = []
        """The words of the clause that is being read, each with the place where it ends."""
        self._unsettled: deque[TranscribedWord] = deque()
        self._aligned = 0
        """How many of those have been aligned."""
        self._settled_until = 0.0
        self._forgotten = 0.0
        """The voice that has no words, and whose sound is no longer kept."""
        self._pace = _PACE
        self._window = _Window([], 0.0, 0.0, False)
        self._asked: object = None
        self._estimated: object = None
        self._next_alignment = 0.0

    @property
    def lacks_words(self) -> bool:
        """Whether the voice goes on after its last word."""
        end = self._unsettled[-1].end if self._unsettled else self._settled_until
        doubt = sum(word.letters for word in list(self._unsettled)[self._aligned :]) * self._pace * _UNSURE
        return end < inf and self._speech.voiced_between(end, self._speech.duration) > _BREATH + doubt

    def read(self, clause: Clause, *, is_complete: bool) -> None:
        """Take the new words of a clause. Until it is complete, its last may still grow."""
        tokens = [Word(text, place, 0.0, 0.0) for text, place in spoken_tokens(clause.text)]
        for index, token in enumerate(tokens[len(self._of_clause) :], len(self._of_clause)):
            if is_complete or token is not tokens[-1] or clause.text.endswith(" "):
                letters = 1 + sum(4 if c.isdigit() else 3 if c >= "\u2e80" else c.isalpha() for c in token.text)
                written = as_written(clause.text, tokens, index)
                word = TranscribedWord(token.text, written, clause.offsets[token.offset], letters)
                self._of_clause.append((token.offset + len(token.text), word))
                self._unsettled.append(word)
                self.unspoken.append(word)
        if is_complete:
            for mark in sorted(clause.marks, key=lambda mark: mark.place):
                if word_on := next((word for end, word in self._of_clause if end > mark.place), None):
                    self.marks.append((word_on, mark))
            self._of_clause = []

    def forget(self, before: float) -> None:
        """The sound before this time is about to go."""
        if before > self._settled_until and not self.alignment:
            self._settle(sum(word.start < before for word in self._window.words[: self._aligned]))
            self._forgotten += self._speech.voiced_between(self._settled_until, before)
            self._settled_until = max(self._settled_until, before)

    def update(self, played: float, now: float) -> None:
        """Bring the times up to date with the sound and the words so far. `now` is on any clock [s]."""
        if self.alignment and self.alignment.done():
            self._take(Alignment((), ()) if self.alignment.exception() else self.alignment.result(), played)
            self.alignment = None
        while self._forgotten > 0 and self._unsettled and not self.alignment:
            word = self._unsettled.popleft()
            word.start = word.end = self._settled_until
            word.is_settled, self._forgotten = True, max(self._forgotten - word.letters * self._pace, 0.0)
        if not self._unsettled:
            return
        if (state := (self._speech.version, self._unsettled[-1], self._next_alignment)) != self._estimated:
            self._estimated = state
            self._estimate()
        if not self.alignment and now >= self._next_alignment and self._settled_until < played + _AHEAD:
            self._align(now)

    def _estimate(self) -> None:
        """Lay the words that are not aligned on the voice that is left."""
        speech, words = self._speech, list(self._unsettled)
        first = int((words[self._aligned - 1].end if self._aligned else self._settled_until) * FRAME_RATE)
        voiced = (first + np.flatnonzero(speech.spoken[first : speech.spoken.end])) / FRAME_RATE
        step, frame = self._pace * FRAME_RATE, 0.0
        if speech.is_complete:
            step = min(step, len(voiced) / max(sum(word.letters for word in words[self._aligned :]), 1))
        for word in words[self._aligned :]:
            if frame >= len(voiced) and word.start == inf:
                break
            word.start = float(voiced[int(frame)]) if frame < len(voiced) else inf
            frame += word.letters * step
            word.end = float(voiced[int(frame)]) if frame < len(voiced) else word.start + word.letters * self._pace

    def _align(self, now: float) -> None:
        speech, first = self._speech, int(self._settled_until * FRAME_RATE)
        heard = speech.spoken[first : speech.spoken.end]
        start = (
            max(self._settled_until, (first + int(heard.argmax())) / FRAME_RATE - _BEFORE_A_WORD) if len(heard) else 0
        )
        end, words, letters = min(start + _WINDOW, speech.duration), [], 0
        for word in self._unsettled:
            if letters > _WINDOW_LETTERS:
                break
            words.append(word)
            letters += word.letters
        is_all = speech.is_complete and end == speech.duration and len(words) == len(self._unsettled)
        voice, self._next_alignment = speech.voiced_between(start, end), now + _BETWEEN_ALIGNMENTS
        asked = start, voice, words[-1], is_all, end == start + _WINDOW
        if asked != self._asked and voice >= (1 / FRAME_RATE if is_all else _LEAST_VOICE):
            self._asked, self._window = asked, _Window(words, start, end, is_all)
            samples = speech.without_noise(start, end)
            task = AlignStream(tuple(word.text for word in words), samples, is_all, self._language)
            self.alignment = shared_synthesizer().submit(task)

    def _take(self, alignment: Alignment, played: float) -> None:
        (words, start, end, is_all), speech, count = self._window, self._speech, len(alignment.times)
        for word, times in zip(words, alignment.times, strict=False):
            word.start, word.end = start + times[0], start + times[1]
        self._aligned, self._estimated, is_full = count, None, end == start + _WINDOW
        last = words[count - 1].end if count else start
        has_pause = is_all or (end - last > _PAUSE and (is_full or count == len(words)))
        if not (has_pause and speech.voiced_between(last, end) < _BREATH):
            firm = words[:-_CONTEXT_WORDS][:count]
            count = sum(speech.voiced_between(word.end, end) >= _CONTEXT for word in firm)
        if count:
            span = max(start - _LIPS_AROUND, played), words[count - 1].end + _LIPS_AROUND
            speech.use_phonemes(alignment.phonemes, start, span)
        elif is_full and len(words) > _CONTEXT_WORDS:  # Nothing fits, so the estimates have to do.
            self._estimate()
            count = sum(word.end < end for word in words[:-_CONTEXT_WORDS])
        self._settle(count)

    def _settle(self, count: int) -> None:
        if words := [self._unsettled.popleft() for _ in range(count)]:
            letters, voice = (
                sum(word.letters for word in words),
                self._speech.voiced_between(words[0].start, words[-1].end),
            )
            pace = (self._pace * _LETTERS_IN_THE_PACE + voice) / (_LETTERS_IN_THE_PACE + letters)
            self._pace, self._settled_until = min(max(pace, _PACES[0]), _PACES[1]), words[-1].end
            self._aligned, self._window = (
                max(self._aligned - count, 0),
                self._window._replace(words=self._window.words[count:]),
            )
            for word in words:
                word.is_settled = True
