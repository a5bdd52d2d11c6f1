"""The utterances that were used last."""

from collections import OrderedDict

from realizer.speech.messages import AlignFile, Speak
from realizer.speech.timed_speech import TimedSpeech

_BYTES_PER_OBJECT = 200


class UtteranceCache:
    """Holds at most `capacity` bytes, and forgets what was not used for longest. Not thread-safe."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._used = 0
        self._utterances: OrderedDict[Speak | AlignFile, TimedSpeech] = OrderedDict()

    def get(self, request: Speak | AlignFile) -> TimedSpeech | None:
        """The answer to `request`, if it is still here."""
        if request in self._utterances:
            self._utterances.move_to_end(request)
        return self._utterances.get(request)

    def add(self, request: Speak | AlignFile, utterance: TimedSpeech) -> None:
        """Keep the answer to a request that is not here, unless it alone is too large."""
        size = _size(request, utterance)
        if size > self._capacity:
            return
        self._utterances[request] = utterance
        self._used += size
        while self._used > self._capacity:
            self._used -= _size(*self._utterances.popitem(last=False))


def _size(request: Speak | AlignFile, utterance: TimedSpeech) -> int:
    objects = 1 + len(utterance.phonemes) + len(utterance.words)
    asked = 8 * len(request.text) + (len(request.sound.data) if isinstance(request, AlignFile) else 0)
    return utterance.samples.nbytes + utterance.visemes.nbytes + _BYTES_PER_OBJECT * objects + asked
