"""Styled, enclosed and full-width letters as plain ones. espeak-ng would spell out their code points."""

import re
import unicodedata

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import Match, Reading

_DECORATIONS = "\u00ad\u0305\u0332-\u0338\u033f\u0359\u035f\u200b\u2060\u20d0-\u20f0\ufe0e\ufe0f\ufeff"
"""Lines through and under letters, keycaps, and invisible hyphens."""
_COMPATIBLE = (
    "ʰ-ʸˡ-ˣᴬ-ᵪᶜᶠᶦᶻⁱⁿ₀-₉ₐ-ₜℂ℃℉-ℓℕℙ-ℝℤ\u2126ℨ\u212a-ℱℳℴⅅ-ⅉⅠ-ⅿ⒜-ⓩ㍱-㏟\ufb00-\ufb06\ufb50-\ufdef\ufe70-\ufefc"
    "＂-＇＊＋－／-９＜-＞＠-～￠-￦\U0001d400-\U0001d7ff\U0001f110-\U0001f149"
)
"""Those that Unicode gives a plain form. Chinese and Japanese punctuation stays, as do powers and fractions."""
_NAMED = "ᴀ-ᴢꜰꜱꞯʙɢʜɪʟɴʀʏ\U0001f150-\U0001f169\U0001f170-\U0001f189"
"""Small capitals and letters on black, which have their plain form only in their names."""


def read_letters(reading: Reading) -> None:
    """Also drops what only decorates a letter."""
    reading.replace(f"[{_DECORATIONS}]+", "")
    reading.replace(f"[{_COMPATIBLE}]|[\uff61-\uff9f][ﾞﾟ]?|.[\u3099\u309a]", _plain)
    reading.replace(f"[{_NAMED}]", _by_name)
    reading.replace("[①-⒛⓪-⓿❶-➓]", lambda match, _: f" {unicodedata.numeric(match[0]):.0f} ")
    reading.replace("(?<=[0-9])[，．：](?=[0-9])", _plain)
    reading.replace("[\u2010\u2011\u2012]", "-")
    # A space that does not break is there to keep a number's groups together.
    reading.replace("(?<=[0-9])[\u00a0\u2009\u202f](?=[0-9]{3}(?![0-9]))", "'")


def _plain(match: Match, _: Language) -> str:
    return unicodedata.normalize("NFKC", match[0]).replace("∕", "/")


def _by_name(match: Match, _: Language) -> str | None:
    letter = re.search(r"CAPITAL (?:LETTER )?(\w)\Z", unicodedata.name(match[0]))
    return letter[1].lower() if letter else None
