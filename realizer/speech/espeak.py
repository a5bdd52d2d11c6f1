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
from realizer.speech.ipa import STOPS, espeak_phonemes, letters
from realizer.speech.libespeak import Engine, fresh_engine, has_dictionary, variant_names
from realizer.speech.text import plain
from realizer.speech.timed_speech import Phoneme
from realizer.speech.voice import Abilities, Passage, Recording, VoiceSpec

_SILENCE = 30
"""The largest sample that is no sound."""
_LONGEST_CLOSURE = 0.05
"""Seconds."""
_WORDS_A_MINUTE = 175
_EMPHASES = {"": (0, 100), "none": (1, 100), "reduced": (2, 70), "moderate": (3, 115), "strong": (4, 135)}
"""Each level's number in espeak-ng, and its loudness in percent."""
_PITCH_STEPS = 70
"""To an octave, on espeak-ng's scale from 0 to 99 with the usual at 50."""
_BOUNDS = {
    "rate": (80 / _WORDS_A_MINUTE, 449 / _WORDS_A_MINUTE),
    "pitch": (2 ** (-50 / _PITCH_STEPS), 2 ** (49 / _PITCH_STEPS)),
    "range": (0.0, 99 / 50),
}
_LANGUAGE_TAG = re.compile(r"([a-z]{2,3})(?:-(?:latn|cyrl|arab|hans|hant))?(?:-([a-z]{2}|[0-9]{3}))?")
_WITH_ACCENTS = ("en", "es", "fr", "pt")
"""The languages in which a tag's region chooses between voices."""


class EspeakVoice:
    """A `Voice` that is one language or accent of espeak-ng; see `open_voice`. Only its first `speak` is repeatable."""

    def __init__(self, engine: Engine, language: str) -> None:
        self._engine = engine
        self.language = language
        """Its tag."""
        self._has_phoneme = cache(self._try_phoneme)
        self.abilities = Abilities(_BOUNDS, emphasis=True, can_pronounce=lambda ipa: bool(self._spelled(ipa)))

    def speak(self, passages: Sequence[Passage]) -> Recording:
        """Say them in one go."""
        with_phonemes = any(passage.style.phonemes for passage in passages)
        if with_phonemes:
            passages = [passage.marked_up(self._spelled) for passage in passages]
        samples, events = self._engine.synthesize(_with_commands(passages), with_phonemes=with_phonemes)
        return Recording(samples, self._engine.rate, _phonemes(events, samples, self._engine.rate))

    def pronounce(self, word: str) -> str:
        """`word` in IPA, as it is said alone."""
        return self._engine.pronounce(plain(word).replace("[[", "[ ["))

    def _spelled(self, ipa: str) -> str | None:
        return espeak_phonemes(ipa, self._has_phoneme)

    def _try_phoneme(self, name: str) -> bool:
        """A name that the voice lacks ends the word, and so loses the sound that is put after it here."""
        self._engine.synthesize("", with_phonemes=True)
        return letters(self._engine.pronounce(f"[[{name}|m]]")).endswith("m")


@contextmanager
def open_voice(name: str) -> Iterator[EspeakVoice]:
    """The voice with a resolved name, with no memory of earlier speech. One at a time."""
    voice, plus, variant = name.partition("+")
    file = _voice_files()[voice]
    with fresh_engine() as engine:
        engine.select(file + plus + variant)
        yield EspeakVoice(engine, voice)


@cache
def voice_names() -> list[str]:
    """Every name and language tag that has a voice that can read, in lower case."""
    mute = {file for file, ranks in _voices() if not has_dictionary(file, next(iter(ranks)))}
    return sorted(name for name, file in _voice_files().items() if file not in mute)


def resolve_voice(spec: VoiceSpec) -> str:
    """One of `voice_names`, perhaps with a `+variant`. Raises unless it is the very voice that was asked for."""
    name, plus, variant = spec.model.strip().replace("_", "-").partition("+")
    if name and name not in _voice_files() and not _names_only_a_language(name):
        raise RealizerError(unknown("voice", name, [*spec.other_names, *voice_names()]))
    voice = resolve_language(name or spec.language, spec.other_names)
    if not plus:
        return voice
    variants = {each.lower(): each for each in variant_names()}
    if variant not in variants:
        raise RealizerError(unknown("variant", variant, variants))
    return f"{voice}+{variants[variant]}"


def resolve_language(language: str, others: Sequence[str] = ()) -> str:
    """The one of `voice_names` that is nearest to a language tag: `de` for `de-DE`. An error offers `others` too."""
    tag = language.strip().lower().replace("_", "-")
    while tag:
        if tag in _voice_files():
            return tag
        tag = tag.rpartition("-")[0]
    raise RealizerError(unknown("voice", language, [*others, *voice_names()]))


def _names_only_a_language(name: str) -> bool:
    """Whether its language's voice is all that it can mean: so for `de-at` and `es-es`, but not for `en-au`."""
    tag = _LANGUAGE_TAG.fullmatch(name)
    return tag is not None and (tag[1] not in _WITH_ACCENTS or tag[2] in (None, tag[1]))


@cache
def _voices() -> list[tuple[str, dict[str, int]]]:
    with fresh_engine() as engine:
        return list(engine.voices())


@cache
def _voice_files() -> dict[str, str]:
    voices = _voices()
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
        if words and _commands(passage.style) != commands:
            commands = _commands(passage.style)
            text += commands
        text += words
    return _attach_punctuation(" ".join(text.split()))


def _commands(style: Style) -> str:
    emphasis, loudness = _EMPHASES[style.emphasis]
    speed, pitch = _WORDS_A_MINUTE * style.rate, 50 + _PITCH_STEPS * math.log2(style.pitch)
    values = {"S": speed, "P": pitch, "R": 50 * style.range, "A": loudness, "F": emphasis}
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
