"""The sound that a block needs. Asking for it starts the work; nothing here waits."""

from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from functools import cache, partial

from realizer.base.errors import NotFoundError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.bml.delivery import Audio, Style
from realizer.bml.model import Behavior, Block
from realizer.engine.character import Character
from realizer.speech.messages import AlignFile
from realizer.speech.pieces import Piece, cut
from realizer.speech.sound import Sound
from realizer.speech.synthesizer import SpeechJob
from realizer.speech.voice import VoiceSpec
from realizer.speech.voice_registry import VoiceRegistry

_SOUNDING = ("speech", "bmlt:audiofile")


def audio_names(block: Block) -> list[str]:
    """The assets whose sound it asks for."""
    forms = (form for behavior in block.behaviors for form in behavior.forms)
    return list(dict.fromkeys(audio.name for form in forms if (audio := _audio_of(form))))


class Speeches:
    """A take for each form of each speech. The next form is only made if the one before fails."""

    def __init__(self, block: Block, character: Character, voices: VoiceRegistry, sounds: Mapping[str, Sound]) -> None:
        self._voice, self._sounds, self._seconds_of_audio = character.voice, sounds, 0.0
        self._find_voice = cache(voices.find)
        self.finished: dict[str, Future[None]] = {}
        """By behavior: done when there is nothing more to wait for."""
        self._takes: dict[str, dict[int, SpeechJob]] = {}
        due = character.speaks_until if block.composition == "APPEND" else 0.0
        for behavior in (behavior for behavior in block.behaviors if behavior.kind in _SOUNDING):
            takes = {id(form): SpeechJob(partial(self._pieces, form), due) for form in behavior.forms}
            self._takes[behavior.id], self.finished[behavior.id] = takes, Future()
            due = character.speaks_until = next(iter(takes.values())).due_until
            _try_in_turn(iter(takes.values()), self.finished[behavior.id])

    @property
    def are_finished(self) -> bool:
        """Whether all is made that can be."""
        return all(future.done() for future in self.finished.values())

    @property
    def pieces_made(self) -> int:
        """How many pieces with a sound there are so far."""
        return sum(made is not None for takes in self._takes.values() for t in takes.values() for made in t.made)

    def take_of(self, form: Behavior) -> SpeechJob:
        """For a behavior of the block, or one of its descriptions."""
        return self._takes[form.id][id(form)]

    def give_up(self, keeping: frozenset[SpeechJob] = frozenset()) -> None:
        """Make no more of any but these."""
        for take in {take for takes in self._takes.values() for take in takes.values()} - keeping:
            take.give_up()

    def _pieces(self, form: Behavior) -> list[Piece]:
        if not (audio := _audio_of(form)):
            return cut(form, self._voice_of)
        if not (sound := self._sounds.get(audio.name)):
            raise NotFoundError(unknown("audio asset", audio.name, self._sounds))
        self._seconds_of_audio += sound.seconds
        if self._seconds_of_audio > limits().audio_seconds_in_block:
            raise TooLargeError(f"a block may play at most {limits().audio_seconds_in_block} s of audio")
        language = self._voice_of(dict(form.spans).get(0, Style())).language
        return [Piece(0, AlignFile(form.text, sound, audio.words, language))]

    def _voice_of(self, style: Style) -> VoiceSpec:
        return self._find_voice(style.voice or self._voice, style.language, chosen=bool(style.voice))


def _try_in_turn(takes: Iterator[SpeechJob], finished: Future[None]) -> None:
    if take := next(takes, None):
        take.start(lambda: _try_in_turn(takes, finished) if take.error else finished.set_result(None))
    else:
        finished.set_result(None)


def _audio_of(form: Behavior) -> Audio | None:
    return Audio(form.string("fileName")) if form.kind == "bmlt:audiofile" else form.audio
