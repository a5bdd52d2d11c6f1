"""The voices of espeak-ng. Only the worker process imports this."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import PurePath

import numpy as np

from realizer.base.errors import RealizerError, unknown
from realizer.bml.delivery import Style
from realizer.body.frame import Samples
from realizer.speech.ipa import STOPS, letters
from realizer.speech.libespeak import Engine, fresh_engine
from realizer.speech.text import plain
from realizer.speech.utterance import Phoneme
from realizer.speech.voice import Passage, Recording

_SILENCE = 30
"""The largest sample that is no sound."""
_LONGEST_CLOSURE = 0.05
"""Seconds."""
_WORDS_A_MINUTE = 175
_EMPHASES = {"": (0, 100), "none": (1, 100), "reduced": (2, 70), "moderate": (3, 115), "strong": (4, 135)}
"""Each level's number in espeak-ng, and its loudness in percent."""


class EspeakVoice:
    """One language or accent; see `open_voice`. Only its first `speak` is repeatable."""

    styles = frozenset(["rate", "pitch", "range", "emphasis"])

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say them in one go."""
        samples, events = self._engine.synthesize(_with_commands(passages))
        return Recording(samples, self._engine.rate, _phonemes(events, samples, self._engine.rate))

    def pronounce(self, word: str) -> str:
        """`word` in IPA, as it is said alone."""
        return self._engine.pronounce(plain(word))


@contextmanager
def open_voice(name: str) -> Iterator[EspeakVoice]:
    """The voice for a name or language tag, with no memory of earlier speech. One at a time."""
    file = _voice_files()[resolve_voice(name)]
    with fresh_engine() as engine:
        engine.select(file)
        yield EspeakVoice(engine)


def voice_names() -> list[str]:
    """Every name and language tag that has a voice, in lower case."""
    return sorted(_voice_files())


def resolve_voice(name: str, others: Sequence[str] = ()) -> str:
    """The one of `voice_names` that `name` means: `de-DE` falls back to `de`. An error offers `others` too."""
    tag = name.strip().lower().replace("_", "-")
    while tag:
        if tag in _voice_files():
            return tag
        tag = tag.rpartition("-")[0]
    raise RealizerError(unknown("voice", name, [*others, *voice_names()]))


@cache
def _voice_files() -> dict[str, str]:
    with fresh_engine() as engine:
        voices = list(engine.voices())
    # A voice's own name beats any other's claim to that language, and the best claim comes last.
    claims = sorted((rank, tag, file) for file, ranks in voices for tag, rank in ranks.items())
    by_language = {tag: file for _, tag, file in reversed(claims)}
    return by_language | {PurePath(file).name.lower(): file for file, _ in voices}


def _with_commands(passages: Sequence[Passage]) -> str:
    """The text, with espeak-ng's own commands before each word at which the style changes."""
    text, commands = "", _commands(Style())
    for passage in passages:
        # A command ends a word, so punctuation stays with what it follows.
        words = passage.text.lstrip(" .,:;!?)")
        text += passage.text.removesuffix(words)
        if words and commands != (commands := _commands(passage.style)):
            text += commands
        text += words
    return _attach_punctuation(" ".join(text.split()))


def _commands(style: Style) -> str:
    emphasis, loudness = _EMPHASES[style.emphasis]
    speed = min(max(_WORDS_A_MINUTE * style.rate, 80), 449)
    pitch = min(max(50 + 70 * math.log2(style.pitch), 0), 99)
    values = {"S": speed, "P": pitch, "R": min(50 * style.range, 99), "A": loudness, "F": emphasis}
    return "".join(f"\x01{round(value)}{letter}" for letter, value in values.items())


def _attach_punctuation(text: str) -> str:
    """A sign that stands alone would be read out, as "dot" or "exclamation"."""
    return re.sub(r"^(?:[.,:;!?]+ )+| (?=[.,:;!?]+(?: |$))", "", text)


def _phonemes(events: list[tuple[str, float]], samples: Samples, rate: int) -> tuple[Phoneme, ...]:
    """Give each event an end. espeak-ng reports a stop at its burst, but the mouth shuts before that."""
    starts: list[float] = []
    symbols: list[str] = []
    for symbol, start in events:
        base = letters(symbol)
        if symbol and not base:
            continue  # A sign of length or colouring belongs to the sound before it.
        previous = starts[-1] if starts else 0.0
        if base[:1] in STOPS:
            start -= _silence_before(samples, round(start * rate), round(_LONGEST_CLOSURE * rate)) / rate
        starts.append(max(start, previous))
        symbols.append(symbol)
    ends = [*starts[1:], len(samples) / rate]
    spans = zip(symbols, starts, ends, strict=False)
    return tuple(Phoneme(symbol, start, max(start, end)) for symbol, start, end in spans if symbol)


def _silence_before(samples: Samples, index: int, most: int) -> int:
    """How many samples of silence end at `index`, up to `most`."""
    before = samples[max(index - most, 0) : index][::-1]
    sounding = np.flatnonzero((before > _SILENCE) | (before < -_SILENCE))
    return int(sounding[0]) if len(sounding) else len(before)
