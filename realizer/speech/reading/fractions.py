"""A slash between numbers: a fraction, a rating, a division, or just two numbers."""

import re
import unicodedata

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import END, START, Match, Reading, Words, followed, in_equation, preceded

_SLASHED = (
    rf"{START}(?<![0-9]/)(?:(?P<whole>[0-9]{{1,3}})(?P<link>[ -]))?"
    r"(?P<fraction>(?P<top>[0-9]{1,6}(?:\.[0-9])?)(?P<slash>[/⁄])(?P<bottom>[0-9]{1,6}))(?P<th>(?:st|nd|rd|th)s?)?"
    rf"{END}(?!/[0-9])"
)
_USUAL = ("1/2", "1/3", "2/3", "1/4", "3/4")
_DENOMINATORS = (*range(2, 11), 12, 16, 20, 32, 64, 100, 1000)
_MEASURE = (
    r"cup|(?:tea|table)spoon|pound|ounce|inch|foot|mile|hour|second|pint|quart|gallon|acre|tank"
    r"|\w*(?:gram|[lm][ie]t[er]{2})"
)
_RATED = r"(?:rate[ds]?|rating|scored?|scores|got|gave|give|grade|mark|solid)(?: (?:it|is|of|was|this|a|an)){0,3}:?"


def unfold_fractions(reading: Reading) -> None:
    """`1½` as digits around a fraction slash, for the other rules to see."""
    if reading.language.phrases.fractions or reading.language.is_english:
        reading.replace("[¼-¾⅐-⅞]", _unfolded)


def read_fractions(reading: Reading) -> None:
    """In other languages than English, only the most usual."""
    if reading.language.is_english:
        reading.replace(r"(?<=/[0-9])-(?=inch|cup|mile|pound)|(?<=24)/(?=7/365)|(?<=24/7)/(?=365)", " ")
        reading.replace(_SLASHED, _english)
    elif reading.language.phrases.fractions:
        reading.replace(_SLASHED, _other)


def _unfolded(match: Match, _: Language) -> str:
    return " " * bool(preceded(match, "[0-9]+")) + unicodedata.normalize("NFKC", match[0])


def _other(match: Match, language: Language) -> Words:
    fraction = match["fraction"].replace("⁄", "/")
    if fraction not in _USUAL or (match["slash"] == "/" and preceded(match, "le|el|il|dia|am|op|seite|page|página")):
        return None
    return {"fraction": language.phrases.fractions.split(",")[_USUAL.index(fraction)]}


def _english(match: Match, language: Language) -> Words:
    top, bottom = float(match["top"]), int(match["bottom"])
    is_proper = 0 < top < bottom and top.is_integer() and not re.search(r"\b0", match["fraction"])
    is_sure = match["slash"] == "⁄" or match["th"] or (is_proper and followed(match, f"of|(?:{_MEASURE})s?"))
    if not is_sure:
        if preceded(match, "page|step|part|slide|question|day|round|episode") and top <= bottom:
            return {"slash": " of "}
        is_rating = preceded(match, _RATED) or followed(match, "stars?|points?|rating|on|people")
        if top <= bottom and (
            is_rating or ((bottom in (10, 100) or not top.is_integer()) and top > 1 and not in_equation(match))
        ):
            return {"slash": " out of "} if not (is_proper and match["whole"]) else _fraction(match, language)
        if preceded(match, r"on|due|until|since|\w+day,?") or match["fraction"] in ("24/7", "9/11", "7/11"):
            return {"slash": " "}
    if is_proper and (is_sure or bottom in _DENOMINATORS):
        return _fraction(match, language)
    if in_equation(match):
        return {"slash": " divided by "}
    is_pair = (
        top == bottom or top + bottom == 100 or top >= 1900 or match["top"][0] == "0" or match["fraction"][:3] == "20/"
    )
    return {"slash": " " if is_pair else " over "}


def _fraction(match: Match, language: Language) -> Words:
    top, bottom = int(match["top"]), int(match["bottom"])
    part = {2: "half", 4: "quarter"}.get(bottom) or language.ordinal(bottom).removeprefix("one ")
    words = f"{top} {part}{'s' * (top > 1)}"
    if match["whole"]:
        words = re.sub("^1 ", "an " if part[0] == "e" else "a ", words)
        return {"link": " and ", "fraction": words, "th": ""}
    measure = followed(match, _MEASURE) if not preceded(match, "an?") else None
    article = "" if not measure else " an" if re.match(" ?(?:[aio]|hour)", measure[0]) else " a"
    if bottom == 2 and (measure or followed(match, "an?|the|price|off") or preceded(match, "an?")):
        return {"fraction": f"half{article}"}
    if top == 1 and preceded(match, "an?"):
        words = part
    return {"fraction": f"{words} of{article}" if article else words, "th": ""}
