"""The little that must be known about the phonetic alphabet."""

import unicodedata
from functools import lru_cache

VOWELS = frozenset("aɑɐæʌɶeɛəɘɜɞɚɝɤiɪɨᵻɯoɔɒɵøœuʊʉᵿyʏ")
STOPS = frozenset("pbtdʈɖcɟkɡgqɢ")


@lru_cache(maxsize=4096)
def letters(symbols: str) -> str:
    """The base letters of IPA `symbols`, without signs of stress, length, tone or colouring."""
    decomposed = unicodedata.normalize("NFD", symbols)
    return "".join(sign for sign in decomposed if unicodedata.category(sign) in ("Ll", "Lu", "Lo")).lower()
