"""The utterances that were used last."""

from collections import OrderedDict

from realizer.speech.messages import Fit, Speak
from realizer.speech.utterance import Utterance

_BYTES_PER_OBJECT = 200


class UtteranceCache:
    """Holds at most `capacity` bytes, and forgets what was not used for longest. Not thread-safe."""

    def __init__(self, capacity: int) -> None:
        self._capacity = capacity
        self._used = 0
        self._utterances: OrderedDict[Speak | Fit, Utterance] = OrderedDict()

    def get(self, request: Speak | Fit) -> Utterance | None:
        """The answer to `request`, if it is still here."""
        if request in self._utterances:
            self._utterances.move_to_end(request)
        return self._utterances.get(request)

    def add(self, request: Speak | Fit, utterance: Utterance) -> None:
        """Keep the answer to a request that is not here, unless it alone is too large."""
        size = _size(request, utterance)
        if size > self._capacity:
            return
        self._utterances[request] = utterance
        self._used += size
        while self._used > self._capacity:
            self._used -= _size(*self._utterances.popitem(last=False))


def _size(request: Speak | Fit, utterance: Utterance) -> int:
    objects = 1 + len(utterance.phonemes) + len(utterance.words)
    asked = 8 * len(request.text) + (len(request.sound.data) if isinstance(request, Fit) else 0)
    return utterance.samples.nbytes + utterance.visemes.nbytes + _BYTES_PER_OBJECT * objects + asked
