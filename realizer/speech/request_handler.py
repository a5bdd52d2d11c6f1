"""What a worker does with a request. Only the worker imports this."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace

from realizer.base.errors import RealizerError
from realizer.speech.assembly import align_file, assemble_speech, silence
from realizer.speech.espeak import EspeakVoice, open_voice, resolve_language, resolve_voice, voice_names
from realizer.speech.messages import AlignFile, AlignRecording, CheckLanguage, Load, Request, Speak
from realizer.speech.piper import PiperVoice
from realizer.speech.system import SystemVoice
from realizer.speech.text import spoken_tokens
from realizer.speech.timed_speech import TimedSpeech
from realizer.speech.user_voice import user_voice_factory
from realizer.speech.voice import ESPEAK, PIPER, SYSTEM, Recording, Voice, VoiceSpec

_MAKERS: dict[str, Callable[[VoiceSpec], Voice]] = {PIPER: PiperVoice, SYSTEM: SystemVoice}


class RequestHandler:
    """Keeps its voices. espeak-ng is loaded afresh for each speech, ahead of time if it may be the next voice."""

    def __init__(self) -> None:
        self._voices: dict[VoiceSpec, Voice] = {}
        self._making_times: dict[VoiceSpec, float] = {}
        self._stack = ExitStack()
        self._expected: str | None = None
        self._ready: EspeakVoice | None = None

    def answer(self, request: Request) -> object:
        """The reply. Raises `RealizerError` if there can be none."""
        if isinstance(request, Speak):
            return self._speak(request)
        if isinstance(request, AlignRecording):
            return assemble_speech(request.voice_input, request.recording, self._aligner(request.recording.language))
        if isinstance(request, Load):
            self._voice(request.voice)
            return self._making_times[request.voice]
        if isinstance(request, CheckLanguage):
            self._aligner(request.language)
            return None
        if isinstance(request, AlignFile):
            recording = Recording(*request.sound.decode(), words=request.words)
            return align_file(request.text, recording, self._aligner(request.language))
        return voice_names()

    def preload(self) -> None:
        """To be called after each reply."""
        if self._ready is None:
            self._stack.close()  # While espeak-ng is open, the current directory is its own.
            # A failure shows again when there is a request to answer with it.
            with suppress(RealizerError):
                self._ready = self._stack.enter_context(open_voice(self._expected)) if self._expected else None

    def _speak(self, request: Speak) -> TimedSpeech | AlignRecording:
        spec, voice_input = request.voice, request.voice_input()
        name = resolve_voice(spec) if spec.kind == ESPEAK else None
        if not spoken_tokens(request.text):
            return silence(request.text)
        if name:
            espeak, self._expected = self._espeak(name), name
            voice_input.adapt(espeak.abilities)
            return assemble_speech(voice_input, espeak.speak(voice_input.passages), espeak)
        voice = self._voice(spec)
        voice_input.adapt(voice.abilities)
        recording = voice.speak(voice_input.passages)
        return AlignRecording(voice_input, replace(recording, language=recording.language or spec.language))

    def _voice(self, spec: VoiceSpec) -> Voice:
        if spec not in self._voices:
            make = _MAKERS.get(spec.kind) or user_voice_factory(spec)
            began = time.thread_time()
            self._voices[spec] = make(spec)
            self._making_times[spec] = time.thread_time() - began
        return self._voices[spec]

    def _aligner(self, language: str) -> EspeakVoice:
        try:
            name = resolve_language(language)
        except RealizerError as error:
            raise RealizerError(f"cannot find words in the language '{language[:80]}': {error.message}") from None
        return self._espeak(name)

    def _espeak(self, name: str) -> EspeakVoice:
        ready, self._ready = self._ready, None
        if ready and name == self._expected:
            return ready
        self._stack.close()
        return self._stack.enter_context(open_voice(name))
