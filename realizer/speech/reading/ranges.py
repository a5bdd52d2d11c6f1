"""A dash between numbers: a range, a score, a subtraction, or part of a name."""

import re

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import NUMBER, START, Match, Reading, Words, after, before, in_equation, preceded
from realizer.speech.reading.times import HALF_OF_DAY

_DASH = (
    rf"{START}(?P<first>{NUMBER})(?P<tail>:[0-9]{{2}})?(?P<unit> ?{HALF_OF_DAY}|[%°kKMB年月日時点]|st|nd|rd|th|s)?"
    rf"(?P<dash> ?[-–~〜] ?|—)(?=[-−]?(?P<second>{NUMBER}))"
)
_NO_SUM = r"(?:won|win|lost|beat|drew|leads?|led|score[sd]?|result|ended|finished|open|from|hours)\b.*|(?-i:[A-Z])\w+"
_NAMED = (
    r"room|form|flight|model|gate|seat|part|item|section|figure|table|boeing|airbus|apartment|unit|id|no\.|number|.*#"
)


def read_subtractions(reading: Reading) -> None:
    """Before any rule takes them for ranges."""
    if reading.language.phrases.minus:
        reading.replace(rf"{START}(?P<first>{NUMBER})%?(?P<dash> [-–] |-)(?=[$€£]?(?P<second>{NUMBER}))", _subtraction)


def read_ranges(reading: Reading) -> None:
    """espeak-ng would say "dash"."""
    reading.replace(_DASH, _dash)
    if reading.language.code == "de":
        reading.replace(r"(?<=[0-9]\.) ?[-–] ?(?=[0-9]{1,2}\.)", " bis ")
        reading.replace(r"(?<=\b[0-9]):(?=[0-9]\b)", " zu ")


def _subtraction(match: Match, language: Language) -> Words:
    """Outside a sum, it is one with spaces and the larger number first, unless it looks like a score."""
    is_spaced, falls = len(match["dash"]) > 1, language.value(match["first"]) > language.value(match["second"])
    if re.search("[0-9]:\\Z", before(match)) or re.match("[0-9]+:[0-9]", after(match)):
        return None
    if in_equation(match):
        is_minus = is_spaced or falls or not preceded(match, ".*=")
    else:
        is_plain = not preceded(match, _NO_SUM) and re.match(r"[0-9.,]+(?:[.?!,]|\Z| (?:is|and|to)\b)", after(match))
        is_minus = bool(language.is_english and match["dash"] == " - " and falls and is_plain)
    return {"dash": f" {language.phrases.minus} "} if is_minus else None


def _dash(match: Match, language: Language) -> Words:
    first, second, phrases = match["first"], match["second"], language.phrases
    spaced, is_hyphen = match["dash"] == " - ", "-" in match["dash"]
    if match["dash"] == " -" or (spaced and preceded(match, "step|option|day|item|level")):
        return None
    if re.match("[0-9]/[0-9]", after(match)) and match["dash"] == "-" and not preceded(match, "[0-9]/"):
        return None  # A whole number with a fraction.
    if preceded(match, "[0-9]/") and phrases.to:
        return {"dash": f" {phrases.minus if spaced else phrases.to} "}
    if not phrases.to:
        return None if match["dash"].startswith(" ") else {"dash": " "}
    if match["tail"] or match["unit"] or re.match(rf"[0-9:.]+ ?{HALF_OF_DAY}", after(match)):
        return {"dash": f" {phrases.to} "}
    if spaced and language.value(first) >= language.value(second):
        return {"dash": f" {phrases.to} "} if preceded(match, "open|from|hours:?") else None
    in_a_row = preceded(match, ".*[0-9]-") or re.match("[0-9]+-[0-9]", after(match))
    if is_hyphen and (in_a_row or first == second or preceded(match, _NAMED) or re.match("0[0-9]", second)):
        return {"dash": " "}
    is_span_of_years = len(first) == 4 and len(second) == 2
    if not (language.is_english or is_span_of_years) and language.value(first) > language.value(second):
        return {"dash": " "}
    return {"dash": f" {phrases.to} "}
