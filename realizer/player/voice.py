"""Speech as it is played: the lips as a layer, and the sound beside it."""

from dataclasses import dataclass
from math import inf

from realizer.body.quaternion import Array
from realizer.player.cue import Setting, Times
from realizer.player.envelope import Envelope
from realizer.player.layers import Level, LipLayer
from realizer.speech.lips import LIP_MARGIN
from realizer.speech.timed_speech import TimedSpeech


@dataclass(frozen=True, slots=True)
class Speech:
    """An utterance, and what the visemes look like: (15, 52).

    A speech that was paused plays as several of these, each from `first` to `last` seconds into the sound.
    """

    utterance: TimedSpeech
    shapes: Array
    first: float = 0.0
    last: float = inf
    at: float = 0.0
    """Where the utterance begins in its speech, which may have several."""
    part = "voice"

    def layers(self, times: Times, setting: Setting) -> list[LipLayer]:
        start, end = times["start"], times["end"]
        # The clip opens and closes by itself at the utterance's ends; at a pause it has to be faded.
        opened = start - (0.0 if self.first else LIP_MARGIN)
        closing = end + (0.0 if self.last < inf else LIP_MARGIN)
        return [
            LipLayer(
                level=Level.ADDED,
                weight=Envelope(start - LIP_MARGIN, opened, closing, end + LIP_MARGIN),
                visemes=self.utterance.visemes,
                first_row=start - self.first - LIP_MARGIN,
                moves=(opened, closing),
                shapes=self.shapes,
            )
        ]
