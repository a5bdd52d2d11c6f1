"""A person's turns, from when there is a voice. Times are the world's [s]."""

from math import inf

from realizer.bml.feedback import Activity
from realizer.listening.windows import PERIOD

_ONSET_LAG, _OFFSET_LAG = 0.064, 0.032
"""The voice detector learns this much later that a voice has come, and that it has gone."""
_PATIENCE = 0.7
"""The silence that ends a turn. Varying it by the last phrase's pitch and length was no better on recorded calls."""
_AFTER_MASKING = 0.25
"""A voice that an echo may have masked would be heard again within this."""
_LONGEST_BACKCHANNEL, _AFTER_BACKCHANNEL = 0.85, 0.5
"""Over a character's speech, a longer voice is an interruption; a shorter one is over after the second."""
_TOGETHER, _REMARK = 0.3, 0.8
"""A character that begins later than the first after the person cuts in on purpose, and may speak for the second."""


class Turns:
    """What it finds gathers in `events`, for the caller to take. Each start is followed by an end.

    Lengths are counted in windows, since their times may bunch up or leap after a stall.
    """

    def __init__(self) -> None:
        self.events: list[tuple[Activity, float]] = []
        self.start: float | None = None
        """Of the turn that is under way."""
        self.end: float | None = None
        """Of the last turn, until the voice comes again."""
        self.overlap: float | None = None
        """Since when the person has talked over a character, while it is open what that means."""
        self.character_speaks_since: float | None = None
        self.sound_start = -inf
        """No turn starts before this."""
        self.has_voice, self._last_voice = False, -inf
        self.since_masked = self._since_voice = self._silence = inf
        """The silence is the shorter of the last two if an echo has covered the end of the voice."""
        self._overlap_length = 0.0
        self._interrupted: float | None = None
        """The start of the speech that this turn has interrupted."""

    @property
    def expected_end(self) -> float | None:
        """When the turn will be over if the silence goes on."""
        return None if self.has_voice or self.overlap is not None else self._last_voice + _PATIENCE

    def add(self, time: float, has_voice: bool, *, is_masked: bool = False) -> None:
        """Take the window that ends at `time`. If an echo may have masked the voice, the turn's end can wait."""
        goes_on_masked = is_masked and self._silence < _AFTER_MASKING and self._since_voice < _PATIENCE
        self._silence = _OFFSET_LAG if has_voice or goes_on_masked else self._silence + PERIOD
        self._since_voice = _OFFSET_LAG if has_voice else self._since_voice + PERIOD
        self.has_voice, self.since_masked = has_voice, 0.0 if is_masked else self.since_masked + PERIOD
        if has_voice:
            if self.start is None:
                self.start, self.end = max(time - _ONSET_LAG, self._last_voice, min(self.sound_start, time)), None
                self.events.append((Activity.START, self.start))
            self._last_voice = max(time - _OFFSET_LAG, self._last_voice, self.start)
        if self.start is not None:
            self._judge_overlap(self.start, time)
        patience = 2 * _PATIENCE if self.since_masked < _AFTER_MASKING else _PATIENCE
        if self.start is not None and self._silence >= patience:
            self.end = self._last_voice
            self._close()

    def break_off(self) -> None:
        """Nothing more will be heard."""
        if self.start is not None:
            self._close()

    def _judge_overlap(self, start: float, time: float) -> None:
        since = self.character_speaks_since
        self._overlap_length += PERIOD
        is_replaced = since is not None and self.overlap is not None and since > self.overlap + _TOGETHER
        if since is None or since == self._interrupted or is_replaced:  # What overlaps a last word is an answer.
            self.overlap = None
        elif self.overlap is None:
            begins = max(start, since) if since < start + _TOGETHER else since + _REMARK
            if self.has_voice and time >= begins:
                self.overlap, self._overlap_length = max(begins, time - _ONSET_LAG), _ONSET_LAG
        elif self._overlap_length - self._since_voice >= _LONGEST_BACKCHANNEL:
            self.events.append((Activity.INTERRUPTION, self._last_voice))
            self.overlap, self._interrupted = None, since
        elif self._since_voice >= _AFTER_BACKCHANNEL:
            if self.overlap < start + _TOGETHER:
                self.events.append((Activity.BACKCHANNEL, self._last_voice))
                self._close()
            self.overlap = None

    def _close(self) -> None:
        self.events.append((Activity.END, self._last_voice))
        self.start = self.overlap = self._interrupted = None
