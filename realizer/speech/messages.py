"""What the synthesizer and its worker say to each other: pickles, over the worker's standard streams."""

import pickle
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import IO, TYPE_CHECKING, Any, NamedTuple

from realizer.base.limits import USUAL_LIMITS, Limits, limits
from realizer.base.record import record
from realizer.bml.delivery import Span, TimedWord
from realizer.body.frame import Samples
from realizer.speech.pronunciations import with_hums, with_pronunciations
from realizer.speech.sound import Sound
from realizer.speech.voice import ESPEAK, PIPER, Abilities, Recording, VoiceSpec
from realizer.speech.voice_input import VoiceInput

if TYPE_CHECKING:
    from realizer.speech.espeak import EspeakVoice


@record
class Speak:
    """Asks a voice to say a text. Answered by a `TimedSpeech`, or by the `AlignRecording` that leads to one."""

    text: str
    voice: VoiceSpec
    spans: tuple[Span, ...] = ()
    goes_on: bool = False
    """Whether its sentence goes on after it."""
    limits: Limits = field(default_factory=limits, repr=False, hash=False)

    def voice_input(self, abilities: Abilities) -> VoiceInput:
        """What a voice with these abilities is to read."""
        voice = self.voice
        is_spelled_out = voice.kind in (ESPEAK, PIPER)
        listed = with_hums(voice.pronunciations, self.text) if is_spelled_out else voice.pronunciations
        spans = with_pronunciations(self.text, self.spans, listed, voice.language)
        read = VoiceInput(self.text, spans, voice.language, self.goes_on, is_spelled_out)
        read.adapt(abilities)
        return read


@dataclass(frozen=True, slots=True, eq=False)
class AlignRecording:
    """Asks for the words' times in what a voice other than espeak-ng has said. Answered by a `TimedSpeech`."""

    voice_input: VoiceInput
    recording: Recording


@dataclass(frozen=True, slots=True)
class Load:
    """Make a voice, which is not to speak yet. Answered by the processor time that its constructor took [s]."""

    voice: VoiceSpec


@dataclass(frozen=True, slots=True)
class CheckLanguage:
    """Asks whether words can be found in recordings of this language. Answered by None, or an error."""

    language: str


@dataclass(frozen=True, slots=True)
class AlignFile:
    """Asks for the words' times in a user's audio file. Answered by a `TimedSpeech` with that sound."""

    text: str
    sound: Sound
    words: tuple[TimedWord, ...]
    language: str
    limits: Limits = field(default_factory=limits, repr=False, hash=False)


@dataclass(frozen=True, slots=True)
class ListVoices:
    """Asks for the names of espeak-ng's voices."""


class AlignmentTask(ABC):
    """A request that brings its own code, for the worker that aligns users' recordings. Its answer is not cached.

    A subclass must be hashable and picklable. Equal ones that are under way together share their answer.
    """

    __slots__ = ()

    language: str
    limits: Limits

    @abstractmethod
    def answer(self, espeak: "EspeakVoice") -> object:
        """Runs in the worker, within `limits`. `espeak` speaks `language`."""


Request = Speak | AlignRecording | Load | CheckLanguage | AlignFile | AlignmentTask | ListVoices


class SoundPart(NamedTuple):
    """Comes before the reply to a `Speak`: the next samples of a voice that streams."""

    samples: Samples


def limits_of(request: Request) -> Limits:
    """The limits of whoever asked. Workers and the cache serve every `Realizer`, so a request carries its own."""
    return request.limits if isinstance(request, Speak | AlignFile | AlignmentTask) else USUAL_LIMITS


def send(stream: IO[bytes], message: tuple[int, object]) -> None:
    """Write a request or a reply, with the number that pairs them."""
    # From protocol 5 on, read-only arrays stay so.
    pickle.dump(message, stream, protocol=5)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """Wait for one message. Raises `EOFError` if the other side is gone."""
    try:
        return pickle.load(stream)
    except pickle.UnpicklingError as error:
        raise EOFError from error
