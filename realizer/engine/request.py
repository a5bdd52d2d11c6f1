"""Behaviors that have arrived, and wait for their speech: the one slow thing. Nothing here blocks."""

from collections.abc import Container, Iterator, Mapping
from concurrent.futures import Future
from functools import partial
from itertools import chain

from realizer.base.errors import NotFoundError, TooLargeError, unknown
from realizer.base.limits import limits
from realizer.bml.delivery import PLAIN, Audio, Style
from realizer.bml.model import Behavior, Block
from realizer.bml.problems import Problems
from realizer.engine.results import Receipt
from realizer.engine.scheduled_block import ScheduledBlock
from realizer.speech.messages import AlignFile
from realizer.speech.pieces import Piece, cut
from realizer.speech.sound import Sound
from realizer.speech.synthesizer import SpeechJob
from realizer.speech.voice import VoiceSpec
from realizer.speech.voice_registry import VoiceRegistry
from realizer.timing.pegs import TimePeg
from realizer.timing.unit import TimedUnit

_SOUNDING = ("speech", "bmlt:audiofile")
_MADE: Future[None] = Future()
_MADE.set_result(None)


def audio_names(block: Block) -> list[str]:
    """The assets whose sound it asks for."""
    forms = (form for behavior in block.behaviors for form in behavior.forms)
    return list(dict.fromkeys(audio.name for form in forms if (audio := _audio_of(form))))


class PlanningRequest:
    """A parsed `block` for its `target`: the whole of a block of BML, or the next clause of an utterance.

    Making one starts the work on each speech. A further form, such as a recording's text, is made if one fails.
    """

    def __init__(
        self,
        target: ScheduledBlock,
        block: Block,
        problems: Problems,
        voices: VoiceRegistry,
        sounds: Mapping[str, Sound],
        given: Mapping[str, TimedUnit] = {},
    ) -> None:
        self.given = given
        """By behavior: the units that need no planner."""
        self.target, self.block, self.problems, self.character = target, block, problems, target.character
        self.is_clause = block is not target.block
        self.named_pegs: Mapping[tuple[str, ...], TimePeg] = {}
        """Further times that its constraints may name, by their paths."""
        self.paused = False
        self.tried_with = 0
        """How many pieces of its speech were made when it was last found unable to start early."""
        self.receipt: Future[Receipt] = Future()
        self.receipt.set_running_or_notify_cancel()
        self.speeches: dict[str, Future[None]] = {}
        """By behavior: done when there is nothing more to wait for."""
        self._jobs: dict[int, SpeechJob] = {}
        self._sounds, self._seconds_of_audio, self._voices = sounds, 0.0, voices
        self._found_voices: dict[tuple[str, str], VoiceSpec] = {}
        due = self.character.speaks_until if block.composition == "APPEND" else 0.0
        for behavior in block.behaviors:
            if behavior.kind in _SOUNDING and behavior.id not in given:
                for form in behavior.forms:
                    self._jobs[id(form)] = SpeechJob(partial(self._pieces, form), due)
                jobs = list(map(self.speech_of, behavior.forms))
                due = self.character.speaks_until = jobs[0].due_until
                if jobs[0].take_cached():
                    self.speeches[behavior.id] = _MADE
                else:
                    self.speeches[behavior.id] = Future()
                    _try_in_turn(iter(jobs), self.speeches[behavior.id])

    @property
    def is_made(self) -> bool:
        """Whether all speech is made that can be."""
        return all(speech.done() for speech in self.speeches.values())

    @property
    def pieces_made(self) -> int:
        return sum(job.progress for job in self._jobs.values())

    @property
    def may_try_early(self) -> bool:
        """Trying to start early costs two plans, so that is done only when the speech that is made has doubled."""
        return self.pieces_made >= max(1, 2 * self.tried_with)

    def speech_of(self, form: Behavior) -> SpeechJob:
        """For a behavior of the block, or one of its descriptions."""
        return self._jobs[id(form)]

    def cancel(self, keeping: Container[SpeechJob] = ()) -> None:
        """Make no more speech, but for these."""
        for job in self._jobs.values():
            if job not in keeping:
                job.cancel()

    def may_overtake(self, earlier: "PlanningRequest") -> bool:
        """Whether it can be planned before `earlier` with the result that it would have had after it."""
        if self._mentions(earlier.block):
            return False
        if self.character is not earlier.character or self.block.composition == "REPLACE":
            return True
        merges = self.block.composition == "MERGE" and "REPLACE" not in earlier.block.composition
        return merges and not self.speeches

    def _mentions(self, other: Block) -> bool:
        """Whether it may refer to that block, or to one of its behaviors."""
        mentioned, constraints = set(chain(*self.block.named.values())), list(self.block.constraints)
        for behavior in self.block.behaviors:
            mentioned.add(behavior.string("target").partition(":")[0])
            constraints += [constraint for form in behavior.descriptions for constraint in form.overrides]
        for constraint in constraints:
            mentioned.update(point.path[0] for point in (*constraint.points, constraint.anchor) if point and point.path)
        mentioned -= {"", *(behavior.id for behavior in self.block.behaviors)}
        return other.id in mentioned or any(behavior.id in mentioned for behavior in other.behaviors)

    def _pieces(self, form: Behavior) -> list[Piece]:
        if not (audio := _audio_of(form)):
            return cut(form, self._voice_of)
        if not (sound := self._sounds.get(audio.name)):
            raise NotFoundError(unknown("audio asset", audio.name, self._sounds))
        self._seconds_of_audio += sound.seconds
        if self._seconds_of_audio > limits().audio_seconds_in_block:
            raise TooLargeError(f"a block may play at most {limits().audio_seconds_in_block} s of audio")
        language = self._voice_of(dict(form.spans).get(0, PLAIN)).language
        return [Piece(0, AlignFile(form.text, sound, audio.words, language))]

    def _voice_of(self, style: Style) -> VoiceSpec:
        if (key := (style.voice, style.language)) not in self._found_voices:
            name = style.voice or self.character.voice
            self._found_voices[key] = self._voices.find(name, style.language, chosen=bool(style.voice))
        return self._found_voices[key]


def _try_in_turn(jobs: Iterator[SpeechJob], finished: Future[None]) -> None:
    if job := next(jobs, None):
        job.start(lambda: _try_in_turn(jobs, finished) if job.error else finished.set_result(None))
    else:
        finished.set_result(None)


def _audio_of(form: Behavior) -> Audio | None:
    return Audio(form.string("fileName")) if form.kind == "bmlt:audiofile" else form.audio
