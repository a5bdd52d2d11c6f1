"""Users' own voices: any object with `speak(text)`."""

import json
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from contextlib import closing
from contextvars import copy_context
from math import inf
from typing import Any, Protocol

from realizer.base.errors import RealizerError
from realizer.base.plugins import find_plugin
from realizer.speech.process import too_slow
from realizer.speech.voice import Abilities, Passage, Recording, SoundListener, VoiceSpec
from realizer.speech.voice_answer import streamed_recording, whole_recording

ENTRY_POINTS = "realizer.voices"


class UserVoice(Protocol):
    """The interface of a voice that a user writes."""

    def speak(self, text: str) -> Any:
        """The bytes of an audio file, or `(samples, rate)`; or `(bytes, words)` or `(samples, rate, words)`.

        A generator yields pieces of one of these forms.
        """
        ...


class UserVoiceAdapter:
    """A user's object as a `Voice`."""

    abilities = Abilities()

    def __init__(self, instance: UserVoice, name: str) -> None:
        if not callable(getattr(instance, "speak", None)) or isinstance(instance, type):
            raise RealizerError(f"the voice '{name}' must be an object with a method speak(text)")
        self.speaker, self._name = instance, name

    def speak(
        self, passages: Sequence[Passage], listener: SoundListener | None = None, deadline: float = inf
    ) -> Recording:
        """Say their words plainly. A generator is closed at its first piece after `deadline` [monotonic s]."""
        if any(passage.style.volume != 1 for passage in passages):
            listener = None  # The volume of a word can be changed only when that has been found.
        try:
            answer = self.speaker.speak("".join(passage.text for passage in passages).strip())
            if not isinstance(answer, Iterator):
                return whole_recording(answer)
            with closing(_until(deadline, answer)) as pieces:
                return streamed_recording(pieces, listener)
        except BaseException as error:  # Such as SystemExit, or asyncio's CancelledError.
            cause = error.message if isinstance(error, RealizerError) else f"{type(error).__name__}: {error}"
            raise RealizerError(f"the voice '{self._name}' failed: {cause[:500]}") from None

    def speak_within(self, passages: Sequence[Passage], listener: SoundListener, seconds: float) -> Recording:
        """`speak` with a time limit [s], in the realizer's own process. A call that hangs is left running."""
        deadline = time.monotonic() + seconds
        said: Future[Recording] = Future()

        def speak() -> None:
            try:
                said.set_result(self.speak(passages, listener, deadline))
            except RealizerError as error:
                said.set_exception(too_slow(seconds) if time.monotonic() > deadline else error)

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
        return UserVoiceAdapter(instance, spec.model or spec.kind)

    return make


def _until(deadline: float, pieces: Iterator[Any]) -> Generator[Any, None, None]:
    try:
        for piece in pieces:
            if time.monotonic() > deadline:
                raise TimeoutError
            yield piece
    finally:
        if isinstance(pieces, Generator):
            pieces.close()
