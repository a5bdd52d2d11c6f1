"""Since when a character has been speaking. Times are the world's [µs]."""

from realizer.behaviors.sound import TimedSoundUnit
from realizer.timing.pegs import UNKNOWN, micros

SAME_TURN = micros(1)
"""A speech that begins this soon after another goes on with its turn."""


class SpeakingTurn:
    """A character's latest. What it says as a listener is no turn."""

    def __init__(self) -> None:
        self.start = -UNKNOWN
        self.speech: TimedSoundUnit | None = None
        """The latest that has begun, until its block ends."""
        self._end = -UNKNOWN

    @property
    def end(self) -> int:
        """Of the latest speech's voice. That is unknown while it is paused, and long ago if it was interrupted."""
        return self.speech.voice_end if self.speech else self._end

    def begin(self, speech: TimedSoundUnit, now: int) -> None:
        if now > self.end + SAME_TURN:
            self.start = now
        self.speech = speech

    def note_end_of(self, block: str, *, is_done: bool) -> None:
        if self.speech and self.speech.block_id == block:
            self._end, self.speech = self.end if is_done else -UNKNOWN, None
