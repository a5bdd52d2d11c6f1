"""Aligning the next words of a transcript with the next sound of a stream, where either may reach further."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from realizer.base.limits import Limits, limits
from realizer.body.frame import SAMPLE_RATE, Samples
from realizer.speech.messages import AlignmentTask
from realizer.speech.timed_speech import Phoneme

if TYPE_CHECKING:
    from realizer.speech.espeak import EspeakVoice


class Alignment(NamedTuple):
    """As much of the text as the sound has. Times count from the first sample [s]."""

    times: Sequence[tuple[float, float]]
    """The start and the end of each word."""
    phonemes: tuple[Phoneme, ...]


@dataclass(frozen=True, slots=True, eq=False)
class AlignStream(AlignmentTask):
    """Text and sound begin together. Answered by an `Alignment`."""

    words: tuple[str, ...]
    samples: Samples
    is_all: bool
    """Whether the sound ends here, and so has all of the text."""
    language: str
    limits: Limits = field(default_factory=limits, repr=False)

    def answer(self, espeak: "EspeakVoice") -> Alignment:
        from realizer.speech.assembly import assemble_speech
        from realizer.speech.forced_alignment import common_beginning, match_phonemes
        from realizer.speech.voice_input import VoiceInput

        read = VoiceInput(" ".join(self.words), (), self.language, False, True)
        model = assemble_speech(read, espeak.speak(read.passages), espeak)
        count, length = common_beginning(self.samples, model, has_all_words=self.is_all) if model.words else (0, 0)
        if not count:
            return Alignment([], ())
        words, middles = model.words[:count], [(each.start + each.end) / 2 for each in model.phonemes]
        samples, said = model.samples[: round(words[-1].end * SAMPLE_RATE)], bisect_right(middles, words[-1].end)
        reference = replace(model, samples=samples, words=words, phonemes=model.phonemes[:said])
        phonemes = match_phonemes(self.samples[:length], reference)
        times, first, offset = list[tuple[float, float]](), 0, 0
        for text in self.words:
            offset += len(text) + 1
            if (begun := bisect_left(model.words, offset, key=attrgetter("offset"))) > count:
                break
            last = bisect_right(middles, words[begun - 1].end) if begun else 0
            before = times[-1][1] if times else phonemes[0].start
            times.append((phonemes[first].start, phonemes[last - 1].end) if first < last else (before, before))
            first = last
        return Alignment(times, phonemes)
