"""The rules for text with digits, in order: each takes what a later one would read in another way."""

import re

from realizer.speech.reading.codes import read_codes
from realizer.speech.reading.dates import read_days, read_numeric_dates
from realizer.speech.reading.fractions import read_fractions, unfold_fractions
from realizer.speech.reading.language import Language
from realizer.speech.reading.money import read_money
from realizer.speech.reading.ordinals import read_ordinals
from realizer.speech.reading.ranges import read_ranges, read_subtractions
from realizer.speech.reading.rewriting import START, Match, Reading, followed, preceded
from realizer.speech.reading.times import read_times
from realizer.speech.reading.units import read_units
from realizer.speech.reading.years import read_years

_GROUPED = rf"{START}(?<![0-9][ :/])[1-9][0-9]{{0,2}}(?:[ '’][0-9]{{3}}(?![0-9])){{1,4}}+(?! [0-9]{{3}})"
_LABELS = r"room|page|gate|chapter|step|level|top|number|no\.|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*"


def read_numbers(reading: Reading) -> None:
    """Numbers with all that belongs to them."""
    unfold_fractions(reading)
    if reading.language.is_english:
        reading.replace(r"(?<![^\s($€£<>=~])\.(?=[0-9])", "0.")
        # espeak-ng knows India's way of grouping only in its languages.
        reading.replace(rf"{START}[0-9]{{1,2}}(?:,[0-9]{{2}}){{1,4}},[0-9]{{3}}(?![0-9])", _regrouped)
    read_numeric_dates(reading)
    read_codes(reading)
    reading.replace(_GROUPED, _grouped)
    read_days(reading)
    read_subtractions(reading)
    read_money(reading)
    read_ranges(reading)
    read_times(reading)
    read_units(reading)
    read_fractions(reading)
    read_ordinals(reading)
    read_years(reading)


def _regrouped(match: Match, _: Language) -> str:
    return f"{int(match[0].replace(',', '')):,}"


def _grouped(match: Match, language: Language) -> str | None:
    """English seldom groups by spaces, so there "2 500 ml bottles" and "page 12 300 times" are two numbers."""
    groups = re.split("[ '’]", match[0])
    if not language.is_english:
        return "".join(groups)
    may_be_two = re.fullmatch("[0-9]+ [1-9]..", match[0])
    if may_be_two and (preceded(match, _LABELS) or followed(match, r"-\w+|(?:m[lLg]|g|[GM]B|W|dollar|gram|page)")):
        return None
    return ",".join(groups)
