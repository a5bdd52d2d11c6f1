"""What a speech engine must do to be a voice."""

from dataclasses import dataclass
from typing import Protocol

from realizer.body.frame import Samples
from realizer.speech.utterance import Phoneme


@dataclass(frozen=True, slots=True, eq=False)
class Recording:
    """Speech as an engine gives it."""

    samples: Samples
    """Mono; there may be silence at either end."""
    rate: int
    """Samples a second."""
    phonemes: tuple[Phoneme, ...]
    """In order, without pauses. A stop such as p begins with its silent closure."""


class Voice(Protocol):
    """Turns text into sound. It knows nothing of marks or words: the aligner finds those."""

    def speak(self, text: str) -> Recording:
        """Say `text`, which is never markup. Raises `RealizerError` if it cannot."""
        ...
