"""A world with a microphone."""

import numpy as np
from stage import Stage

from benchmarks.hearing import SPEECHES, Heard, listen, silence, spoken

STORY = " ".join(SPEECHES[:2])


def sound_of(*parts):
    """Each is a text that a person says, the seconds of a silence, or samples."""
    made = (spoken(p) if isinstance(p, str) else silence(p) if np.isscalar(p) else p for p in parts)
    return np.concatenate(list(made))


def length(text):
    return len(spoken(text)) / 24_000


def monologue(sentences=4):
    """Its pauses are too short to end the turn."""
    return sound_of(*[part for n in range(sentences) for part in (SPEECHES[n % 4], 0.55)])


class Room(Stage):
    def __init__(self, config=None, **options):
        super().__init__(config, **{"idle": True, **options})

    def hears(self, *parts, echo=0.0):
        self.ticks += listen(self.realizer, sound_of(*parts), echo=echo, fps=60)
        return self

    @property
    def heard(self):
        return Heard.of(self.ticks)

    @property
    def activities(self):
        return [activity for activity, _, _ in self.heard.activities]

    def words(self, block):
        return [m["word"] for m in self.messages("wordProgress") if m["id"].startswith(f"{block}:")]

    def unasked(self, behavior, character=None, point="start"):
        """When a listener's behaviors passed this point."""
        own = (m for m in self.messages("syncPointProgress") if character in (None, m["characterId"]))
        return [
            m["globalTime"] for m in own if m["id"].startswith("listen~") and m["id"].endswith(f"{behavior}:{point}")
        ]
