"""The text and sound of one utterance as they arrive in pieces, and leave as clauses. Times are the world's [µs]."""

import re
from collections import Counter, deque
from dataclasses import dataclass, replace
from enum import Enum, auto

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.bml.delivery import TimedWord
from realizer.bml.problems import Problem, WarningType
from realizer.lexicon.lexicon import Lexicon
from realizer.say.audio_pieces import begins_a_file, is_a_message, is_whole
from realizer.say.clause import Clause, Mark, first_sentence, joined
from realizer.say.piece import Piece
from realizer.say.reader import Reader
from realizer.say.rules import BehaviorGenerator
from realizer.say.sound_clause import SoundClause
from realizer.speech.audio_parts import LONGEST_SIGNATURE, container_of
from realizer.speech.sound import Sound
from realizer.timing.pegs import SECOND, UNKNOWN, micros

_AT_A_STOP, _AT_A_WORD = micros(0.25), micros(0.5)
"""How long a full stop at the end of a piece waits to see that it is no part of a word; and a transcript's last
word, that it does not go on."""
_FOR_A_SENTENCE = micros(0.25)
"""How long a clause that is due waits for the rest of its sentence."""
_FOR_A_SOUND = {False: micros(10), True: micros(2)}
"""How long a transcript waits for its sound, by whether it is final."""
_FLOWING = micros(1.5)
"""After this long with no piece, a late transcript is no longer taken to be coming in."""
_MOST_CLAUSES_AHEAD = 50
_OPEN_TAG, _LONGEST_TAG = re.compile(r"\[[^\]]*\Z"), 200


class _Transcript(Enum):
    """Whether words may come after the final piece."""

    OPEN = auto()
    COMPLETE = auto()
    """It had words, and was then ended by a piece of its own."""
    FOLLOWING = auto()
    """Some have come after it."""
    CLOSED = auto()
    """A piece of the transcript was final."""


@dataclass(slots=True)
class _TimedFile:
    """The parts so far of a file with timed words, which is played when it is whole."""

    data: bytearray
    text: str
    words: tuple[TimedWord, ...]


class UtteranceInput:
    """A `generator` adds behaviors by rule; `by_sentence` joins clauses.

    All text goes through one reader. While a stream of sound is open, what that reads is the stream's transcript.
    """

    def __init__(
        self, lexicon: Lexicon, language: str, generator: BehaviorGenerator | None, *, by_sentence: bool
    ) -> None:
        self.automatic: deque[str | None] = deque(maxlen=limits().behaviors_in_block)
        """The ids of the latest behaviors that nobody asked for."""
        self.sound: SoundClause | None = None
        """The stream that is open, or with which the utterance ends."""
        self._reader, self._clauses = Reader(lexicon), deque[Clause]()
        self._lexicon, self._language, self._generator, self._by_sentence = lexicon, language, generator, by_sentence
        self._timed: _TimedFile | None = None
        self._last_piece, self._last_words, self._flush_at = 0, -UNKNOWN, UNKNOWN
        self._held_until = UNKNOWN
        self.is_final = self._is_discarded = self._lacks_sound = False
        self._transcript = _Transcript.OPEN
        self._decoded = 0.0
        """How much of the open stream, when that last counted as a piece [s]."""
        self._counts: Counter[str] = Counter()
        self._problems: list[Problem] = []

    @property
    def text(self) -> str:
        """All that has been read, as it was sent."""
        return self._reader.source.text

    @property
    def is_exhausted(self) -> bool:
        """Whether its last clause has been taken."""
        return self.is_final and not (self._clauses or (self._reader.is_behind and not self.sound))

    @property
    def will_go_on(self) -> bool:
        """Whether it will give a clause or a word in time, even if no more pieces come."""
        reader = self._reader
        is_waiting = reader.waits_at_a_stop or min(self._flush_at, self._held_until) < UNKNOWN or self._lacks_sound
        return not self._is_discarded and (is_waiting or (reader.is_behind and not self._clauses))

    @property
    def audio_bytes(self) -> int:
        """The size of the sound that it holds, but for the streams that have been taken."""
        held = [each.audio.size for each in self._clauses if isinstance(each, SoundClause)]
        held += [len(clause.sound.data) for clause in self._clauses if clause.sound]
        return sum(held) + (len(self._timed.data) if self._timed else 0)

    def takes(self, piece: Piece, now: int, *, is_meant: bool) -> bool:
        """A discarded input takes pieces only for as long as it would have waited.

        Words may follow the last sound. Unless no other utterance can be meant, they must seem to be its own.
        """
        if not self.is_final:
            return not (self._is_discarded and now - self._last_piece >= micros(limits().seconds_between_pieces))
        if not self.sound or piece.sound or piece.text or self._transcript is _Transcript.CLOSED:
            return False
        if self._transcript is _Transcript.FOLLOWING and now < self._last_words + _FLOWING:
            return True
        may_follow = self._transcript is not _Transcript.COMPLETE and self.sound.transcript.lacks_words
        return bool(piece.transcript) and (is_meant or may_follow)

    def checked(self, piece: Piece) -> Piece:
        """The piece, with its timed words standing in for a missing text. Raises if it cannot be taken."""
        text, sound, _, words, transcript, _ = piece
        held_text, held_words = (self._timed.text, self._timed.words) if self._timed else ("", ())
        if words and sound is None:
            raise RealizerError("the times of words need the audio that they belong to")
        if transcript and (text or words):
            raise RealizerError("give a piece's words as its text or as its transcript, not both")
        if words and not text:
            text = " " * bool(held_text) + " ".join(word.text for word in words)
        if len(text) + len(transcript) + len(held_text) + len(self.text) > limits().said_characters:
            raise TooLargeError(f"an utterance may have at most {limits().said_characters} characters")
        if sound is not None and len(held_text + text) > limits().speech_characters_in_block:
            raise TooLargeError(f"a piece with audio may have at most {limits().speech_characters_in_block} characters")
        if len(held_words) + len(words) > limits().timed_words:
            raise TooLargeError(f"a recording may have at most {limits().timed_words} timed words")
        return piece._replace(text=text)

    def add(self, piece: Piece, now: int) -> None:
        """Take the next piece."""
        self._last_piece = now
        if not self._is_discarded:
            if piece.sound is not None:
                self._add_sound(piece, now)
            elif piece.text:
                self._end_sound()
                self._reader.read(piece.text, final=piece.final)
            if piece.transcript:
                self._transcribe(self._open_sound(), piece.transcript, now)
        if piece.final and (piece.transcript or self.is_final):
            self._transcript = _Transcript.CLOSED
        elif self.is_final:
            self._transcript = _Transcript.FOLLOWING
        elif piece.final and not piece.sound and self._last_words >= 0 and self._transcript is _Transcript.OPEN:
            self._transcript = _Transcript.COMPLETE
        if piece.final and piece.transcript and self.sound and not self.sound.has_audio:
            self._lacks_sound = True
        elif piece.final:
            self._finish(may_lack_words=bool(piece.sound) and not (piece.text or piece.transcript))
        self._take_clauses()

    def wait(self, now: int) -> None:
        """Time has passed: read on in a long text, and stop waiting for what does not come."""
        if self._is_discarded:
            return
        if self.sound and self.sound.speech.duration != self._decoded:  # A sender that is far ahead has to wait.
            self._decoded, self._last_piece = self.sound.speech.duration, now
        reader, quiet, timeout = self._reader, now - self._last_piece, micros(limits().seconds_between_pieces)
        if reader.is_behind and (self.sound or len(self._clauses) < _MOST_CLAUSES_AHEAD):
            reader.go_on()
        elif now >= self._flush_at or (quiet >= _AT_A_STOP and reader.waits_at_a_stop and not self.sound):
            if self.sound and not _OPEN_TAG.search(self.text[-_LONGEST_TAG:]):
                left = self._end_clause()
                reader.open_clause.marks = left.marks
            else:
                reader.flush()
            self._flush_at = UNKNOWN
        elif self.sound and not (self.sound.has_audio or self.is_final) and quiet >= _FOR_A_SOUND[self._lacks_sound]:
            self._finish()
        elif quiet >= timeout and not self.is_final:
            message = f"no piece has come for {timeout / SECOND:g} s, so it is ended; mark the last one as final"
            self._problems.append(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, None))
            self._finish()
        else:
            return
        self._take_clauses()

    def next_clause(self, now: int, *, has_time: bool) -> Clause | None:
        """What is to be spoken in one go, with an id for each mark. If it `has_time`, a sentence is waited for."""
        reader, count = self._reader, min(1, len(self._clauses))
        if count and isinstance(self._clauses[0], SoundClause):
            return self._clauses.popleft()
        if count and self._by_sentence:
            count, is_whole = first_sentence(self._clauses)
            is_whole |= self.is_final and not reader.is_behind
            if not is_whole and (has_time or reader.waits_at_a_stop):
                return None
            self._held_until = min(self._held_until, now + _FOR_A_SENTENCE)
            if not is_whole and now < self._held_until:
                return None
            self._held_until = UNKNOWN
        if not count:
            return None
        parts = [self._clauses.popleft() for _ in range(count)]
        if self._generator:
            for part in parts:
                part.marks = self._generator.marks(part)
        clause = joined(parts)
        clause.marks = [self.named(mark) for mark in clause.marks]
        return clause

    def speak_instead(self, sound: SoundClause) -> None:
        """It has turned out to have no samples."""
        self._clauses.extendleft(reversed(sound.fallback))

    def named(self, mark: Mark) -> Mark:
        """With an id such as `nod.1`, `pointing.2` or `auto_beat.1`."""
        label = f"auto_{mark.label}" if mark.automatic else mark.label
        self._counts[label] += 1
        mark = mark._replace(id=f"{label}.{self._counts[label]}")
        if mark.automatic:
            self.automatic.append(mark.id)
        return mark

    def take_problems(self) -> list[Problem]:
        """What has gone wrong since the last call."""
        problems, self._problems = self._problems, []
        while self._reader.warnings:
            message = self._reader.warnings.pop(0)
            problems.append(Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None, None, "behavior"))
        return problems

    def discard(self) -> None:
        """Nothing more of it will be spoken. The text of the sound that it still held becomes part of `text`."""
        self._reader.source.text += self._timed.text if self._timed else ""
        for clause in (*self._clauses, self.sound):
            if isinstance(clause, SoundClause):
                clause.audio.close()
        self._clauses.clear()
        self._timed, self._is_discarded = None, True

    def _add_sound(self, piece: Piece, now: int) -> None:
        text, sound, raw, words, _, final = piece
        timed = self._timed
        if (
            timed
            and isinstance(sound, bytes)
            and not (raw or begins_a_file(sound, container_of(bytes(timed.data[:LONGEST_SIGNATURE]))))
        ):
            timed.data += sound
            timed.text, timed.words = timed.text + text, timed.words + words
            return
        if timed:
            self._end_sound()
        if isinstance(sound, bytes) and raw:
            is_cut = len(sound) % raw.width or (self.sound and self.sound.audio.ends_inside_a_sample)
            is_new = bool(words or (text and final and not self.sound)) and not is_cut
            sound = Sound.of("piece", raw.as_wav(sound)) if is_new else sound
        elif isinstance(sound, bytes):
            after = self.sound.audio.container if self.sound else None
            has_failed = bool(text) and (is_a_message(sound) or (not sound and after is not None))
            is_new = has_failed or begins_a_file(sound, after)
            if is_new and (final or has_failed or (text and is_whole(sound, words))):
                sound = Sound.of("piece", sound)
        else:
            is_new = True
        if text and is_new:
            self._end_sound()
        if text and isinstance(sound, Sound):
            self._add_recording(sound, text, words)
        elif words and is_new and isinstance(sound, bytes):
            self._timed = _TimedFile(bytearray(sound), text, words)
        elif sound:
            stream = self._open_sound()
            stream.audio.add(sound, raw)
            stream.has_audio, stream.is_raw, self._lacks_sound = True, bool(raw), False
            if text:
                stream.may_fall_back = True
                self._transcribe(stream, text, now)
        elif text:
            self._transcribe(self._open_sound(), text, now)

    def _add_recording(self, sound: Sound, text: str, words: tuple[TimedWord, ...]) -> None:
        clause = self._reader.read_whole(text)
        clause.sound, clause.words = sound, words
        self._take_clauses()

    def _open_sound(self) -> SoundClause:
        if not self.sound:
            self._end_sound()
            self.sound = SoundClause(self._lexicon, self._language, self._end_clause(), auto=bool(self._generator))
            self._clauses.append(self.sound)
        return self.sound

    def _transcribe(self, sound: SoundClause, text: str, now: int) -> None:
        self._reader.read(text, final=False)
        sound.end, self._last_words, self._flush_at = len(self.text), now, now + _AT_A_WORD

    def _end_sound(self) -> None:
        """Text, or another recording, comes after it."""
        if self._timed:
            self._add_recording(Sound.of("piece", bytes(self._timed.data)), self._timed.text, self._timed.words)
        if self.sound:
            self._end_transcript()
            self._end_audio(self.sound)
        self.sound = self._timed = None

    def _end_audio(self, sound: SoundClause) -> None:
        if not (sound.has_audio or sound.audio.has_ended):
            message = "no audio has come for its transcript, which is never spoken; send words to speak as text"
            self._problems.append(Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None, None, "behavior"))
        sound.audio.end()
        self._lacks_sound = False

    def _finish(self, *, may_lack_words: bool = False) -> None:
        """The last piece has come."""
        if not (self._is_discarded or self.sound):
            self._end_sound()
            self._reader.read("", final=True)
        elif self.sound and not self._is_discarded:
            if not may_lack_words:
                self._end_transcript()
            self._end_audio(self.sound)
        self.is_final = True

    def _end_transcript(self) -> None:
        left = self._end_clause()
        if (left.marks or left.silence) and not self.is_final:
            self._clauses.append(Clause(marks=left.marks, silence=left.silence, end=left.end))

    def _end_clause(self) -> Clause:
        """Read all that has come, as if nothing followed. Returns the tags for which no word has come."""
        self._reader.read_whole("")
        left, self._flush_at = self._reader.clauses.pop(), UNKNOWN
        left.marks, self._reader.open_clause.marks = self._reader.open_clause.marks, []
        self._take_clauses()
        return left

    def _take_clauses(self) -> None:
        reader, sound = self._reader, self.sound
        while reader.clauses and not self._is_discarded:
            clause = reader.clauses.popleft()
            if not sound:
                self._clauses.append(clause)
                continue
            if sound.may_fall_back and not sound.speech.duration:
                sound.fallback.append(replace(clause))
            if self._generator:
                clause.marks = self._generator.marks(clause, beats=False)
            sound.transcript.read(clause, is_complete=True)
        if sound and not self._is_discarded and self._flush_at < UNKNOWN:
            sound.transcript.read(reader.open_clause, is_complete=False)
