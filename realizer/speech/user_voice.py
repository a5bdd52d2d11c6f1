"""Users' own voices: any object with `speak(text)`."""

import json
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from typing import Any, Protocol

import numpy as np

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.base.plugins import find_plugin
from realizer.bml.delivery import TimedWord
from realizer.speech.process import too_slow
from realizer.speech.sound import RATES, Sound, as_samples
from realizer.speech.voice import Abilities, Passage, Recording, VoiceSpec

ENTRY_POINTS = "realizer.voices"

_ANSWERS = "speak() must return the bytes of an audio file or (samples, rate), and may add (word, start, end) times"


class UserVoice(Protocol):
    """The interface of a voice that a user writes."""

    def speak(self, text: str) -> Any:
        """The bytes of an audio file, or `(samples, rate)`; or `(bytes, words)` or `(samples, rate, words)`."""
        ...


class UserVoiceAdapter:
    """A user's object as a `Voice`."""

    abilities = Abilities()

    def __init__(self, instance: UserVoice, name: str) -> None:
        if not callable(getattr(instance, "speak", None)) or isinstance(instance, type):
            raise RealizerError(f"the voice '{name}' must be an object with a method speak(text)")
        self.speaker, self._name = instance, name

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say their words plainly."""
        try:
            return _recording(self.speaker.speak("".join(passage.text for passage in passages).strip()))
        except BaseException as error:  # Such as SystemExit, or asyncio's CancelledError.
            cause = error.message if isinstance(error, RealizerError) else f"{type(error).__name__}: {error}"
            raise RealizerError(f"the voice '{self._name}' failed: {cause[:500]}") from None

    def speak_within(self, passages: Sequence[Passage], seconds: float) -> Recording:
        """`speak` with a time limit [s], in the realizer's own process. A call that hangs is left running."""
        said: Future[Recording] = Future()

        def speak() -> None:
            try:
                said.set_result(self.speak(passages))
            except RealizerError as error:
                said.set_exception(error)

        threading.Thread(target=copy_context().run, args=[speak], name="voice", daemon=True).start()
        try:
            return said.result(seconds)
        except TimeoutError:
            raise too_slow(seconds) from None


def user_voice_factory(named: VoiceSpec) -> Callable[[VoiceSpec], UserVoiceAdapter]:
    """Import the user's class. The result makes an instance of it with the options."""
    sys.path += [str(folder) for folder in named.folders if str(folder) not in sys.path]
    user_class = find_plugin(named.kind, ENTRY_POINTS, {}, None)

    def make(spec: VoiceSpec) -> UserVoiceAdapter:
        try:
            instance = user_class(**json.loads(spec.options))
        except Exception as error:
            cause = f"{type(error).__name__}: {error}"
            raise RealizerError(f"cannot make a '{spec.kind}' of these options: {cause}") from None
        return UserVoiceAdapter(instance, spec.kind)

    return make


def _recording(answer: Any) -> Recording:
    parts = list(answer) if isinstance(answer, tuple) else [answer]
    if len(parts) > 1 and isinstance(parts[1], int | float | np.integer):
        sound, rate, *rest = parts
        values = np.frombuffer(sound, "<i2") if isinstance(sound, bytes | bytearray) else np.asarray(sound).squeeze()
        if int(rate) not in RATES or values.ndim > 2 or not values.size:
            raise RealizerError(f"it gave {values.shape} samples, at {rate} a second")
        if max(values.shape, default=1) > limits().audio_seconds * rate:
            raise TooLargeError(f"what it gives may last at most {limits().audio_seconds} s")
        values = values / (32768 if values.dtype.kind == "i" else 1)
        samples = as_samples(values.mean(axis=int(np.argmin(values.shape))) if values.ndim == 2 else values.ravel())
    elif parts and isinstance(parts[0], bytes | bytearray):
        (samples, rate), rest = Sound.of("that it gave", bytes(parts[0])).decode(), parts[1:]
    else:
        raise RealizerError(_ANSWERS)
    given = rest[0] if rest and rest[0] else ()
    words = tuple(TimedWord(str(word), float(start), float(end)) for word, start, end in given)
    return Recording(samples, int(rate), words=words)
