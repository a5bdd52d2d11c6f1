"""Dates in digits, and days beside the name of a month."""

import re
from datetime import date

from realizer.speech.reading.language import Language
from realizer.speech.reading.rewriting import (
    END,
    START,
    Match,
    Reading,
    Words,
    after,
    counts_something,
    followed,
    preceded,
)

MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    r"|Nov(?:ember)?|Dec(?:ember)?)"
)
"""In English, short or whole."""
_WEEKDAY = r"(?:Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat|Sun)"
_DAY = r"(?:[12][0-9]|3[01]|0?[1-9])"
_TH = r"(?:st|nd|rd|th)?"
_EDGE = r"(?![0-9]|[-./:,][0-9])"
_YEAR_FIRST = rf"{START}(?<![0-9][-/])(?P<date>[12][0-9]{{3}}([-/.])[0-9]{{1,2}}\2[0-9]{{1,2}})(?P<t>T(?=[0-9]))?"
_YEAR_LAST = rf"{START}(?<![0-9][-/])([0-9]{{1,2}})([-/.])([0-9]{{1,2}})\2([12][0-9]{{3}}|[0-9]{{2}}){_EDGE}"
_DAYS = rf"(?P<day>{_DAY}){_TH}(?:(?P<dash> ?[-–] ?| (?:to|and|or|through) )(?P<last>{_DAY}){_TH})?"


def read_numeric_dates(reading: Reading) -> None:
    """With the month's name, where it is sure which number that is."""
    reading.replace(rf"{_YEAR_FIRST}(?(t)|(?![0-9]|[-.][0-9]))", _year_first)
    reading.replace(_YEAR_LAST, _year_last)
    if reading.language.is_english:
        reading.replace(rf"{START}(?<![0-9]-)((?:19|20)[0-9]{{2}})[-–/]([01][0-9]){_EDGE}", _year_and_month)
        reading.replace(rf"{START}(1[0-2]|0?[1-9])/(1[3-9]|2[0-9]|3[01]){_EDGE}", _month_and_day)
        reading.replace(rf"{START}(?<![0-9]/)(1[0-2]|0?[1-9])/((?:19|20)(?!00)[0-9]{{2}}){_EDGE}", _month_and_year)
    elif reading.language.code == "de":
        reading.replace(rf"{START}({_DAY})\.(1[0-2]|0?[1-9])\.(?![0-9])", _german_day_and_month)


def read_days(reading: Reading) -> None:
    """English days as ordinals, and months and weekdays in full."""
    if not reading.language.is_english:
        return
    reading.replace(rf"{START}{_DAY}(?P<first>-){MONTH}(?P<second>-)?(?![a-z])", _hyphenated)
    reading.replace(rf"\b(?P<month>{MONTH})(?: {_DAY}{_TH})?(?P<dash> ?[-–] ?)(?={MONTH}\b)", _months)
    reading.replace(rf"\b({_WEEKDAY})\.?(?=,? (?:{MONTH}\b|[0-9])| ?[-–] ?{_WEEKDAY}\b)", _weekday)
    reading.replace(rf"(?<=day)(?P<dash> ?[-–] ?)(?P<day>{_WEEKDAY}(?:\w{{0,3}}day)?)\b", _last_weekday)
    reading.replace(rf"\b({MONTH})(?:\.(?= [0-9a-z]))?(?!\w)", _month)
    reading.replace(rf"\b{MONTH} (?P<days>{_DAYS}){END}(?![:%/]| ?[ap]\.?m\b)", _days_after_month)
    reading.replace(rf"{START}(?<![$€£:/])(?P<days>{_DAYS})(?= {MONTH}\b)", _days_before_month)


def spoken_date(language: Language, year: int | None, month: int, day: int | None) -> str:
    """Empty if there is no such date. Outside English, its numbers are left to the rules for ordinals and years."""
    from babel.dates import format_date, format_skeleton

    try:
        whole = date(year or 2000, month, 1 if day is None else day)
    except (ValueError, OverflowError):
        return ""
    if language.is_english:
        parts = language.month(month), language.ordinal(day) if day else "", language.year(year) if year else ""
        return " ".join(filter(None, parts))
    if not language.locale:
        return ""
    if year and day:
        return " ".join(format_date(whole, "long", language.locale).split())
    return format_skeleton("MMMMd" if day else "yMMMM", whole, locale=language.locale)


def _year_first(match: Match, language: Language) -> Words:
    year, month, day = map(int, re.split("[-/.]", match["date"]))
    spoken = spoken_date(language, year, month, day)
    return {"date": spoken, "t": " at " if language.is_english else ", "} if spoken else None


def _year_last(match: Match, language: Language) -> str | None:
    first, second, year = int(match[1]), int(match[3]), int(match[4])
    if year < 100:
        if match[2] != "/" and (language.is_english or len(match[0]) < 8):
            return None
        year += 2000 if year < 50 else 1900
    month_first, day_first = spoken_date(language, year, first, second), spoken_date(language, year, second, first)
    if not language.is_english:
        return day_first or None
    if month_first and day_first and first != second:
        # English is written both ways, whatever the accent of the voice.
        return f"{first}, {second}, {language.year(year)}"
    return month_first or day_first or None


def _year_and_month(match: Match, language: Language) -> str | None:
    """`2008-09` is two years, and `2008-03` a month."""
    year, second = int(match[1]), int(match[2])
    if second == year % 100 + 1 or "–" in match[0]:
        return f"{language.year(year)} to {language.year(year // 100 * 100 + second)}"
    return spoken_date(language, year, second, None) or None


def _month_and_year(match: Match, language: Language) -> str:
    return spoken_date(language, int(match[2]), int(match[1]), None)


def _month_and_day(match: Match, language: Language) -> str | None:
    is_date = preceded(match, r"on|due|until|till|since|starts|ends|\w+day,?") and match[0] != "9/11"
    return (spoken_date(language, None, int(match[1]), int(match[2])) or None) if is_date else None


def _german_day_and_month(match: Match, language: Language) -> str | None:
    is_date = preceded(match, r"am|vo[mn]|zum|de[mnr]|bis|ab|\w+tag,?")
    point = "" if after(match).strip() else "."
    return f"{int(match[1])}. {language.month(int(match[2]))}{point}" if is_date else None


def _hyphenated(match: Match, _: Language) -> Words:
    return None if preceded(match, MONTH) else {"first": " ", "second": " "}


def _months(match: Match, language: Language) -> Words:
    return {"month": _whole_month(match["month"], language), "dash": " to "}


def _whole_month(short: str, language: Language) -> str:
    return next((name for name in map(language.month, range(1, 13)) if name.startswith(short)), short)


def _weekday(match: Match, language: Language) -> str | None:
    return None if preceded(match, "the|i|we") else _whole_weekday(match[1], language)


def _last_weekday(match: Match, language: Language) -> Words:
    return {"dash": " to ", "day": _whole_weekday(match["day"], language)}


def _whole_weekday(short: str, language: Language) -> str:
    names = language.locale.days["format"]["wide"].values() if language.locale else ()
    return next((name for name in names if name.startswith(short)), short)


def _month(match: Match, language: Language) -> str | None:
    whole = _whole_month(match[1], language)
    is_date = followed(match, r"[0-9]{1,4}\w{0,2}") or preceded(match, rf"{_DAY}{_TH}(?: of)?|{MONTH} to")
    return whole if is_date and whole != match[1] else None


def _days_after_month(match: Match, language: Language) -> Words:
    is_count = preceded(match, "in|last") and counts_something(match)
    return None if is_count or followed(match, f"{MONTH}|%|percent") else {"days": _ordinals(match, language, "")}


def _days_before_month(match: Match, language: Language) -> Words:
    if preceded(match, r"chapter|page|room|step|top|number|version"):
        return None
    return {"days": f"{'' if preceded(match, 'the') else 'the '}{_ordinals(match, language, 'the ')} of"}


def _ordinals(match: Match, language: Language, article: str) -> str:
    first = language.ordinal(int(match["day"]))
    if not match["last"]:
        return first
    link = match["dash"].strip(" -–") or "to"
    return f"{first} {link} {article}{language.ordinal(int(match['last']))}"
