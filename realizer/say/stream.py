"""The text and sound of one utterance as they arrive in pieces, and leave as clauses. Times are the world's [µs]."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from realizer.base.errors import RealizerError, TooLargeError
from realizer.base.limits import limits
from realizer.bml.delivery import TimedWord
from realizer.bml.problems import Problem, WarningType
from realizer.lexicon.lexicon import Lexicon
from realizer.say.audio_pieces import AudioPieces, Recorded
from realizer.say.clause import Clause, Mark, first_sentence, joined
from realizer.say.reader import Reader
from realizer.say.rules import BehaviorGenerator
from realizer.speech.sound import Sound
from realizer.timing.pegs import SECOND, micros

_AT_A_STOP = micros(0.25)
"""How long a full stop at the end of a piece waits to see that it is no part of a word; and audio that may be
whole, that no more of its file follows."""
_MOST_CLAUSES_AHEAD = 50


class TextPiece(NamedTuple):
    """What one call of `say` brings. Its sound is an asset, or the bytes of a file or of a part of one."""

    text: str
    sound: Sound | bytes | None
    words: tuple[TimedWord, ...]
    final: bool


def timed_words(words: Sequence[tuple[str, float, float]]) -> tuple[TimedWord, ...]:
    """A caller's words, checked."""
    try:
        return tuple(TimedWord(str(text), float(start), float(end)) for text, start, end in words)
    except (TypeError, ValueError):
        raise RealizerError("each of the words must be (word, start, end), with its times in seconds") from None


class TextStream:
    """One utterance's input. A `generator` adds behaviors by rule; `by_sentence` joins clauses."""

    def __init__(self, lexicon: Lexicon, generator: BehaviorGenerator | None, *, by_sentence: bool) -> None:
        self.automatic: set[str | None] = set()
        """The ids of the behaviors that nobody asked for."""
        self._reader, self._audio = Reader(lexicon), AudioPieces()
        self._generator, self._by_sentence = generator, by_sentence
        self._last_piece, self._is_discarded = 0, False
        self._counts: Counter[str] = Counter()
        self._problems: list[Problem] = []

    @property
    def text(self) -> str:
        """All that has been read, as it was sent."""
        return self._reader.source.text

    @property
    def is_exhausted(self) -> bool:
        """Whether its last clause has been taken."""
        return self._reader.source.complete and not (self._reader.is_behind or self._reader.clauses)

    @property
    def will_go_on(self) -> bool:
        """Whether it will give a clause in time, even if no more pieces come."""
        reader = self._reader
        return reader.waits_at_a_stop or (reader.is_behind and not reader.clauses) or self._audio.may_be_whole

    @property
    def audio_bytes(self) -> int:
        """The size of the sound that it holds."""
        return self._audio.size + sum(len(clause.sound.data) for clause in self._reader.clauses if clause.sound)

    def takes_pieces(self, now: int) -> bool:
        """Whether more pieces may come. A discarded stream takes them only for as long as it would have waited."""
        has_timed_out = self._is_discarded and now - self._last_piece >= micros(limits().seconds_between_pieces)
        return not (self._reader.source.complete or has_timed_out)

    def checked(self, piece: TextPiece) -> TextPiece:
        """The piece, with its timed words standing in for a missing text. Raises if it cannot be taken."""
        held, (text, sound, words, _) = self._audio, piece
        if words and sound is None:
            raise RealizerError("the times of words need the audio that they belong to")
        if words and not text:
            text = " " * bool(held.text) + " ".join(word.text for word in words)
        if len(text) + len(held.text) + len(self.text) > limits().said_characters:
            raise TooLargeError(f"an utterance may have at most {limits().said_characters} characters")
        if sound is not None and len(held.text + text) > limits().speech_characters_in_block:
            raise TooLargeError(f"a piece with audio may have at most {limits().speech_characters_in_block} characters")
        if len(held.words) + len(words) > limits().timed_words:
            raise TooLargeError(f"a recording may have at most {limits().timed_words} timed words")
        return piece._replace(text=text)

    def add(self, piece: TextPiece, now: int) -> None:
        """Take the next piece."""
        (text, sound, words, final), self._last_piece = piece, now
        if self._is_discarded:
            self._reader.source.complete = final
            return
        if isinstance(sound, bytes):
            self._read(self._audio.add(sound, text, words, final=final))
        elif sound:
            self._read([*self._audio.flush(), Recorded(sound, text, words)])
        elif text or final:
            self._read(self._audio.flush())
        self._reader.read(text if sound is None else "", final=final)

    def wait(self, now: int) -> None:
        """Time has passed: read on in a long text, and stop waiting for what does not come."""
        reader, quiet, timeout = self._reader, now - self._last_piece, micros(limits().seconds_between_pieces)
        if reader.is_behind and len(reader.clauses) < _MOST_CLAUSES_AHEAD:
            reader.go_on()
        if quiet >= _AT_A_STOP and reader.waits_at_a_stop:
            reader.flush()
        if quiet >= (_AT_A_STOP if self._audio.may_be_whole else timeout):
            self._read(self._audio.flush())
        if quiet >= timeout and not reader.source.complete:
            message = f"no piece has come for {timeout / SECOND:g} s, so it is ended; mark the last one as final"
            self._problems.append(Problem(WarningType.IMPOSSIBLE_TO_SCHEDULE, message, None))
            reader.read("", final=True)

    def next_clause(self, *, has_time: bool) -> Clause | None:
        """What is to be spoken in one go, with an id for each mark. If it `has_time`, a sentence is waited for."""
        reader, count = self._reader, min(1, len(self._reader.clauses))
        if count and self._by_sentence:
            count, is_whole = first_sentence(reader.clauses)
            is_whole |= reader.source.complete and not reader.is_behind
            if not is_whole and (has_time or reader.waits_at_a_stop):
                return None
        if not count:
            return None
        parts = [reader.clauses.popleft() for _ in range(count)]
        if self._generator:
            for part in parts:
                part.marks = self._generator.marks(part)
        clause = joined(parts)
        clause.marks = [self._named(mark) for mark in clause.marks]
        return clause

    def take_problems(self) -> list[Problem]:
        """What has gone wrong since the last call."""
        problems, self._problems = self._problems, []
        while self._reader.warnings:
            message = self._reader.warnings.pop(0)
            problems.append(Problem(WarningType.CANNOT_CREATE_BEHAVIOR, message, None, None, "behavior"))
        return problems

    def discard(self) -> None:
        """Nothing more of it will be spoken. The text of the sound that it still held becomes part of `text`."""
        self._reader.source.text += self._audio.text
        self._reader.clauses.clear()
        self._audio, self._is_discarded = AudioPieces(), True

    def _read(self, recordings: list[Recorded]) -> None:
        for sound, text, words in recordings:
            clause = self._reader.read_whole(text)
            clause.sound, clause.words = sound, words

    def _named(self, mark: Mark) -> Mark:
        """With an id such as `nod.1`, `pointing.2` or `auto_beat.1`."""
        label = f"auto_{mark.label}" if mark.automatic else mark.label
        self._counts[label] += 1
        mark = mark._replace(id=f"{label}.{self._counts[label]}")
        if mark.automatic:
            self.automatic.add(mark.id)
        return mark
