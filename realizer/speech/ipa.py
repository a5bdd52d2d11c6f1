"""The little that must be known about the phonetic alphabet, and espeak-ng's own names for its sounds."""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

VOWELS = frozenset("aɑɐæʌɶeɛəɘɜɞɚɝɤiɪɨᵻɯoɔɒɵøœuʊʉᵿyʏ")
STOPS = frozenset("pbtdʈɖcɟkɡgqɢ")

_AS_TYPED = str.maketrans({"'": "ˈ", ":": "ː", "g": "ɡ"} | dict.fromkeys(".-‿\u035c\u0361"))
_STRESS = re.compile(f"([ˈˌ])([^ˈˌ {''.join(VOWELS)}]*)")

_SAME = "pbtdkfvszhmnljwxcqaeiouy"
_NAMES = dict(zip(_SAME, _SAME, strict=True)) | {
    **{"ɡ": "g", "θ": "T", "ð": "D", "ʃ": "S", "ʒ": "Z", "ç": "C", "ɣ": "Q", "β": "B", "χ": "X", "ʔ": "?"},
    **{"ŋ": "N", "ɲ": "n^", "ɳ": "n.", "ɱ": "m", "ʎ": "l^", "ɫ": "l", "ɬ": "l#", "ɟ": "J", "ʝ": "j", "ɦ": "h"},
    **{"r": "r", "ɹ": "r", "ʁ": "r", "ʀ": 'r"', "ɾ": "*", "ʋ": "v# v", "ʍ": "w# w", "ɥ": "y"},
    **{"ʂ": "s.", "ʐ": "z.", "ɕ": "S;", "ʑ": "Z;", "ʈ": "t. t", "ɖ": "d. d", "ʧ": "tS", "ʤ": "dZ", "ʦ": "ts"},
    **{"æ": "& a", "ɑ": "A A: a", "ɒ": "0 O", "ɐ": "a# a", "ʌ": "V a", "ɛ": "E", "ɔ": "O", "ə": "@"},
    **{"ɪ": "I i", "ᵻ": "I# I i", "ɨ": 'i" I i', "ʊ": "U u", "ʉ": 'u" u', "ɯ": "u- u", "ʏ": "y", "ø": "Y Y:", "œ": "W"},
    **{"ɜ": "3:", "ɝ": "3:", "ɚ": "3", "əʊ": "oU o"},
    **{"ɑ̃": "A~", "ɛ̃": "E~", "ɔ̃": "O~", "œ̃": "W~"},
}
"""Each sound's names in espeak-ng, which differ a little from language to language; the nearest first."""
_SOUNDS = {unicodedata.normalize("NFD", sound): names.split() for sound, names in _NAMES.items()}
_SIGNS = {"ˈ": "'", "ˌ": ",", "ː": ":", " ": " "}
_SYMBOL = re.compile("|".join([*sorted(_SOUNDS, key=len, reverse=True), "."]))
_FINE_DETAIL = ("Lm", "Mn", "Sk")
"""Unicode's categories of the signs for aspiration, tone and the like."""


def normalized(ipa: str) -> str:
    """A dictionary's IPA as espeak-ng writes it: with no brackets, ties or syllables, and stress on the vowel."""
    symbols = unicodedata.normalize("NFD", " ".join(ipa.split())).strip("/[] ").translate(_AS_TYPED)
    return _STRESS.sub(r"\2\1", symbols)


@lru_cache(maxsize=4096)
def letters(symbols: str) -> str:
    """The base letters of IPA `symbols`, without signs of stress, length, tone or colouring."""
    decomposed = unicodedata.normalize("NFD", symbols)
    return "".join(sign for sign in decomposed if unicodedata.category(sign) in ("Ll", "Lu", "Lo")).lower()


def espeak_phonemes(ipa: str, exists: Callable[[str], bool]) -> str | None:
    """Normalized `ipa` in the names of which a voice knows that each `exists`. None if it lacks a sound."""
    spelled = ""
    for symbol in _SYMBOL.findall(ipa):
        if symbol in _SIGNS:
            spelled = spelled.removesuffix(_SIGNS[symbol]) + _SIGNS[symbol]
        elif name := next(filter(exists, _SOUNDS.get(symbol, ())), None):
            spelled += name
        elif unicodedata.category(symbol[0]) not in _FINE_DETAIL:
            return None
    return spelled
