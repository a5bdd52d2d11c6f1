"""What a speech engine must do to be a voice, and how one is named to a worker."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Protocol

import numpy as np

from realizer.base.record import record
from realizer.bml.delivery import Style, TimedWord
from realizer.body.frame import Samples
from realizer.speech.pronunciations import Pronunciations
from realizer.speech.timed_speech import Phoneme

ESPEAK, PIPER, SYSTEM = "espeak", "piper", "pyttsx3"
SHIPPED = (ESPEAK, PIPER, SYSTEM)
"""Any other kind is a user's own."""
OBJECT = "object"
"""The kind of a voice that was handed over in Python, and so lives in the realizer's own process."""
OPENAI = "realizer.speech.openai_voice:OpenAIVoice"

SoundListener = Callable[[Samples], None]
"""Gets each next part of a sentence's sound while that is being made, at `SAMPLE_RATE`."""


@record
class VoiceSpec:
    """All that it takes to make a voice. Equal ones share their cache."""

    kind: str
    """One of the above, the name of an entry point, or `module:Class`."""
    model: str = ""
    """Which voice of that kind. For espeak-ng, with nothing or only a `+variant`, the one for `language`."""
    language: str = "en"
    options: str = field(default="{}", repr=False)
    """The arguments of a user's class, as JSON. They may hold a key."""
    time_limit: float | None = None
    concurrency: int | None = None
    """How many sentences it may be given at once, if the user has said so."""
    folders: tuple[Path, ...] = ()
    """Where a user's module may lie."""
    pronunciations: Pronunciations = field(default=frozenset(), repr=False)
    instance: Any = field(default=None, compare=False)
    """The object, for that kind."""
    other_names: tuple[str, ...] = field(default=(), compare=False)
    """The other names that a world knows, to be offered if this one turns out to be unknown."""


class Passage(NamedTuple):
    """Words to be read as they stand, never as markup; or, in their place, the phonemes of their style."""

    text: str
    style: Style = Style()

    def marked_up(self, spell: Callable[[str], str | None]) -> "Passage":
        """For an engine that takes phonemes between double brackets. `spell` writes IPA as that engine does."""
        if not self.style.phonemes:
            return self._replace(text=self.text.replace("[", "[ "))
        return self._replace(text=self.text.replace(self.text.strip(), f"[[{spell(self.style.phonemes)}]]", 1))


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """Speech as an engine gives it. With neither phonemes nor words, it is aligned with its text."""

    samples: Samples
    """Mono; there may be silence at either end."""
    rate: int
    """Samples a second."""
    phonemes: tuple[Phoneme, ...] | None = None
    """In order, without pauses. A stop such as p begins with its silent closure."""
    words: tuple[TimedWord, ...] = ()
    language: str = ""
    """If the voice knows it better than its settings do."""
    streamed_from: int | None = None
    """The first sample that a `SoundListener` got. From there on the sound may have been played, so it must stay."""


@dataclass(frozen=True, slots=True)
class Abilities:
    """What a voice can do of what SSML asks."""

    bounds: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    """The lowest and highest factor of those of `rate`, `pitch` and `range` that it obeys."""
    emphasis: bool = False
    can_pronounce: Callable[[str], bool] = field(default=lambda _: False)
    """Whether it can say this normalized IPA."""


class Voice(Protocol):
    """Turns text into sound. It knows nothing of marks, breaks or volume: those are done for it."""

    abilities: Abilities
    """It is asked for nothing beyond these."""

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say them in one go. Raises `RealizerError` if it cannot."""
        ...


def speak_by_rate(passages: Sequence[Passage], speak: Callable[[str, float], Recording]) -> Recording:
    """Say passages with an engine that takes one rate for each call."""
    stretches: list[tuple[str, float]] = []
    for text, style in passages:
        if stretches and (style.rate == stretches[-1][1] or not any(map(str.isalnum, text))):
            stretches[-1] = (stretches[-1][0] + text, stretches[-1][1])
        elif text.strip():
            stretches.append((text, style.rate))
    return joined([speak(*stretch) for stretch in stretches])


def joined(recordings: Sequence[Recording]) -> Recording:
    """Recordings of one voice, one after the other."""
    phonemes: list[Phoneme] = []
    at, first = 0.0, recordings[0]
    for recording in recordings:
        phonemes += (Phoneme(each.symbol, at + each.start, at + each.end) for each in recording.phonemes or ())
        at += len(recording.samples) / recording.rate
    samples = np.concatenate([recording.samples for recording in recordings])
    return Recording(samples, first.rate, None if first.phonemes is None else tuple(phonemes), language=first.language)
